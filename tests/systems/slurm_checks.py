"""`make test-slurm`: a one-machine Slurm on loopback, with two null devices for GPUs. It needs root."""

import os
import shutil
import signal
import stat
import subprocess
import tempfile
import time
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from common import cold_environment, shell
from projects import change, content, environment_of, plan, records_in, repository, run

FOLDER = Path("/etc/slurm")
PROFILE = {
    "SNAKEMAKE_PROFILE": "workflow/profiles/slurm",
    "CITEAUDIT_SLURM_PARTITION": "cpu",
    "CITEAUDIT_SLURM_ACCOUNT": "lab",
}
CONFIGURATION = """\
ClusterName=citeaudit
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={0}/munge
SlurmUser=root
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
GresTypes=gpu
KillWait=2
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000 Gres=gpu:fake:2
PartitionName=cpu Nodes=ALL State=UP
PartitionName=held Nodes=ALL State=DOWN
"""


def wait_for(found, seconds=240):
    deadline = time.monotonic() + seconds
    while not (value := found()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.1)
    return value


@contextmanager
def started(*command, **options):
    process = subprocess.Popen(command, start_new_session=True, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def queue(*options):
    return shell("squeue", "--noheader", *options).splitlines()


def require_a_machine_without_slurm():
    running = {process.info["name"] for process in psutil.process_iter(["name"])} & {"slurmd", "slurmctld"}
    own = [path for path in (FOLDER / "slurm.conf", FOLDER / "gres.conf", Path("/run/slurm/conf")) if path.exists()]
    if own or running or {"SLURM_CONF", "SLURM_CONF_SERVER"} & set(os.environ):
        pytest.exit("this machine has a Slurm configuration of its own, which this test will not touch", 2)
    if os.geteuid() or not all(map(shutil.which, ("slurmctld", "slurmd", "munged"))):
        pytest.exit("this needs root, and Debian's packages: apt-get install slurm-wlm munge", 2)


@pytest.fixture(scope="module", autouse=True)
def slurm():
    require_a_machine_without_slurm()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        scratch.chmod(0o755)
        for number in range(2):
            os.mknod(scratch / f"gpu{number}", stat.S_IFCHR | 0o666, os.makedev(1, 3))
        files = {"slurm.conf": CONFIGURATION, "gres.conf": "Name=gpu Type=fake File={0}/gpu[0-1]\n"}
        for name, text in files.items():
            (scratch / name).write_text(text.format(scratch))
        # Many clusters are found only through this variable, so every job must keep it.
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("SLURM_CONF", str(scratch / "slurm.conf"))
        shell("mungekey", "--keyfile", scratch / "key")
        places = {"socket": "munge", "key-file": "key", "pid-file": "munged.pid", "seed-file": "seed"}
        stack.enter_context(
            started("munged", "--foreground", "--force", *(f"--{k}={scratch}/{v}" for k, v in places.items()))
        )
        wait_for((scratch / "munge").exists)
        stack.enter_context(started("slurmctld", "-D"))
        stack.enter_context(started("slurmd", "-D", "-N", "localhost"))
        wait_for(lambda: "idle\n" in shell("sinfo", "--noheader", "--format=%T"), 60)
        yield
        shell("scancel", "--user=root")
        wait_for(lambda: not queue())


@pytest.fixture
def project(tmp_path):
    with chdir(folder := repository(tmp_path / "project")):
        change(resources={"batch": 1}, search={"methods": ["vanilla"], "judge": "overlap", "independent_judge": None})
        yield folder


def dvc_repro(project, **settings):
    more = {f"CITEAUDIT_SLURM_{name}": value for name, value in settings.items()}
    return started("dvc", "repro", env=cold_environment() | environment_of(project) | PROFILE | more)


def test_jobs_ask_the_queue_for_their_gpus_within_the_cap(project):
    """The partition is down, since a null device could run no model."""
    change(resources={"gpus": 1}, guided={"shards": 3}, search={"runs": []})
    shutil.rmtree("results/cells")
    with dvc_repro(project, PARTITION="held", GPU_TYPE="fake", MAX_GPUS="2", MINUTES="90"):
        wait_for(lambda: len(queue()) >= 2)
        time.sleep(5)
        jobs = [line.split() for line in queue("--Format=tres-per-job:40,account,timelimit,partition")]
    shell("scancel", "--partition=held")
    assert jobs == [["gres:gpu:fake:1", "lab", "1:30:00", "held"]] * 2


def test_a_grid_runs_through_dvc_and_survives_a_time_out(project):
    [cell] = [cell for cell in plan().cells if cell.kind == "guided"]
    undisturbed = content([cell])
    shutil.rmtree("results/cells")
    with dvc_repro(project, MINUTES="1") as dvc:
        part = wait_for(lambda: next(cell.path.with_suffix(".partial").glob("*.jsonl"), None))
        finished = part.read_text()
        # Held still, the job must run into its limit.
        for process in psutil.process_iter(["cmdline", "cwd"]):
            command = " ".join(process.info["cmdline"] or [])
            if process.info["cwd"] == str(project) and "citeaudit.rerun.stages" in command and "_turns1_" in command:
                process.suspend()
        assert dvc.wait(600) == 0
    assert queue("--states=TIMEOUT") and finished in cell.path.read_text()
    assert content([cell]) == undisturbed and len(records_in(cell.path)) == 4
    assert Path("results/stored/report.html").exists() and "slurm" not in Path("dvc.lock").read_text()
    assert run(project, "dvc", "status").split() == ["cells:", "always", "changed", "analysis:", "always", "changed"]


def test_the_doctor_asks_the_scheduler(project):
    shutil.rmtree("results/cells")
    assert "Nothing was found" in run(project, "citeaudit", "doctor", **PROFILE)
    elsewhere = PROFILE | {"CITEAUDIT_SLURM_PARTITION": "absent"}
    assert "no partition 'absent'" in run(project, "citeaudit", "doctor", code=1, **elsewhere)
