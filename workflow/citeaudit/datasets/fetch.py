"""Downloads with pinned addresses and checksums."""

import os
import shutil
from pathlib import Path

from citeaudit.config.base import Strict, validate
from citeaudit.errors import InputError
from citeaudit.files import file_digest, project_file, read_yaml

DOWNLOADS = Path("data/downloads")
MIRROR = "CITEAUDIT_MIRROR"


class Source(Strict):
    url: str
    sha256: str
    credit: str = ""


def find_source(name: str) -> Source:
    path = project_file("data/sources.yaml")
    sources = read_yaml(path, as_strings=True) or {}
    if name not in sources:
        raise InputError(f"{path}: unknown source {name!r}; allowed: {', '.join(sources)}")
    return validate(Source, sources[name], f"{path}: {name}")


def fetch(name: str) -> Path:
    """The file appears under its name only once its checksum is right."""
    import pooch

    source, mirror, target = find_source(name), os.environ.get(MIRROR), DOWNLOADS / name
    if target.exists() and file_digest(target) == source.sha256:
        return target
    origin = Path(mirror, name) if mirror else source.url
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(
            source.url,
            f"sha256:{source.sha256}",
            fname=name,
            path=DOWNLOADS,
            downloader=(lambda _url, scratch, _pooch: shutil.copyfile(origin, scratch)) if mirror else None,
        )
    except ValueError as error:
        raise InputError(f"{origin}: cut or changed, since its sha256 is not {source.sha256}") from error
    except OSError as error:
        hint = "" if mirror else f". With no network, put the file in a folder and set {MIRROR} to it"
        raise InputError(f"cannot get {origin}: {error.strerror or type(error).__name__}{hint}") from error
    return target
