"""LM Format Enforcer inside vLLM, as a logits processor over the adapter that the torch engine uses."""

import json
from collections.abc import Callable
from typing import Any

import torch
from vllm.v1.sample.logits_processor import AdapterLogitsProcessor

from citeaudit.constraints.base import Mask, Matcher, Vocabulary
from citeaudit.constraints.vocabulary import load_vocabulary
from citeaudit.engines.base import Guidance
from citeaudit.engines.grammars import Grammars
from citeaudit.engines.vllm_names import LMFE_ARGUMENT


class _Reply:
    def __init__(self, start: Callable[[], Matcher], vocabulary: Vocabulary) -> None:
        self._start, self._vocabulary = start, vocabulary
        self._matcher: Matcher | None = None
        self._accepted = 0

    def _allowed(self, written: list[int]) -> Mask:
        self._matcher = self._matcher or self._start()
        # A request that vLLM set aside comes back with its tokens so far.
        for token in written[self._accepted :]:
            self._matcher.allowed()
            self._matcher.accept(token)
        self._accepted = len(written)
        return self._matcher.allowed()

    def __call__(self, written: list[int], logits: torch.Tensor) -> torch.Tensor:
        try:
            allowed = self._allowed(written)
        except Exception:  # An error here would stop the whole engine, so the one reply is ended instead.
            allowed = self._vocabulary.mask_of([])
        if not allowed.any():
            allowed[list(self._vocabulary.end_tokens)] = True
        return logits.masked_fill_(torch.from_numpy(~allowed[: len(logits)]).to(logits.device), -torch.inf)


class LmfeProcessor(AdapterLogitsProcessor):
    def __init__(self, vllm_config: Any, device: Any, is_pin_memory: bool) -> None:
        super().__init__(vllm_config, device, is_pin_memory)
        model = vllm_config.model_config
        self._vocabulary = load_vocabulary(model.tokenizer, model.tokenizer_revision)
        self._grammars = Grammars(self._vocabulary)

    def is_argmax_invariant(self) -> bool:
        return False

    def new_req_logits_processor(self, params: Any) -> _Reply | None:
        if (schema := (params.extra_args or {}).get(LMFE_ARGUMENT)) is None:
            return None
        return _Reply(lambda: self._grammars.compile(Guidance("lmfe", json.loads(schema)))[0](), self._vocabulary)
