"""The work on one prompt: reading it, then scoring its end or writing the replies to it."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import log_softmax

from citeaudit.engines.torch.attention import Memory, Segment
from citeaudit.engines.torch.drafts import Drafter, as_text
from citeaudit.engines.torch.network import Logits, next_segment
from citeaudit.engines.torch.reply_in_progress import ReplyInProgress


class SequenceWork:
    """Logits are wanted from the position `read_from` on. `room` is the slots expected beyond the prompt."""

    memory: Memory

    def __init__(self, prompt: list[int], read_from: int, room: int = 0) -> None:
        self.prompt, self.read_from, self.room = prompt, read_from, room
        self.tokens = np.array(prompt)
        self.seconds = 0.0
        self.done = False

    @property
    def unread(self) -> int:
        return max(0, len(self.prompt) - len(self.memory))

    def segment(self, allowance: int) -> Segment:
        """The next tokens, with at most `allowance` of the prompt."""
        return next_segment(self.memory, self.prompt[len(self.memory) :][:allowance], self.read_from)

    def take(self, logits: Logits, seconds: float) -> None:
        raise NotImplementedError


class Scoring(SequenceWork):
    def __init__(self, context: list[int], text: list[int]) -> None:
        super().__init__(context + text[:-1], len(context) - 1)
        self._left = text
        self.log_probability = 0.0

    def take(self, logits: Logits, seconds: float) -> None:
        scored, self._left = self._left[: len(logits)], self._left[len(logits) :]
        if scored:
            self.log_probability += float(log_softmax(logits, -1)[range(len(scored)), scored].sum())
        self.seconds += seconds
        self.done = not self._left


@dataclass
class _Branch:
    """Replies that have written the same tokens. `slots` hold all but the last; `guess` is that and a draft."""

    replies: list[ReplyInProgress]
    slots: list[int]
    guess: list[int] = field(default_factory=list)


class Generating(SequenceWork):
    """Replies to one prompt are one sequence until they part, and then branches that cannot see each other.

    A draft only says which logits to compute early. Every token is chosen from its own logits, so no draft
    changes a reply.
    """

    def __init__(self, replies: list[ReplyInProgress], drafter: Drafter | None) -> None:
        prompt = replies[0].prompt
        super().__init__(prompt, len(prompt) - 1, max(reply.request.max_tokens for reply in replies))
        self.replies = replies
        self._drafter, self._prompt_text = drafter, as_text(prompt)
        self._branches: list[_Branch] = []

    def segment(self, allowance: int) -> Segment:
        if self.unread:
            return super().segment(allowance)
        start = len(self.memory)
        for branch in self._branches:
            written = branch.replies[0].reply.token_ids
            branch.guess = written[-1:]
            if self._drafter:
                most = max(reply.request.max_tokens for reply in branch.replies) - len(written) - 1
                branch.guess += self._drafter.draft(self._prompt_text + as_text(written), most)
            position = len(self.prompt) + len(branch.slots)
            self.memory.append(list(range(position, position + len(branch.guess))))
        visible, row = np.zeros((len(self.memory) - start, len(self.memory)), dtype=bool), 0
        visible[:, : len(self.prompt)] = True
        for branch in self._branches:
            end = row + len(branch.guess)
            visible[row:end, branch.slots] = True
            visible[row:end, start + row : start + end] = np.tri(end - row, dtype=bool)
            row = end
        tokens = [token for branch in self._branches for token in branch.guess]
        return Segment(self.memory, tokens, visible, range(row))

    def take(self, logits: Logits, seconds: float) -> None:
        writing = [reply for reply in self.replies if not reply.done]
        for reply in writing:
            reply.reply.seconds += seconds / len(writing)
        if self._branches:
            self._check_guesses(logits)
        elif len(logits):
            self._branches = [_Branch(same, []) for same in _advance(writing, logits[0]).values()]
        self.done = all(reply.done for reply in writing)
        if self.done and self._drafter:
            for tokens in dict.fromkeys(tuple(reply.reply.token_ids) for reply in self.replies):
                self._drafter.remember([*self.prompt[-3:], *tokens])

    def _check_guesses(self, logits: Logits) -> None:
        start, row, kept, branches = len(self.memory) - len(logits), 0, list[int](), []
        for branch in self._branches:
            replies, slots = branch.replies, branch.slots
            for offset, guessed in enumerate([*branch.guess[1:], -1]):
                slots = [*slots, start + len(kept)]
                kept.append(start + row + offset)
                by_token = _advance(replies, logits[row + offset])
                replies = by_token.pop(guessed, [])
                branches += [_Branch(same, slots) for same in by_token.values()]
                if not replies:
                    break
            row += len(branch.guess)
        self.memory.keep(start, kept)
        self._branches = branches


def _advance(replies: list[ReplyInProgress], logits: Logits) -> dict[int, list[ReplyInProgress]]:
    """Each reply takes a token. Gives those that go on, by the token taken."""
    if np.isnan(logits.max()):
        raise FloatingPointError("the model's logits are NaN; try another dtype")
    by_token: dict[int, list[ReplyInProgress]] = {}
    for reply in replies:
        reply.advance(logits)
        if not reply.done:
            by_token.setdefault(reply.reply.token_ids[-1], []).append(reply)
    return by_token
