"""An analysis is named by all that it is made from, so that Snakemake never takes an old result for a new one."""

from collections.abc import Iterable
from pathlib import Path

from citeaudit.files import digest, file_digest, files_in, paper_paths, project_file, require_file
from citeaudit.own_code import code_digest, file_of
from citeaudit.rerun.settings import Settings

LENGTH = 12
_CODE = (".py", ".j2", ".css", ".js", ".yaml", ".typ")


def fingerprint(values: object, files: Iterable[Path] = ()) -> str:
    """Of these, with citeaudit's code and the papers."""
    code = sorted(path for path in Path(__file__).parents[2].rglob("*.*") if path.suffix in _CODE)
    papers = [file for path in paper_paths() for file in files_in(path) or [path]]
    every = [*code, *papers, project_file("data/reproduction.yaml"), *files]
    return digest(values, [file_digest(path) for path in every])[:LENGTH]


def of_own_code(settings: Settings) -> list[list[str]]:
    """Each function of the user's that the analysis calls, with the digest of its files."""
    names = [name for study in settings.studies.values() for name in study.analysis_code()]
    for name in names:
        require_file(file_of(name))
    return [[name, code_digest(file_of(name))] for name in names]


def of_published_tables() -> str:
    """A run's report quotes three of them. They may be written anew while it runs, so they are counted apart."""
    paths = [project_file(f"results/reference/tables/{name}.csv") for name in ("claims", "comparisons", "judges")]
    return digest([file_digest(path) for path in paths if path.exists()])[:4]
