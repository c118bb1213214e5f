"""Working on a project in the current folder, without Snakemake; and copies of this repository, for working with it."""

import csv
import json
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from citeaudit.files import read_yaml, write_yaml
from citeaudit.rerun.cells.parts import Parts
from citeaudit.rerun.compare.workers import runner
from citeaudit.rerun.plan.params import load_settings, merged
from citeaudit.rerun.plan.plan import load_plan, pin
from citeaudit.rerun.stages.analysis import Stages, run_stage, store_scores
from citeaudit.rerun.stages.generate import run_task
from citeaudit.rerun.stages.invocation import Invocation
from citeaudit.rerun.stages.publication import Publication
from citeaudit.rerun.stages.sources import FinishedCells
from citeaudit.rerun.stages.targets import Targets
from citeaudit.rerun.studies.guided.settings import Conversation
from common import ROOT, STORED, SUPPORT, shell

GIT = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid")
_TRACKED = ["Snakefile", "dvc.yaml", ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore", "results/.gitignore"]
# Study 2 with no model at all, for tests of the plumbing.
COPYING = {
    "guided": {"runs": []},
    "search": {"methods": ["copy-passage"], "judge": "overlap", "independent_judge": None},
    "resources": {"batch": 1},
}


def plan(limit=None):
    return load_plan(Path("params.yaml"), None, limit)


def change(folder=Path(), **settings):
    path = folder / "params.yaml"
    write_yaml(path, merged(read_yaml(path), settings), "For a test.")


def make_missing(limit=None):
    planned = pin(plan(limit))
    for derived in (False, True):
        for task in planned.tasks:
            if bool(task.cells[0].parents) == derived:
                run_task(planned, task)
        for cell in planned.missing:
            if bool(cell.parents) == derived:
                Parts(cell.path).gather()
    return plan(limit)


def publish(planned):
    run_stage(FinishedCells(planned), "partial_report", 1, planned.folder / ".stamps/by-a-test")


def planned_by_snakemake():
    targets = Targets(Invocation({}))
    targets.cells(None)
    return targets.plans[0]


def take_scores(planned, folder, add=True):
    store_scores(Publication(folder, [FinishedCells(planned)], replacing=not add))


def rebuild(folder):
    """The tables and figures of the parts that are stored there."""
    with runner(1) as one_at_a_time:
        stages = Stages(Publication(folder), one_at_a_time, cached=False)
        stages.tables()
        stages.figures()


def flat(value, key=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {path: leaf for name, item in items for path, leaf in flat(item, f"{key}/{name}").items()}
    return {key: value}


def rows_of(name, preset="stored", **wanted):
    rows = csv.DictReader(Path(f"results/{preset}/tables/{name}.csv").read_text().splitlines())
    return [row for row in rows if wanted.items() <= row.items()]


def records_in(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()[1:]]


def content(cells):
    """Every stored value but the timings."""
    values = flat({cell.name: records_in(cell.path) for cell in cells})
    return {key: value for key, value in values.items() if "seconds" not in key and value is not None}


def repository(folder):
    """With the stored cells, cut to one turn count and one arm, and with no audit to draw."""
    for name in ("workflow", "profiles", "presets", "data"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("downloads"))
    shutil.copytree(STORED, folder, dirs_exist_ok=True)
    for name in _TRACKED:
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    stages = read_yaml(folder / "dvc.yaml")["stages"]
    write_yaml(folder / "dvc.yaml", {"stages": {name: stages[name] for name in ("cells", "analysis")}}, "No parts.")
    change(folder, pin_automatically=True, audit_papers=False, guided={"turns": [1], "arms": ["none"]})
    shell(*GIT, "init", cwd=folder)
    return folder


def environment_of(folder):
    return {"DVC_SITE_CACHE_DIR": str(folder.parent / "dvc")}


def code_of(folder):
    """The PYTHONPATH with which a command imports the repository's own copy of citeaudit, which takes longer."""
    return f"{folder / 'workflow'}{os.pathsep}{SUPPORT}"


def without_models(folder):
    """The PYTHONPATH with which a command ends if it imports a model's library."""
    folder.mkdir()
    for library in ("torch", "transformers"):
        (folder / f"{library}.py").write_text("raise SystemExit('a model was about to be loaded')")
    return f"{folder}{os.pathsep}{SUPPORT}"


def run(folder, *command, code=0, **environment):
    return shell(*command, cwd=folder, code=code, **environment_of(folder) | environment)


def plain_conversation(**settings):
    """The paper's template, in which a passage follows its ID."""
    return Conversation(**{"system": ""} | Conversation.released_defaults | settings)


def default_settings():
    """Those of params.yaml, with no preset's changes."""
    with TemporaryDirectory() as folder:
        change(Path(shutil.copy(ROOT / "params.yaml", folder)).parent, presets={"bare": {}})
        return load_settings(Path(folder, "params.yaml"), "bare")


def copy_settings(folder):
    shutil.copytree(ROOT / "presets", folder / "presets")
    return Path(shutil.copy(ROOT / "params.yaml", folder))
