"""Ranking texts with a sentence-transformers model."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from sentence_transformers import SentenceTransformer

from citeaudit.engines.base import Runtime
from citeaudit.engines.startup import starting
from citeaudit.engines.torch.loading import prepared_device
from citeaudit.errors import InputError


@cache
def _encoder(name: str, revision: str | None, device: str, dtype: str) -> Any:
    try:
        with starting(name):
            return SentenceTransformer(name, revision=revision, device=device, model_kwargs={"dtype": dtype})
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the retriever {name!r}: {str(error).splitlines()[0]}") from error


class DenseIndex:
    def __init__(self, texts: Sequence[str], name: str, runtime: Runtime) -> None:
        self._encoder = _encoder(name, runtime.revision(name), prepared_device(name, runtime), runtime.dtype)
        self._vectors = self._encoder.encode_document(list(texts), normalize_embeddings=True, show_progress_bar=False)

    def rank(self, query: str) -> list[int]:
        vector = self._encoder.encode_query(query, normalize_embeddings=True, show_progress_bar=False)
        return np.argsort(-(self._vectors @ vector), kind="stable").tolist()
