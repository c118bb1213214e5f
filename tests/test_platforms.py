"""What a user's machine has, and ours may hide: the index's own packages, and a torch with no fast libraries."""

import os
import platform
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from citeaudit.engines.base import Request, Runtime
from citeaudit.engines.torch.engine import TorchEngine
from citeaudit.scoring.judges.loading import load_judge
from citeaudit.scoring.judges.pairs import Pair
from common import ROOT, shell
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from tiny_models import JUDGES, tiny_model
from uv import find_uv_bin

from requirements.check_platform import LINUX_PROCESSORS, OLDEST_GLIBC, OLDEST_MACOS, PYTHONS, refusal

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LINUXES = [f"{processor}-manylinux_{OLDEST_GLIBC.replace('.', '_')}" for processor in LINUX_PROCESSORS]
# Published only as source, which needs no compiler.
PURE_PYTHON = ("antlr4-python3-runtime", "connection-pool")


def pins_in(text):
    return {(canonicalize_name(name), version) for name, version in re.findall(r"^([\w.-]+)==(\S+)", text, re.M)}


def resolve(target, python, lock=ROOT / "requirements/lock.txt"):
    command = [find_uv_bin(), "pip", "compile", "pyproject.toml", "--extra", "dev", "--constraint", lock]
    command += ["--python-platform", target, "--python-version", python, "--python", sys.executable]
    command += ["--only-binary", ":all:", *(f"--no-binary={name}" for name in PURE_PYTHON)]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def test_the_lock_resolves_to_wheels_and_pins_them_all_on_every_supported_platform():
    wanted = [(target, python) for target in [*LINUXES, "aarch64-apple-darwin"] for python in PYTHONS]
    locked = pins_in((ROOT / "requirements/lock.txt").read_text())
    # The first fills the resolver's cache for the others.
    first = resolve(*wanted[0])
    with ThreadPoolExecutor(2) as pool:
        for where, done in zip(wanted, [first, *pool.map(lambda pair: resolve(*pair), wanted[1:])], strict=True):
            assert done.returncode == 0, (where, done.stderr)
            assert {"torch", "pypdfium2"} <= dict(pins_in(done.stdout)).keys()
            assert pins_in(done.stdout) <= locked, f"{where}: run `make lock`"


def test_a_lock_that_fits_only_a_cpu_build_of_torch_is_caught(tmp_path):
    text = re.sub(r"^triton==.*", "triton==3.9.0", (ROOT / "requirements/lock.txt").read_text(), flags=re.M)
    (lock := tmp_path / "lock.txt").write_text(text)
    done = resolve(LINUXES[0], PYTHONS[0], lock)
    assert done.returncode != 0 and "triton" in done.stderr


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        (("3.11", "Linux", "x86_64", "2.31"), None),
        (("3.13", "Linux", "aarch64", "2.40"), None),
        (("3.12", "Darwin", "arm64", "14"), None),
        (("3.12", "Darwin", "arm64", "26.0.1"), None),
        (("3.14", "Linux", "x86_64", "2.36"), "PYTHON=python3.13"),
        (("3.9", "Darwin", "arm64", "15.1"), "Python 3.11 to 3.13"),
        (("3.11", "Linux", "x86_64", "2.28"), "glibc 2.31"),
        (("3.11", "Linux", "x86_64", "2.4"), "glibc 2.31"),
        (("3.11", "Linux", "x86_64", ""), "another C library"),
        (("3.11", "Linux", "ppc64le", "2.36"), "ppc64le"),
        (("3.11", "Darwin", "x86_64", "15.1"), "Apple silicon"),
        (("3.11", "Darwin", "arm64", "13.6.9"), "macOS 14"),
        (("3.11", "Windows", "AMD64", ""), "WSL"),
    ],
)
def test_a_platform_is_accepted_or_its_lack_is_named(machine, cause):
    assert cause in refusal(*machine) if cause else refusal(*machine) is None


def test_make_refuses_before_it_installs(tmp_path):
    for name in ("Makefile", "pyproject.toml", "requirements"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "sitecustomize.py").write_text("import platform\nplatform.machine = lambda: 'riscv64'\n")
    output = shell("make", "run", f"PYTHON={sys.executable}", cwd=tmp_path, code=2, PYTHONPATH=str(tmp_path))
    assert "Nothing was installed" in output and not (tmp_path / ".venv").exists()


def test_pip_accepts_the_same_pythons():
    assert tuple(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(8, 20))) == PYTHONS


def test_the_version(cli):
    assert cli("--version") == f"citeaudit {PROJECT['version']}\n"


@pytest.fixture(params=["macOS", "Linux on Arm", "x86 with no oneDNN"])
def remove_libraries(request, monkeypatch):
    """Takes away the operators that such a build lacks, so that a call of one fails as it would there."""

    def remove():
        if request.param != "x86 with no oneDNN":
            monkeypatch.setattr(platform, "machine", lambda: "arm64" if request.param == "macOS" else "aarch64")
            monkeypatch.setattr(torch.ops, "quantized", object())
        if request.param != "Linux on Arm":
            monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
            monkeypatch.setattr(torch.ops, "mkldnn", object())
        if request.param == "macOS":
            monkeypatch.setattr("ctypes.CDLL", lambda name: object())

    return remove


def test_every_model_gives_the_same_without_the_fast_libraries(remove_libraries, tmp_path):
    judges, writer = [tiny_model(kind, tmp_path) for kind in JUDGES], tiny_model("llama", tmp_path)
    pairs = [Pair("The lamp burns walnut oil.", claim) for claim in ("It burns oil.", "The bridge has seven arches.")]

    def results():
        [reply] = TorchEngine(writer, Runtime()).generate([Request([{"role": "user", "content": "Hello."}], 8)])
        return [*reply.token_ids, *(v.probability for name in judges for v in load_judge(name, Runtime())(pairs))]

    expected = results()
    remove_libraries()
    assert results() == pytest.approx(expected, abs=1e-5) and len(set(expected)) > 8
