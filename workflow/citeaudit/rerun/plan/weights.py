"""A model's files: whether they can be had, how large they are, and their download."""

import json
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from huggingface_hub import HfApi, hf_hub_download, snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import GatedRepoError

from citeaudit.engines.serving import Serving
from citeaudit.errors import InputError

_SMALL_FILES = (".json", ".txt", ".model", ".jinja", ".tiktoken")
_OTHER_RUNTIMES = ("onnx", "openvino", "original", "coreml", "runs", "consolidated")
_BYTES = {"float32": 4, "bfloat16": 2, "float16": 2}
_FOUR_BITS = ("awq", "gptq", "bitsandbytes", "fp4")


def _weights_among(sizes: dict[str, int]) -> dict[str, int]:
    """A repository often holds the same weights in several forms."""
    safe = {name: size for name, size in sizes.items() if name.endswith(".safetensors")}
    have_safe = {PurePosixPath(name).parent for name in safe}
    pickled = {
        name: size
        for name, size in sizes.items()
        if PurePosixPath(name).match("pytorch_model*.bin") and PurePosixPath(name).parent not in have_safe
    }
    return safe | pickled


@dataclass(frozen=True)
class ModelFiles:
    """`absent` is what is still to be downloaded, with its size."""

    name: str
    revision: str
    config: dict[str, Any]
    weight_bytes: int
    absent: dict[str, int]

    def bytes_in_memory(self, dtype: str, serving: Serving) -> float:
        if self.config.get("quantization_config"):
            return self.weight_bytes
        stored = _BYTES.get(self.config.get("dtype") or self.config.get("torch_dtype") or "", 4)
        quantized = serving.quantization and (0.5 if any(kind in serving.quantization for kind in _FOUR_BITS) else 1)
        return self.weight_bytes / stored * (quantized or _BYTES[dtype])

    def download(self) -> None:
        if self.absent:
            # A mirror of the hub may list no sizes.
            size = sum(self.absent.values())
            print(f"Downloading {self.name}" + (f": {size / 1e9:.1f} GB" if size else ""), flush=True)
            try:
                snapshot_download(self.name, revision=self.revision, allow_patterns=list(self.absent))
            except Exception as error:  # The hub's client raises many kinds, some of its HTTP library's.
                raise InputError(f"cannot download {self.name}: {str(error).splitlines()[0]}") from error


def _sizes_in(folder: Path) -> dict[str, int]:
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in folder.rglob("*") if path.is_file()}


def _on_disk(name: str, revision: str, folder: Path, with_weights: bool) -> ModelFiles:
    weights = _weights_among(_sizes_in(folder))
    indexes = [json.loads(path.read_bytes()) for path in folder.glob("model.safetensors.index.json")]
    shards = {shard for index in indexes for shard in index["weight_map"].values()}
    if with_weights and not (weights and shards <= set(weights)):
        raise InputError(
            f"the weights of {name} are not all in {folder}; run `snakemake --cores 1 fetch` with a network"
        )
    config = folder / "config.json"
    return ModelFiles(
        name, revision, json.loads(config.read_bytes()) if config.exists() else {}, sum(weights.values()), {}
    )


def find_model(name: str, revision: str, with_weights: bool) -> ModelFiles:
    """Where the hub cannot be reached, what has been fetched will do."""
    if Path(name).is_dir():
        return _on_disk(name, revision, Path(name), with_weights)
    try:
        config = Path(hf_hub_download(name, "config.json", revision=revision))
    except GatedRepoError as error:
        raise InputError(f"{name} is gated: accept its licence on its Hugging Face page, and set HF_TOKEN") from error
    except Exception as error:
        raise InputError(
            f"{name} has not been fetched, and cannot be now ({str(error).splitlines()[0].partition('. ')[0]}); "
            "run `snakemake --cores 1 fetch` with a network"
        ) from error
    try:
        listed = HfApi().model_info(name, revision=revision, files_metadata=True, timeout=10).siblings or []
    except Exception:
        return _on_disk(name, revision, config.parent, with_weights)
    sizes = {file.rfilename: file.size or 0 for file in listed if not file.rfilename.startswith(_OTHER_RUNTIMES)}
    weights = _weights_among(sizes)
    wanted = {file: size for file, size in sizes.items() if file.endswith(_SMALL_FILES)} | (
        weights if with_weights else {}
    )
    absent = {
        file: size
        for file, size in wanted.items()
        if not isinstance(try_to_load_from_cache(name, file, revision=revision), str)
    }
    return ModelFiles(name, revision, json.loads(config.read_bytes()), sum(weights.values()), absent)
