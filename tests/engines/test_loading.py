"""Loading a model for hardware that is not here."""

import pytest
import torch
import transformers
from citeaudit.engines.base import Runtime
from citeaudit.engines.serving import Serving
from citeaudit.engines.startup import seconds_starting, starting
from citeaudit.engines.torch.loading import prepared_device
from citeaudit.engines.torch.network import Network, next_segment
from citeaudit.errors import InputError


def test_a_load_that_runs_out_of_memory_names_the_settings_and_is_timed_apart():
    before = seconds_starting()
    with pytest.raises(InputError, match=r"m did not start: CUDA out of memory\. If .*memory_share"), starting("m"):
        raise torch.OutOfMemoryError("CUDA out of memory.\nMore.")
    assert seconds_starting() > before


def test_cudnns_attention_is_off_on_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    torch.backends.cuda.enable_cudnn_sdp(True)
    assert prepared_device("a", Runtime(gpus={"a": [1]})) == "cuda:1" and not torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.parametrize("kind", ["Mistral", "Phimoe"])
def test_a_sliding_window_is_followed_or_refused(kind, tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_key_value_heads": 2}
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=200, num_hidden_layers=1, sliding_window=16, initializer_range=0.3, **sizes
    )
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(name := str(tmp_path))
    tokens = list(range(40))
    if kind == "Phimoe":
        with pytest.raises(InputError, match="sliding window"):
            Network(name, Runtime())
        tokens = tokens[:16]
    network = Network(name, Runtime(serving={name: Serving(context_length=len(tokens))}))
    [logits] = network.forward([next_segment(network.memory(40), tokens, len(tokens) - 1)])
    assert logits[0] == pytest.approx(model(torch.tensor([tokens])).logits[0, -1].detach().numpy(), abs=1e-3)
