"""What LaTeX would skip: comments, listings, and the branches of a conditional that are switched off."""

import re

import regex

GROUP = r"(?P<group>\{(?:[^{}\\]++|\\.|(?&group))*+\})"
_COMMENT = re.compile(r"(?m)((?<!\\)(?:\\\\)*)%.*$")
_LISTING = re.compile(r"\\begin\{(comment|verbatim|lstlisting|minted)\}.*?\\end\{\1\}", re.DOTALL)
_TOKEN = re.compile(r"\\newif\s*\\[A-Za-z@]+|\\[A-Za-z@]+|\\.|[{}]")
_SETTER = re.compile(
    r"\\(?:new|provide)(?:toggle|bool|boolean)\{(?P<off>\w+)\}|\\(?:toggle|bool)(?P<value>true|false)\{(?P<name>\w+)\}"
    r"|\\set(?:toggle|bool|boolean)\{(?P<set>\w+)\}\{(?P<to>true|false)\}"
)
_CHOICE = regex.compile(
    rf"\\(?:(?P<no>if|not)(?:toggle|bool)\{{(?P<name>\w+)\}}|ifthenelse\{{\\boolean\{{(?P<name>\w+)\}}\}})"
    rf"(?:\s*{GROUP}){{2}}",
    regex.DOTALL,
)
_CONSTANT = re.compile(r"\\if(?:(?P<on>true|num ?(\d) ?= ?\2\b)|false|\s*0(?!0)|num ?\d ?= ?\d\b)")


def blank(text: str) -> str:
    """Nothing but its line ends, so that every later line stays where it was."""
    return "\n" * text.count("\n")


def without_comments(text: str) -> str:
    return _LISTING.sub(lambda match: blank(match[0]), _COMMENT.sub(r"\1", text))


def _opens_a_conditional(name: str, after: str) -> bool:
    """`\\iff` is a sign, and a package's `\\ifthenelse{...}` has no `\\fi`."""
    return name.startswith("if") and name != "iff" and (name in ("iftrue", "iffalse") or after != "{")


def _switched_off(text: str) -> list[tuple[int, int]]:
    """Where a condition is not known, both of its branches stay."""
    flags, skipped, depth = dict[str, bool | None](), list[tuple[int, int]](), 0
    # Whether the present branch of each open conditional is typeset, and where it began.
    branches = list[tuple[bool | None, int]]()
    for token in _TOKEN.finditer(text):
        name = token[0][1:]
        depth += (token[0] == "{") - (token[0] == "}")
        typeset = all(on is not False for on, _ in branches)
        if name.startswith("newif"):
            flags[name.rpartition("\\if")[2]] = False
        elif choice := _CHOICE.match(text, token.start()):
            if (on := flags.get(choice["name"])) is not None:
                first, second = _outermost(choice.spans("group"))
                kept = first if on == (choice["no"] != "not") else second
                skipped += [(choice.start(), kept[0]), (kept[1], choice.end())]
        elif _opens_a_conditional(name, text[token.end() : token.end() + 1]):
            constant = _CONSTANT.match(text, token.start())
            branches.append((on := bool(constant["on"]) if constant else flags.get(name[2:]), token.start()))
            skipped += [(constant or token).span()] if on else []
        elif name in ("else", "fi") and branches:
            on, start = branches.pop()
            skipped += [] if on is None else [token.span() if on else (start, token.end())]
            branches += [(None if on is None else not on, token.start())] if name == "else" else []
        elif typeset and (setting := _setting(text, token, flags)):
            # Inside a definition, or an unknown branch, it may never take effect.
            flags[setting[0]] = setting[1] if depth == 0 and all(on for on, _ in branches) else None
    return skipped


def _outermost(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    last = max(spans, key=lambda span: span[1])
    return [min(spans), last]


def _setting(text: str, token: re.Match[str], flags: dict[str, bool | None]) -> tuple[str, bool] | None:
    if found := _SETTER.match(text, token.start()):
        return found["off"] or found["name"] or found["set"], "true" in (found["value"], found["to"])
    if (found := re.fullmatch(r"\\(\w+)(true|false)", token[0])) and found[1] in flags:
        return found[1], found[2] == "true"
    return None


def typeset_part(text: str) -> str:
    parts, position = [], 0
    for start, end in sorted(_switched_off(text)):
        if end > position:
            start = max(start, position)
            parts += [text[position:start], blank(text[start:end])]
            position = end
    return "".join(parts) + text[position:]
