"""A user's own method or backend, named `module:name`, from a Python file in the project's folder."""

import re
import sys
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from modulefinder import ModuleFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from citeaudit.errors import InputError
from citeaudit.files import digest, file_digest, require_file

OWN_NAME = r"[A-Za-z_]\w*(?:\.\w+)*:[A-Za-z_]\w*"


def is_own(name: str | None) -> bool:
    return bool(name and re.fullmatch(OWN_NAME, name))


def file_of(name: str) -> Path:
    return Path(*name.partition(":")[0].split(".")).with_suffix(".py")


def code_digest(path: Path) -> str:
    """Of the file, and of every other in the project that it imports."""
    finder = ModuleFinder([str(Path())])
    try:
        finder.run_script(str(path))
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}") from error
    files = {vars(module)["__file__"] for module in finder.modules.values()} - {None}
    return digest(sorted(file_digest(Path(file)) for file in files))


@cache
def _module(path: Path) -> ModuleType:
    """By its path, so that an installed package of the same name is never taken for it."""
    spec = spec_from_file_location(f"own_{file_digest(path)[:8]}", path)
    assert spec and spec.loader
    sys.path.append(str(Path.cwd()))
    sys.modules[spec.name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_own(name: str) -> Any:
    require_file(path := file_of(name))
    if not callable(found := getattr(_module(path.resolve()), wanted := name.partition(":")[2], None)):
        raise InputError(f"{path}: has no function or class {wanted!r}")
    return found
