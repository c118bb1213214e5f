"""A paper's own macros, replaced as text a few levels deep. Nothing is executed, and lines stay where they were."""

import re
from collections.abc import Container
from dataclasses import dataclass

import regex

from citeaudit.audit.readers.grids import MAX_SOURCE_BYTES
from citeaudit.audit.readers.latex.branches import GROUP, blank

_DEFINITION = regex.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|(?:re)?newrobustcmd)\*?"
    rf"\s*\{{?\\(?P<name>[A-Za-z@]+)\s*\}}?\s*(?:\[(?P<n>\d)\])?\s*(?:\[(?P<default>[^\]]*)\])?\s*{GROUP}"
    r"|\\[egx]?def\s*\\(?P<name>[A-Za-z@]+)(?:#(?P<n>\d))*\s*(?P<body>(?&group))",
    regex.DOTALL,
)
_ARGUMENT = regex.compile(rf"\s*(?:{GROUP}|(?P<token>\\[A-Za-z]+|[^\s&}}\\]))", regex.DOTALL)
_OPTION = re.compile(r"\s*\[([^\]]*)\]")
_LEVELS = 6


@dataclass(frozen=True)
class _Macro:
    arguments: int
    default: str | None
    body: str

    def called(self, text: str, end: int) -> tuple[str, int]:
        """What it gives with the arguments that stand at `end`, and where those end."""
        given = []
        if self.default is not None:
            option = _OPTION.match(text, end)
            given, end = ([option[1]], option.end()) if option else ([self.default], end)
        while len(given) < self.arguments and (argument := _ARGUMENT.match(text, end)):
            given, end = [*given, argument["token"] or argument["group"][1:-1]], argument.end()
        if self.body.count("#") * max(map(len, given), default=0) > MAX_SOURCE_BYTES:
            return "", end
        body = re.sub(r"#([1-9])", lambda match: "".join(given[int(match[1]) - 1 : int(match[1])]), self.body)
        return body + "{}" * bool(re.search(r"\\[A-Za-z]+$", body[-40:])), end


def _once(text: str, macros: dict[str, _Macro]) -> str:
    parts, position, size = [], 0, len(text)
    for match in re.finditer(r"\\(?:([A-Za-z]+)|.)", text):
        if match[1] in macros and match.start() >= position and size < MAX_SOURCE_BYTES:
            body, end = macros[match[1]].called(text, match.end())
            more_lines = body.count("\n") - text.count("\n", match.start(), end)
            parts += [text[position : match.start()], body.replace("\n", " ", max(more_lines, 0)), "\n" * -more_lines]
            position, size = end, size + len(body)
    return "".join(parts) + text[position:]


def expanded(text: str, styles: str, known: Container[str]) -> str:
    """`styles` are the paper's own packages. A macro that is `known` keeps its usual meaning."""
    # Those of a package that use its inner names are a template's machinery, and no text.
    plain = [match for match in _DEFINITION.finditer(styles) if "@" not in match[0]]
    macros = {
        match["name"]: _Macro(
            int(match["n"] or 0), match["default"], (match["body"] or match["group"])[1:-1].replace("\n", " ")
        )
        for match in [*plain, *_DEFINITION.finditer(text)]
        if match["name"] not in known
    }
    text = _DEFINITION.sub(lambda match: blank(match[0]), text)
    for _ in range(_LEVELS):
        if text == (text := _once(text, macros)):
            break
    return text
