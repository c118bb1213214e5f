"""What a model's files on this disk say of it. Nothing is loaded or downloaded."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class LocalWeights:
    """`parameters` are counted by dtype from the files' headers, since a configuration may name another dtype."""

    folder: Path
    parameters: dict[Any, int]


def local_weights(name: str, revision: str | None) -> LocalWeights | None:
    """`name` is a folder, or a model in the Hugging Face cache."""
    from huggingface_hub import get_local_safetensors_metadata, hf_hub_download
    from huggingface_hub.errors import NotASafetensorsRepoError, SafetensorsParsingError

    with suppress(OSError, ValueError, NotASafetensorsRepoError, SafetensorsParsingError):
        if not (folder := Path(name)).is_dir():
            folder = Path(hf_hub_download(name, "config.json", revision=revision, local_files_only=True)).parent
        return LocalWeights(folder, get_local_safetensors_metadata(folder).parameter_count)
    return None


def is_all_bfloat16(parameters: dict[Any, int]) -> bool:
    return set(parameters) == {"BF16"}
