"""What a researcher would write: `generate`, one reply at a time, with the library's mask as a logits processor."""

from typing import Any

import torch
from citeaudit.engines.backends.base import Matcher
from citeaudit.engines.base import Request, Runtime
from citeaudit.engines.grammars import Grammars
from citeaudit.engines.prompting import Prompter
from transformers import AutoModelForCausalLM


class _Mask:
    def __init__(self, matcher: Matcher, prompt_length: int) -> None:
        self._matcher, self._prompt_length = matcher, prompt_length

    def __call__(self, tokens: Any, scores: Any) -> Any:
        if tokens.shape[1] > self._prompt_length:
            self._matcher.accept(int(tokens[0, -1]))
        return scores.masked_fill(torch.from_numpy(~self._matcher.allowed()).to(scores.device), -torch.inf)


class PlainLoop:
    def __init__(self, name: str, device: str = "cpu", dtype: str = "float32") -> None:
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=getattr(torch, dtype)).to(device)
        self.prompter = Prompter(name, Runtime())
        self._grammars = Grammars(self.prompter.vocabulary)

    def tokens(self, request: Request) -> list[int]:
        prompt = torch.tensor([self.prompter.encode(request)], device=self.model.device)
        masks = [_Mask(self._grammars.compile(request.guidance)[0](), prompt.shape[1])] if request.guidance else []
        written = self.model.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            max_new_tokens=request.max_tokens,
            do_sample=False,
            logits_processor=masks,
        )
        return written[0, prompt.shape[1] :].tolist()

    @torch.inference_mode()
    def gap_at_parting(self, request: Request, first: list[int], second: list[int]) -> float:
        """How far apart the logits of two replies' tokens are, where they first differ."""
        if first == second:
            return 0.0
        at = next(n for n, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1])
        shared = torch.tensor([self.prompter.encode(request) + first[:at]], device=self.model.device)
        logits = self.model(shared).logits[0, -1]
        return float(abs(logits[first[at]] - logits[second[at]]))
