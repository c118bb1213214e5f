"""Starting Snakemake on the project in this folder."""

import sys
from pathlib import Path
from tempfile import TemporaryFile

from citeaudit.errors import CANNOT_RUN, InputError
from citeaudit.files import BUNDLED, PARAMS

_PROBE_BYTES = 2**18


def _require_room(folder: Path) -> None:
    """Snakemake writes there before it reads the workflow, and would say no more than a traceback."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=folder) as probe:
            probe.write(bytes(_PROBE_BYTES))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from error


def launch(params: Path | None, arguments: list[str]) -> int:
    """In this process, so that whatever stops the command stops Snakemake."""
    from platformdirs import user_cache_path
    from snakemake.cli import main as snakemake

    if params and {"--config", "-C"}.intersection(arguments):
        raise InputError("--config cannot go with --data, which makes its own preset")
    arguments = [*arguments, *(["--config", f"params={params}"] if params else [])]
    if not Path(PARAMS).exists() and not any(argument.startswith("params=") for argument in arguments):
        raise InputError(f"no {PARAMS} in this folder; run this in a project, or give your questions with --data")
    for folder in (Path.cwd(), user_cache_path("snakemake")):
        _require_room(folder)
    # The profile and the rules read the command line too.
    sys.argv[:] = ["snakemake", "--snakefile", str(BUNDLED / "Snakefile"), "--cores", "all", *arguments]
    try:
        snakemake(sys.argv[1:])
    except SystemExit as ended:
        return CANNOT_RUN if ended.code == 1 else int(ended.code or 0)
    return 0
