"""LM Format Enforcer inside vLLM, as a logits processor over the adapter that the torch engine uses."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from vllm.v1.sample.logits_processor import AdapterLogitsProcessor

from citeaudit.engines.backends.vocabulary import load_vocabulary
from citeaudit.engines.base import Guidance
from citeaudit.engines.grammars import Grammars
from citeaudit.engines.vllm.lmfe_route import LmfeMask
from citeaudit.engines.vllm.names import LMFE_ARGUMENT


def _apply(mask: LmfeMask, written: list[int], logits: torch.Tensor) -> torch.Tensor:
    return logits.masked_fill_(torch.from_numpy(~mask(written)[: len(logits)]).to(logits.device), -torch.inf)


class LmfeProcessor(AdapterLogitsProcessor):
    def __init__(self, vllm_config: Any, device: Any, is_pin_memory: bool) -> None:
        super().__init__(vllm_config, device, is_pin_memory)
        model = vllm_config.model_config
        self._vocabulary = load_vocabulary(model.tokenizer, model.tokenizer_revision)
        self._grammars = Grammars(self._vocabulary)

    def is_argmax_invariant(self) -> bool:
        return False

    def new_req_logits_processor(self, params: Any) -> Callable[[list[int], torch.Tensor], torch.Tensor] | None:
        if (schema := (params.extra_args or {}).get(LMFE_ARGUMENT)) is None:
            return None
        mask = LmfeMask(lambda: self._grammars.compile(Guidance("lmfe", json.loads(schema)))[0](), self._vocabulary)
        return partial(_apply, mask)
