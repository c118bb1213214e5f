"""Loading a transformers model the same way everywhere."""

from dataclasses import replace
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig
from transformers.utils import logging

from citeaudit.engines.base import Runtime
from citeaudit.engines.startup import starting
from citeaudit.engines.weight_files import is_all_bfloat16, local_weights
from citeaudit.errors import InputError


def _from_hub(loader: Any, name: str, runtime: Runtime, **options: Any) -> Any:
    try:
        return loader.from_pretrained(name, revision=runtime.revision(name), trust_remote_code=False, **options)
    except SafetensorError as error:
        raise InputError(
            f"the weights of {name!r} are damaged ({error}); replace them, or run `hf cache rm model/{name}` so "
            "that they are downloaded again"
        ) from error
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the model {name!r}: {str(error).splitlines()[0]}") from error


def load_config(name: str, runtime: Runtime) -> Any:
    return _from_hub(AutoConfig, name, runtime)


def prepared_device(name: str, runtime: Runtime) -> str:
    if (device := runtime.device_of(name)) != "cpu":
        if not has_gpu():
            raise InputError("resources.gpus asks for a GPU, but torch sees none; set it to 0 to use the CPU")
        # On recent cards torch prefers cuDNN's attention in 16 bits. It plans anew for each shape, and has been
        # seen to write wrong text (pytorch issue 193893).
        torch.backends.cuda.enable_cudnn_sdp(False)
    return device


def load_model(loader: Any, name: str, runtime: Runtime) -> Any:
    device = prepared_device(name, runtime)
    if runtime.threads:
        torch.set_num_threads(runtime.threads)
    logging.disable_progress_bar()
    with starting(name):
        return _from_hub(loader, name, runtime, dtype=getattr(torch, runtime.dtype)).to(device).eval()


def load_unwidened(loader: Any, name: str, runtime: Runtime) -> Any:
    """For a caller that widens it to float32 a layer at a time, and so never holds all of it in 32 bits."""
    stored = local_weights(name, runtime.revision(name))
    if stored and is_all_bfloat16(stored.parameters):
        model = load_model(loader, name, replace(runtime, dtype="bfloat16"))
        # A buffer is computed, and not stored, so one of 16 bits would have been rounded.
        if all(buffer.dtype != torch.bfloat16 for buffer in model.buffers()):
            return model
        del model
    return load_model(loader, name, runtime)


def cuda_version() -> str | None:
    """That which torch was built for, if any. vLLM's build must match it, and is slow to import."""
    return torch.version.cuda


def has_gpu() -> bool:
    return torch.cuda.is_available()
