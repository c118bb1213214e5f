"""`pins.yaml`: for each preset, the data, models and library versions that its cells are named by."""

from contextlib import suppress
from functools import partial
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from pathlib import Path

from citeaudit.datasets.fetch import fetch, find_source, source_names
from citeaudit.errors import InputError
from citeaudit.files import content_digest, digest, file_digest, project_file, read_yaml, write_whole, write_yaml
from citeaudit.own_code import code_digest
from citeaudit.rerun.cells.cell import CACHE, Cell, Pins
from citeaudit.rerun.cells.grid import UNPINNED
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies import STUDIES

PINS_FILE = Path("pins.yaml")
PINS_COMMENT = "Written by citeaudit. Commit it with params.yaml."
PinKey = tuple[str, str]


def _every_preset() -> dict[str, Pins]:
    presets = (read_yaml(PINS_FILE, as_strings=True) if PINS_FILE.exists() else None) or {}
    try:
        return {
            preset: {part: {name: str(value) for name, value in values.items()} for part, values in pins.items()}
            for preset, pins in presets.items()
        }
    except AttributeError as error:
        raise InputError(f"{PINS_FILE}: damaged; restore it, or delete it and run `citeaudit pin`") from error


def read_pins(preset: str) -> Pins:
    return _every_preset().get(preset, {})


def write_pins(preset: str, pins: Pins) -> None:
    ordered = {part: dict(sorted(values.items())) for part, values in sorted(pins.items()) if values}
    write_yaml(PINS_FILE, _every_preset() | {preset: ordered}, PINS_COMMENT)


def installed(part: str, name: str) -> str:
    if part == "generation":
        return next(kind.generation for study in STUDIES.values() for kind in study.kinds if kind.name == name)
    try:
        # The CPU and CUDA builds of one release share a pin; the header records the hardware.
        # vLLM's builds for other hardware go by other names.
        [distribution, *_] = packages_distributions().get(name, [name]) if name == "vllm" else [name]
        return version(distribution).partition("+")[0]
    except PackageNotFoundError as error:
        target = "setup-vllm" if name == "vllm" else "setup"
        raise InputError(f"the package {name} is not installed; run `make {target}`") from error


def _remembered_digest(path: Path, remember: bool) -> str:
    """Weights take minutes to read, so each file is read again only when its size or times change."""
    state = path.stat()
    note = CACHE / "digests" / digest(str(path.resolve()), state.st_size, state.st_mtime_ns, state.st_ctime_ns)
    # It is written twice over, so that damage shows.
    match note.read_text(errors="replace").split() if note.exists() else []:
        case [first, second] if first == second:
            return first
    found = file_digest(path)
    if remember:
        write_whole(note, f"{found} {found}")
    return found


def on_disk(settings: Settings, cells: list[Cell], remember: bool = False) -> dict[PinKey, str]:
    """Pins that follow what is here: a changed file gives new cells, as a changed prompt does."""
    sources = {dataset.source for dataset in settings.datasets.values()}
    found = {}
    for part, name in entries_of(cells):
        if part == "data" and name in sources:
            if checksum := find_source(name).sha256:
                found[part, name] = checksum
        elif part == "data" and project_file(name).exists():
            found[part, name] = content_digest(project_file(name))
        elif part == "code" and Path(name).exists():
            found[part, name] = code_digest(Path(name))
        elif part == "models" and Path(name).is_dir():
            found[part, name] = content_digest(Path(name), partial(_remembered_digest, remember=remember))
    return found


def entries_of(cells: list[Cell]) -> dict[PinKey, str]:
    return {
        (part, name): value for cell in cells for part, values in cell.pins.items() for name, value in values.items()
    }


def version_mismatches(cells: list[Cell]) -> list[str]:
    return [
        f"{name} is {installed(part, name)} here but pinned at {pinned}"
        if part == "libraries"
        else f"{name} cells are generation {installed(part, name)} here but pinned at {pinned}"
        for (part, name), pinned in entries_of(cells).items()
        if part in ("generation", "libraries") and installed(part, name) != pinned
    ]


def _model_revision(name: str, pinned: str) -> str:
    """The pinned commit while it can be had, or else the latest."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
    from huggingface_hub.errors import GatedRepoError

    reason: Exception | None = None
    for revision in [None] if pinned == UNPINNED else [pinned, None]:
        try:
            cached = try_to_load_from_cache(name, "config.json", revision=revision)
            if not (revision and isinstance(cached, str)):
                return str(get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision)).commit_hash)
            return revision
        except GatedRepoError as error:
            raise InputError(f"{name} is gated: accept its licence on Hugging Face, and set HF_TOKEN") from error
        except Exception as error:  # The hub's client raises many kinds, some of its HTTP library's.
            reason = error
    with suppress(ValueError):
        if isinstance(cached := try_to_load_from_cache(name, "config.json"), str):
            # The hub's cache keeps a file in a folder named after its commit.
            return Path(cached).parent.name
    raise InputError(f"cannot find the model {name!r} as a folder or on Hugging Face: {str(reason).splitlines()[0]}")


def current(entries: dict[PinKey, str], download: bool = True) -> dict[PinKey, str]:
    """What each entry would be pinned to now. Without `download`, nothing is written."""
    values = {}
    for (part, name), pinned in entries.items():
        if part in ("generation", "libraries"):
            values[part, name] = installed(part, name)
        elif part == "models" and not Path(name).is_dir():
            values[part, name] = _model_revision(name, pinned)
        elif pinned == UNPINNED and name in source_names():
            values[part, name] = content_digest(fetch(name)) if download else UNPINNED
        elif pinned == UNPINNED:
            raise InputError(f"{name}: no such file")
    return values
