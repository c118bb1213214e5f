"""The names that programs read, as a reader is shown them."""

import re

from citeaudit.rerun.studies import STUDIES
from citeaudit.text import count

TERMS = {key: term for study in STUDIES.values() for key, term in study.read("terms").items()}
# These are English words too, so they are renamed only where they stand alone.
_WORDS = ("none", "turns", "truncated")
_NAME = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*")|`[^`]*`|(?<![\w/.=-])([\w-]+)(?:@(\d+))?(?![\w/]|\.\w)""")


def _renamed(match: re.Match[str]) -> str:
    name = TERMS[match[1]][0] if match[1] in TERMS else match[1]
    # Recall@5 is no arm.
    if match[2] and not (match[1] in TERMS or match.string[: match.start()].endswith(":")):
        return match[0]
    if match[2]:
        return f"{name} with {count(int(match[2]), 'example turn')}"
    return name if match[1] and match[1] not in _WORDS else match[0]


def plain(text: str) -> str:
    """`lmfe@2` is LM Format Enforcer with 2 example turns. What is quoted stays as it is."""
    key = text.replace(" ", "_")
    return TERMS[key][0] if key in TERMS else _NAME.sub(_renamed, text)
