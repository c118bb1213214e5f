"""Each real model is loaded once in a test process. That takes longer than most tests, and no call changes a model."""

from functools import cache

from citeaudit.engines.torch.loading import load_model
from citeaudit.engines.torch.network import Network
from common import BASE_MODEL, MODEL, NLI
from transformers import AutoTokenizer

_SHARED = (MODEL, BASE_MODEL, NLI)
_load_tokenizer = AutoTokenizer.from_pretrained
_weights = {}


def _once(kind, load, name, runtime):
    if name not in _SHARED or runtime.device_of(name) != "cpu":
        return load()
    if (key := (kind, name, runtime.dtype)) not in _weights:
        _weights[key] = load()
    return _weights[key]


def _network(name, runtime):
    return _once(Network, lambda: Network(name, runtime), name, runtime)


def _judges_model(loader, name, runtime):
    return _once(loader, lambda: load_model(loader, name, runtime), name, runtime)


@cache
def _shared_tokenizer(name):
    return _load_tokenizer(name)


def _tokenizer(name, **options):
    return _shared_tokenizer(name) if name in _SHARED else _load_tokenizer(name, **options)


def share(monkeypatch):
    monkeypatch.setattr("citeaudit.engines.torch.engine.Network", _network, raising=False)
    monkeypatch.setattr("citeaudit.scoring.judges.model_judges.load_model", _judges_model)
    monkeypatch.setattr(AutoTokenizer, "from_pretrained", _tokenizer)
