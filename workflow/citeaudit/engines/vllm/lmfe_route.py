"""LMFE as a mask inside another engine, which has no way to say that a reply failed. Imports no vLLM."""

from collections.abc import Callable
from contextlib import suppress

from citeaudit.engines.backends.base import Mask, Matcher, Vocabulary
from citeaudit.engines.base import Reply

# No reply that LMFE lets end can end so.
_FAILED = "\0"


class LmfeMask:
    """An error here would stop the whole engine, so the one reply is ended instead, after a mark."""

    def __init__(self, start: Callable[[], Matcher], vocabulary: Vocabulary) -> None:
        self._start, self._vocabulary = start, vocabulary
        self._matcher: Matcher | None = None
        self._accepted = 0
        self._failed = False

    def _allowed(self, written: list[int]) -> Mask:
        self._matcher = self._matcher or self._start()
        # A request that vLLM set aside comes back with its tokens so far.
        for token in written[self._accepted :]:
            self._matcher.allowed()
            self._matcher.accept(token)
        self._accepted = len(written)
        return self._matcher.allowed()

    def __call__(self, written: list[int]) -> Mask:
        if not self._failed:
            with suppress(Exception):
                if (allowed := self._allowed(written)).any():
                    return allowed
            self._failed = True
        mark = self._vocabulary.encode(_FAILED)[-1:]
        return self._vocabulary.mask_of(list(self._vocabulary.end_tokens) if written[-1:] == mark else mark)


def note_failure(reply: Reply) -> None:
    """Makes a marked reply the error that it is on the torch engine."""
    if reply.finish == "stop" and reply.text.endswith(_FAILED):
        reply.text, reply.token_ids = reply.text.removesuffix(_FAILED), reply.token_ids[:-2]
        reply.finish, reply.error = "error", "the constraint failed: LMFE raised an error, or allowed no token"
