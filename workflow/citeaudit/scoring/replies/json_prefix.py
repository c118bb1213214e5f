"""Whether some bytes could still become a valid reply, judged without any decoding backend."""

import codecs
import json
import re
from dataclasses import dataclass, field
from typing import Any

import regex

_STRING_BODY = re.compile(r'(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*')
_HALF_ESCAPE = re.compile(r"(?:\\(?:u[0-9a-fA-F]{0,3})?)?")
_SCALAR = regex.compile(r"true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?")
_SPACE = re.compile(r"[ \t\n\r]*")
# More text can still meet these.
_MENDABLE = {"required", "minItems", "minProperties", "minLength", "contains", "dependentRequired", "format"}
_NOTHING = object()
Location = tuple[str | int, ...]


class _NotJson(Exception):
    pass


@dataclass
class Prefix:
    """A partial parse. `unfinished` lists the values that the text has begun and not ended, outermost first."""

    text: str
    position: int = 0
    value: Any = _NOTHING
    unfinished: list[Location] = field(default_factory=list)
    in_string: bool = False
    in_escape: bool = False
    in_list: bool = False
    key: str | None = None

    def _peek(self) -> str:
        self.position = _SPACE.match(self.text, self.position).end()  # type: ignore[union-attr]
        return self.text[self.position : self.position + 1]

    def _take(self, allowed: str) -> str:
        if (character := self._peek()) not in allowed:
            raise _NotJson
        self.position += len(character)
        return character

    def _string(self) -> str:
        body = _STRING_BODY.match(self.text, self.position)
        assert body
        self.position = body.end() + 1
        if self.text[body.end() : self.position] != '"':
            if not _HALF_ESCAPE.fullmatch(self.text, body.end()):
                raise _NotJson
            self.in_string, self.in_escape, self.position = True, body.end() < len(self.text), len(self.text)
        return json.loads(f'"{body[0]}"')

    def read(self, where: Location = ()) -> Any:
        if not (first := self._peek()):
            return _NOTHING
        if first not in '"[{':
            return self._scalar(where)
        self.position += 1
        self.unfinished.append(where)
        value, closed = (self._string(), not self.in_string) if first == '"' else self._holder(first, where)
        if closed:
            self.unfinished.pop()
        return value

    def _scalar(self, where: Location) -> Any:
        if _SCALAR.fullmatch(self.text, self.position, partial=True):
            rest, self.position = self.text[self.position :], len(self.text)
            self.unfinished.append(where)
            return {"t": True, "f": False, "n": None}.get(rest[0], 0)
        if not (scalar := _SCALAR.match(self.text, self.position)):
            raise _NotJson
        self.position = scalar.end()
        return json.loads(scalar[0])

    def _holder(self, opener: str, where: Location) -> tuple[Any, bool]:
        closer, items = {"[": "]", "{": "}"}[opener], dict[str | int, Any]()
        mark = self._take(closer) if self._peek() == closer else ","
        while mark == ",":
            name: str | int = len(items)
            if opener == "{":
                self.key = name = self._string() if self._take('"') else ""
                if self.in_string or not self._take(":"):
                    break
                self.key = None
            self.in_list = opener == "["
            if (item := self.read((*where, name))) is not _NOTHING:
                items[name] = item
            mark = self._take("," + closer)
        if mark == closer:
            self.in_list = bool(where) and isinstance(where[-1], int)
        return list(items.values()) if opener == "[" else items, mark == closer


def read_prefix(data: bytes) -> Prefix | None:
    """None where no JSON text starts so."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    # Half a character stands for some non-ASCII character.
    prefix = Prefix(decoder.decode(data) + ("\ufffd" if decoder.getstate()[0] else ""))
    try:
        prefix.value = prefix.read()
        prefix._take("")
    except (_NotJson, RecursionError):
        return None
    return prefix


def could_be_valid(prefix: Prefix, validator: Any) -> bool:
    if prefix.value is _NOTHING:
        return True
    if prefix.key and not _key_could_fit(prefix, validator):
        return False
    return all(_mendable(error, prefix) for error in validator.iter_errors(prefix.value))


def _key_could_fit(prefix: Prefix, validator: Any) -> bool:
    holder, key = prefix.value, prefix.key or ""
    for name in prefix.unfinished[-1]:
        holder = holder[name]
    holder[key] = None
    errors = list(validator.iter_errors(prefix.value))
    del holder[key]
    return all(
        prefix.in_string and any(name.startswith(key) for name in error.schema.get("properties", ()))
        for error in errors
        if error.validator == "additionalProperties" and tuple(error.absolute_path) == prefix.unfinished[-1]
    )


def _mendable(error: Any, prefix: Prefix) -> bool:
    if tuple(error.absolute_path) not in prefix.unfinished:
        return False
    if error.validator in ("anyOf", "oneOf"):
        failing = {sub.relative_schema_path[0] for sub in error.context if not _mendable(sub, prefix)}
        return len(failing) < len(error.validator_value)
    if isinstance(error.instance, str):
        begun = error.instance.rstrip("\ufffd")
        if error.validator == "pattern":
            match = regex.search(error.validator_value, begun, partial=True)
            return match is not None and (begun == error.instance or _takes_non_ascii(error.validator_value, begun))
        if error.validator in ("enum", "const"):
            options = error.validator_value if error.validator == "enum" else [error.validator_value]
            rests = [o.removeprefix(begun) for o in options if isinstance(o, str) and o.startswith(begun)]
            return any(begun == error.instance or not rest[:1].isascii() for rest in rests)
    return error.validator in _MENDABLE or (error.instance == 0 and error.validator != "type")


def _takes_non_ascii(pattern: str, begun: str) -> bool:
    return any(
        regex.search(pattern, begun + letter, partial=True) for letter in "İé中" + pattern if not letter.isascii()
    )
