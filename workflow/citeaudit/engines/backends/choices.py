"""A reply that must be one of a few texts."""

from citeaudit.engines.backends.base import Mask, Vocabulary


class Choices:
    def __init__(self, choices: tuple[str, ...], vocabulary: Vocabulary) -> None:
        self._remaining = [[*vocabulary.encode(choice), vocabulary.end_tokens[0]] for choice in choices]
        self._vocabulary = vocabulary

    def allowed(self) -> Mask:
        return self._vocabulary.mask_of([tokens[0] for tokens in self._remaining])

    def accept(self, token: int) -> None:
        self._remaining = [tokens[1:] for tokens in self._remaining if tokens[0] == token]

    def forced_after(self, token: int) -> list[int]:
        """The rest of the reply, if this token leaves one choice: no model need be asked for it."""
        left = [tokens[1:] for tokens in self._remaining if tokens[0] == token]
        return left[0] if len(left) == 1 else []
