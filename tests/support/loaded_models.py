"""Each real model and backend is loaded once in a test process. That takes longer than most tests."""

import shared_tokenizers
from citeaudit.engines.backends import BACKENDS, load_backend
from citeaudit.engines.torch.loading import load_model
from citeaudit.engines.torch.network import Network
from common import SHARED_MODELS
from transformers import AutoTokenizer

_weights, _backends = {}, {}


def _once(kind, load, name, runtime):
    if name not in SHARED_MODELS or runtime.device_of(name) != "cpu":
        return load()
    if (key := (kind, name, runtime.dtype)) not in _weights:
        _weights[key] = load()
    return _weights[key]


def _network(name, runtime):
    return _once(Network, lambda: Network(name, runtime), name, runtime)


def _judges_model(loader, name, runtime):
    return _once(loader, lambda: load_model(loader, name, runtime), name, runtime)


def _backend(name, vocabulary, whitespace="default"):
    if name not in BACKENDS or vocabulary.tokenizer.name_or_path not in SHARED_MODELS:
        return load_backend(name, vocabulary, whitespace)
    if (key := (name, vocabulary.tokenizer.name_or_path, whitespace)) not in _backends:
        _backends[key] = load_backend(name, vocabulary, whitespace)
    return _backends[key]


def share(monkeypatch):
    monkeypatch.setattr("citeaudit.engines.torch.engine.Network", _network, raising=False)
    monkeypatch.setattr("citeaudit.scoring.judges.model_judges.load_model", _judges_model)
    monkeypatch.setattr(AutoTokenizer, "from_pretrained", shared_tokenizers.load)
    monkeypatch.setattr("citeaudit.engines.grammars.load_backend", _backend)
