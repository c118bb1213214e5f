"""Judges that are models: an NLI classifier, or a text-to-text model in the form of TRUE."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from time import perf_counter
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, AutoTokenizer

from citeaudit.engines.base import Runtime
from citeaudit.engines.torch.cpu_weights import narrow_embeddings, pack_weights
from citeaudit.engines.torch.loading import load_config, load_model
from citeaudit.errors import InputError
from citeaudit.records import Verdict
from citeaudit.scoring.judges.pairs import Judge, JudgeForm, Pair, ReasonedVerdict
from citeaudit.text import fill

CLASSIFIER_TOKENS = 512
# T5 has no fixed length, and ALCE cuts nothing; this only bounds the memory.
TEXT_TO_TEXT_TOKENS = 2048
# The most tokens in a batch, and the most padding on a pair. On a CPU, more costs more than the batch saves.
_BATCHES = {"cpu": (1024, 24), "cuda": (16384, 512)}
# Some other classifiers, such as T5's, read a layer's `weight`, which a packed layer lacks.
_PACKABLE = ("bart", "deberta-v2")


def tokens_that_fit(config: Any, width: int, longest: int, free: int, most: int) -> int:
    """In half the free memory. One layer is held at a time: its attention scores in 32 bits, and its widest states."""
    inner = getattr(config, "d_ff", None) or getattr(config, "intermediate_size", None) or 4 * config.hidden_size
    each = config.num_attention_heads * longest * (2 * width + 8) + (2 * inner + 8 * config.hidden_size) * width
    return max(1, min(most, free // 2 // each))


class _ModelJudge(ABC):
    def __init__(self, loader: Any, name: str, runtime: Runtime, limit: int) -> None:
        self._model = load_model(loader, name, runtime)
        self._tokenizer = AutoTokenizer.from_pretrained(name, revision=runtime.revision(name), trust_remote_code=False)
        self._limit = limit
        self._batch = runtime.batch
        self._tokens, self._padding = _BATCHES[runtime.device_of(name).partition(":")[0]]
        if self._model.device.type == "cuda":
            free = torch.cuda.mem_get_info(self._model.device)[0]
            self._tokens = tokens_that_fit(self._model.config, self._model.dtype.itemsize, limit, free, self._tokens)

    @abstractmethod
    def _encode(self, pair: Pair) -> Any: ...

    @abstractmethod
    def _decide(self, inputs: Any) -> list[tuple[bool, float, bool]]:
        """For each pair: supported, how likely that is, and contradicted."""

    def _fit(self, pair: Pair) -> tuple[Any, bool]:
        """Cut the end of the premise, never the claim. Gives None where the claim alone is too long."""
        premise = pair.premise
        while (excess := len((encoded := self._encode(Pair(premise, pair.claim))).input_ids) - self._limit) > 0:
            spans = self._tokenizer(
                premise, add_special_tokens=False, return_offsets_mapping=True, verbose=False
            ).offset_mapping
            if excess >= len(spans):
                return None, True
            premise = premise[: min(spans[-excess][0], len(premise) - 1)]
        return encoded, premise != pair.premise

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[Pair]) -> list[Verdict]:
        fitted = [self._fit(pair) for pair in pairs]
        verdicts = [ReasonedVerdict(supported=False, probability=0.0, cut=cut) for _, cut in fitted]
        todo = [(verdict, encoded) for verdict, (encoded, _) in zip(verdicts, fitted, strict=True) if encoded]
        todo.sort(key=lambda item: -len(item[1].input_ids))
        while todo:
            longest = len(todo[0][1].input_ids)
            most = min(self._batch, max(1, self._tokens // longest))
            batch = [item for item in todo[:most] if longest - len(item[1].input_ids) <= self._padding]
            started = perf_counter()
            inputs = self._tokenizer.pad([encoded for _, encoded in batch], return_tensors="pt", verbose=False)
            try:
                decisions = self._decide(inputs.to(self._model.device))
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                self._tokens = len(batch) // 2 * longest
                continue
            todo = todo[len(batch) :]
            for (verdict, encoded), decision in zip(batch, decisions, strict=True):
                verdict.supported, verdict.probability, verdict.contradicted = decision
                verdict.tokens = len(encoded.input_ids)
                verdict.seconds = (perf_counter() - started) / len(batch)
        return list(verdicts)


class _Classifier(_ModelJudge):
    def __init__(self, name: str, runtime: Runtime, entailment: int, prompt: str | None) -> None:
        super().__init__(AutoModelForSequenceClassification, name, runtime, CLASSIFIER_TOKENS)
        self._entailment, self._prompt, labels = entailment, prompt, self._model.config.id2label
        self._contradiction = [int(index) for index, label in labels.items() if label.lower().startswith("contradict")]
        if (runtime.device_of(name), runtime.dtype) == ("cpu", "float32"):
            narrow_embeddings(self._model)
            if self._model.config.model_type in _PACKABLE:
                pack_weights(self._model)

    def _encode(self, pair: Pair) -> Any:
        if self._prompt:
            return self._tokenizer(fill(self._prompt, premise=pair.premise, claim=pair.claim), verbose=False)
        # A literal "</s>" in an answer is text; BART would read it as the end of the input.
        return self._tokenizer(pair.premise, pair.claim or " ", split_special_tokens=True, verbose=False)

    def _decide(self, inputs: Any) -> list[tuple[bool, float, bool]]:
        rows = self._model(**inputs).logits.float().softmax(-1)
        return [
            (best == self._entailment, float(row[self._entailment]), best in self._contradiction)
            for row, best in zip(rows, rows.argmax(-1).tolist(), strict=True)
        ]


class _TextToText(_ModelJudge):
    """Supported when the first token written is `1`, as TRUE writes it, or a word that means it."""

    def __init__(self, name: str, runtime: Runtime, form: JudgeForm) -> None:
        super().__init__(AutoModelForSeq2SeqLM, name, runtime, TEXT_TO_TEXT_TOKENS)
        words = [form.label] if form.label else ["1", "yes", "Yes"]
        spelt = [self._tokenizer.encode(word, add_special_tokens=False) for word in words]
        self._yes = sorted({tokens[0] for tokens in spelt if len(tokens) == 1})
        self._prompt = form.prompt or "premise: {premise} hypothesis: {claim}"
        if not self._yes:
            raise InputError(f"{name!r} cannot judge: {words[0]!r} is not one of its tokens")

    def _encode(self, pair: Pair) -> Any:
        return self._tokenizer(fill(self._prompt, premise=pair.premise, claim=pair.claim), verbose=False)

    def _decide(self, inputs: Any) -> list[tuple[bool, float, bool]]:
        start = torch.full_like(inputs.input_ids[:, :1], self._model.config.decoder_start_token_id)
        rows = self._model(**inputs, decoder_input_ids=start, use_cache=False).logits[:, 0].float().softmax(-1)
        return [(int(row.argmax()) in self._yes, float(row[self._yes].sum()), False) for row in rows]


def load_model_judge(name: str, runtime: Runtime, form: JudgeForm | None = None) -> Judge:
    config, form = load_config(name, runtime), form or JudgeForm()
    if any("SequenceClassification" in architecture for architecture in config.architectures or []):
        # Models order their labels differently.
        for index, label in config.id2label.items():
            if form.label.lower() in (label.lower(), str(index)) if form.label else label.lower().startswith("entail"):
                return _Classifier(name, runtime, int(index), form.prompt)
        labels = ", ".join(config.id2label.values())
        raise InputError(f"{name!r} cannot judge until --judge-label says which means supported: {labels}")
    if not config.is_encoder_decoder:
        raise InputError(f"{name!r} cannot judge: it is neither a classifier nor a text-to-text model")
    return _TextToText(name, runtime, form)
