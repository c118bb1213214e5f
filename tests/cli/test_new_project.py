"""A project made by `init`, and the wheel's contents."""

import os
import shutil
import sys
import zipfile
from pathlib import Path

from common import ROOT, STORED, SUPPORT, files_of, shell


def test_init_makes_a_project_and_overwrites_nothing(tmp_path, cli):
    folder = tmp_path / "my project"
    folder.mkdir()
    (folder / "pins.yaml").write_text("# mine\n")
    cli("init", folder)
    assert (folder / "params.yaml").read_bytes() == (ROOT / "params.yaml").read_bytes()
    assert {path.stem for path in folder.glob("presets/*")} == {"quick", "real", "paper", "paper-2x80"}
    (folder / "params.yaml").write_text("mine")
    assert "already there" in cli("init", folder, code=2)
    assert [(folder / name).read_text() for name in ("params.yaml", "pins.yaml")] == ["mine", "# mine\n"]
    assert "cannot make a project" in cli("init", folder / "params.yaml", code=2)


def test_the_wheel_carries_all_that_it_needs_outside_the_checkout(tmp_path):
    shell(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site packages")

    def citeaudit(*arguments, cwd=tmp_path):
        return shell(sys.executable, "-m", "citeaudit", *arguments, cwd=cwd, PYTHONPATH=f"{site}{os.pathsep}{SUPPORT}")

    assert "lmfe-lowest-1-turn" in citeaudit("audit")
    citeaudit("init", project := tmp_path / "my project")
    planned = citeaudit("run", "--dry-run", cwd=project)
    assert "quick: 37 of 37 cells are missing" in planned
    assert str(Path(site, "citeaudit/bundled")) in planned
    published, bundled = ROOT / "results/reference/parts", site / "citeaudit/bundled/results/reference/parts"
    assert files_of(bundled) == files_of(published)
    # Another test analyses them all.
    for part in set(bundled.iterdir()) - {bundled / "judges", bundled / "conformance"}:
        shutil.rmtree(part)
    stored = shutil.copytree(STORED, tmp_path / "stored project")
    citeaudit("run", cwd=stored)
    assert "bart-large-mnli" in (stored / "results/reference/report.html").read_text()
    assert "startBrowser" in (stored / "results/stored/report.html").read_text()
