"""Guessing a reply's next tokens from text that was seen before, as when an ID is being copied."""

# The length of a repeat, and how many tokens are guessed on its strength.
_DRAFTS = ((12, 12), (6, 6), (3, 3), (2, 1))
_REMEMBERED_TOKENS = 1000


def as_text(tokens: list[int]) -> str:
    """A character a token, so that str's fast search finds repeats."""
    return "".join(map(chr, tokens))


class Drafter:
    """It remembers the last replies, since the next one has the same keys and white space."""

    def __init__(self) -> None:
        self._earlier = ""

    def remember(self, tokens: list[int]) -> None:
        self._earlier = (self._earlier + as_text(tokens))[-_REMEMBERED_TOKENS:]

    def draft(self, so_far: str, most: int) -> list[int]:
        history = self._earlier + so_far
        for repeat, length in _DRAFTS:
            if (found := history.rfind(history[-repeat:], 0, -1)) >= 0:
                return [ord(character) for character in history[found + repeat :][: min(length, most)]]
        return []
