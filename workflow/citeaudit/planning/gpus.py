"""This machine's GPUs, and a claim on some of them, so that two jobs here never share one."""

import fcntl
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from citeaudit.errors import InputError
from citeaudit.files import digest
from citeaudit.store.cells import CACHE

VISIBLE = "CUDA_VISIBLE_DEVICES"
# By CUDA's major version.
_OLDEST_DRIVERS = {"12": 525, "13": 580}


def visible_gpus() -> dict[str, int | None]:
    """Each by the name that CUDA takes, with its memory in MB where that is known."""
    memory: dict[str, int | None] = {}
    command = ["nvidia-smi", "--query-gpu=index,memory.total", "--format=csv,noheader,nounits"]
    with suppress(OSError, subprocess.CalledProcessError):
        for line in subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines():
            index, _, size = line.partition(", ")
            memory[index] = int(size) if size.isdecimal() else None
    if VISIBLE not in os.environ:
        return memory
    names = (name.strip() for name in os.environ[VISIBLE].split(","))
    return {name: memory.get(name) for name in names if name not in ("", "-1")}


def require_driver(cuda: str | None) -> None:
    """`cuda` is the version that torch was built for."""
    if cuda is None:
        raise InputError("a job asks for a GPU, and this torch is built without CUDA; set resources.gpus to 0")
    oldest = _OLDEST_DRIVERS.get(major := cuda.partition(".")[0], 0)
    with suppress(OSError, subprocess.CalledProcessError, ValueError):
        command = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
        version = subprocess.run(command, capture_output=True, text=True, check=True).stdout.partition("\n")[0]
        if int(version.partition(".")[0]) < oldest:
            raise InputError(
                f"this torch is built for CUDA {major}, which needs an NVIDIA driver of {oldest} or later, and this "
                f"is {version}; update the driver, or install a build of torch for an older CUDA"
            )


@contextmanager
def claimed(count: int) -> Iterator[None]:
    """Waits for so many free GPUs, and shows this process only those. The system frees a killed job's locks."""
    names = list(visible_gpus()) if count else []
    if len(names) < count:
        raise InputError(f"this job needs {count} of this machine's GPUs, and {len(names)} can be seen")
    # Slurm gives each of its jobs GPUs of its own, and may number them all from 0.
    if not count or ("SLURM_JOB_ID" in os.environ and len(names) == count):
        yield
        return
    folder = CACHE / "gpus"
    folder.mkdir(parents=True, exist_ok=True)
    while True:
        with ExitStack() as locks:
            held: list[str] = []
            for name in names:
                if len(held) < count:
                    lock = locks.enter_context((folder / digest(socket.gethostname(), name)[:16]).open("a"))
                    with suppress(BlockingIOError):
                        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        held.append(name)
            if len(held) == count:
                os.environ.update({VISIBLE: ",".join(held), "CUDA_DEVICE_ORDER": "PCI_BUS_ID"})
                yield
                return
        # All or none, or two jobs could each hold half and wait for ever.
        time.sleep(1 + os.getpid() % 10 / 10)
