"""What a server says of a model: which program serves it, and all that tells its weights from others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from citeaudit.engines.openai.dialects import Program

ListEntry = dict[str, Any]
_BY_OWNER = {program.value: program for program in Program} | {"library": Program.OLLAMA}


@dataclass(frozen=True)
class Listing:
    """`unlisted` is for a server that lists only other models. A gateway may serve this one all the same."""

    program: Program
    reported: ListEntry
    unlisted: bool = False


def _picked(entry: ListEntry, *keys: str) -> ListEntry:
    return {key: entry[key] for key in keys if entry.get(key) is not None}


def listing_of(model: str, entries: dict[str, ListEntry], page: Callable[[str], ListEntry]) -> Listing:
    """`entries` are those of /v1/models. `page` gives another page of the server, or nothing where it has none."""
    first = next(iter(entries.values()), {})
    # Gemini lists a name with a prefix, and Ollama with its tag.
    entry = next((entries[name] for name in (model, f"models/{model}", f"{model}:latest") if name in entries), None)
    name, owner = (str((entry or first).get(key, "")) for key in ("id", "owned_by"))
    program = _BY_OWNER.get(owner, Program.OTHER)
    # `created` is left out: most servers put the time of the request there.
    reported = _picked(entry or first, "owned_by", "root", "max_model_len")
    if program is Program.LLAMA_CPP:
        # It answers to any name.
        return Listing(program, reported | {"id": name} | _picked(first.get("meta") or {}, "n_params", "size"))
    if program is Program.SGLANG:
        # Its `root` only repeats the served name.
        reported |= _picked(page("model_info") or page("get_model_info"), "model_path", "weight_version")
    elif name and owner == name and "max_input_tokens" in (info := page("info")):
        # TGI answers to any name too.
        return Listing(Program.TGI, reported | _picked(info, "model_sha"))
    elif program in (Program.OLLAMA, Program.OTHER) and ":" in name:
        # Ollama's `owned_by` is the model's namespace, so only its own page shows that it is Ollama.
        for tag in page("api/tags").get("models") or []:
            if tag.get("name") == name:
                program, reported = Program.OLLAMA, reported | _picked(tag, "digest")
    return Listing(program, reported) if entry or not entries else Listing(program, {}, unlisted=True)
