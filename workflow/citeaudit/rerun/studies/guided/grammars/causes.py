"""Why two arms wrote different replies: the first token where they part, and who refused it."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from citeaudit.engines.backends.base import Grammar, Mask, first_refused, follow
from citeaudit.rerun.studies.guided.records import Divergence
from citeaudit.scoring.replies.json_prefix import Prefix, could_be_valid, read_prefix
from citeaudit.scoring.replies.record import GuidedRecord

# Where each arm refuses the other's token, the earlier cause is given. So a library that has given up on a
# letter is not mistaken for the white space, or the early end, that it then writes.
CAUSES = {
    "non-ASCII text": "one library refuses a non-ASCII character, or what follows one",
    "white space": "the schema allows the white space, and one library does not",
    "key order": "the schema allows the key there, and one library wants another first",
    "escapes": "the arms treat a backslash escape or a raw control character differently",
    "token boundaries": "one library allows the same text only as other tokens",
    "length limit": "one library caps a list or a string that the schema leaves open",
    "schema": "one arm refused a token that its schema rules out, and the other arm took it",
    "numerical noise": "both arms allowed both tokens, so the logits themselves differed",
    "failure": "one arm failed before it wrote this token",
    "other": "one library refuses a token that the schema allows, for none of these reasons",
}


@dataclass(frozen=True)
class Side:
    """One arm's reply to a question, the grammar it was under, and the validator of that grammar's schema."""

    arm: str
    record: GuidedRecord
    grammar: Grammar | None
    validator: Any
    _masks: dict[tuple[int, ...], Mask | None] = field(default_factory=dict)

    def allows(self, before: list[int], token: int) -> bool:
        if self.grammar is None:
            return True
        # Several arms often part from this one at one place, and replaying to it is slow.
        if (key := tuple(before)) not in self._masks:
            self._masks[key] = follow(self.grammar, before)
        return (mask := self._masks[key]) is not None and bool(mask[token])


class Explainer:
    def __init__(self, token_bytes: list[bytes]) -> None:
        self._bytes = token_bytes
        self._single = {piece[0]: token for token, piece in enumerate(token_bytes) if len(piece) == 1}

    def _spell(self, tokens: list[int]) -> bytes:
        return b"".join(self._bytes[token] for token in tokens)

    def explain(self, sides: list[Side]) -> list[Divergence]:
        pairs = [(a, b) for a, b in combinations(sides, 2) if a.record.token_ids != b.record.token_ids]
        return [self._divergence(a, b) for a, b in pairs]

    def intervention(self, writer: Side, refuser: Side) -> Divergence | None:
        """The first token of a reply that an arm which did not run would have refused."""
        tokens, position, cause = writer.record.token_ids, 0, "failure"
        if refuser.grammar is not None:
            if (position := first_refused(refuser.grammar, tokens)) == len(tokens):
                return None
            cause = self._cause(refuser, writer, position)
        return Divergence(
            a=writer.arm,
            b=refuser.arm,
            position=position,
            shared_text=self._spell(tokens[:position]).decode(errors="replace"),
            token_a=self._spell(tokens[position : position + 1]).decode(errors="backslashreplace"),
            token_b="",
            a_allows_b=None,
            b_allows_a=False,
            cause=cause,
        )

    def _divergence(self, a: Side, b: Side) -> Divergence:
        ours, theirs = a.record.token_ids, b.record.token_ids
        shortest = min(len(ours), len(theirs))
        position = next((i for i in range(shortest) if ours[i] != theirs[i]), shortest)
        shared, a_allows_b, b_allows_a = ours[:position], None, None
        if position == shortest:
            cause = "failure" if "error" in (a.record.finish, b.record.finish) else "length limit"
        else:
            a_allows_b, b_allows_a = a.allows(shared, theirs[position]), b.allows(shared, ours[position])
            refusals = [(a, b, a_allows_b), (b, a, b_allows_a)]
            causes = [self._cause(by, writer, position) for by, writer, allowed in refusals if not allowed]
            cause = min(causes, key=list(CAUSES).index, default="numerical noise")
        shown = [
            self._spell(tokens[position : position + 1]).decode(errors="backslashreplace") for tokens in (ours, theirs)
        ]
        return Divergence(
            a=a.arm,
            b=b.arm,
            position=position,
            shared_text=self._spell(shared).decode(errors="replace"),
            token_a=shown[0],
            token_b=shown[1],
            a_allows_b=a_allows_b,
            b_allows_a=b_allows_a,
            cause=cause,
        )

    def _cause(self, refuser: Side, writer: Side, position: int) -> str:
        shared = writer.record.token_ids[:position]
        before, refused = self._spell(shared), self._bytes[writer.record.token_ids[position]]
        if not refused:
            state = read_prefix(before)
            return "other" if state and not state.unfinished and before.strip() else "schema"
        offset = self._first_refused_byte(refuser, shared, refused)
        if offset == len(refused):
            return "token boundaries"
        before, byte = before + refused[:offset], refused[offset : offset + 1]
        state, after = read_prefix(before), read_prefix(before + byte)
        if state and state.in_string and (byte < b" " or (state.in_escape and after is None)):
            return "escapes"
        if state is None or after is None or not could_be_valid(after, refuser.validator):
            return "schema"
        if (whole := read_prefix(before + refused[offset:])) is None or not could_be_valid(whole, refuser.validator):
            return "schema"
        return _library_habit(state, after, byte)

    def _first_refused_byte(self, refuser: Side, shared: list[int], refused: bytes) -> int:
        """How much of the token's text the refuser wrote itself, or would take a byte at a time."""
        rest = self._spell(refuser.record.token_ids[len(shared) :])
        written = next((i for i, byte in enumerate(refused) if rest[i : i + 1] != bytes([byte])), len(refused))
        taken = 0
        while taken < len(refused) and refused[taken] in self._single:
            *earlier, token = (self._single[byte] for byte in refused[: taken + 1])
            if not refuser.allows(shared + earlier, token):
                break
            taken += 1
        return max(written, taken)


def _library_habit(before: Prefix, after: Prefix, byte: bytes) -> str:
    """The schema allows the byte, so the refusal is the library's own."""
    if byte.isspace():
        return "white space"
    if before.in_escape or after.in_escape:
        return "escapes"
    if not byte.isascii():
        return "non-ASCII text"
    if after.key is not None or (byte == b"}" and not before.in_string):
        return "key order"
    if before.in_string and not before.text.isascii():
        return "non-ASCII text"
    return "length limit" if before.in_string or after.in_list else "other"
