"""This machine's GPUs, and a claim on some of them, so that two jobs here never share one."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import pynvml

from citeaudit.errors import InputError
from citeaudit.files import MEGABYTE, digest
from citeaudit.rerun.cells.cell import CACHE

VISIBLE = "CUDA_VISIBLE_DEVICES"
# By CUDA's major version.
_OLDEST_DRIVERS = {"12": 525, "13": 580}


def visible_gpus() -> dict[str, int | None]:
    """Each by the name that CUDA takes, with its memory in MB where that is known."""
    memory: dict[str, int | None] = {}
    with suppress(pynvml.NVMLError):
        pynvml.nvmlInit()
        memory = dict.fromkeys(map(str, range(pynvml.nvmlDeviceGetCount())))
        for index in memory:
            memory[index] = (
                pynvml.nvmlDeviceGetMemoryInfo(pynvml.nvmlDeviceGetHandleByIndex(int(index))).total // MEGABYTE
            )
    if VISIBLE not in os.environ:
        return memory
    names = (name.strip() for name in os.environ[VISIBLE].split(","))
    return {name: memory.get(name) for name in names if name not in ("", "-1")}


def require_driver(cuda: str | None) -> None:
    """`cuda` is the version that torch was built for."""
    if cuda is None:
        raise InputError("a job asks for a GPU, and this torch is built without CUDA; set resources.gpus to 0")
    oldest = _OLDEST_DRIVERS.get(major := cuda.partition(".")[0], 0)
    with suppress(pynvml.NVMLError):
        pynvml.nvmlInit()
        if int((version := pynvml.nvmlSystemGetDriverVersion()).partition(".")[0]) < oldest:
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
    from filelock import FileLock, Timeout

    while True:
        with ExitStack() as locks:
            held: list[str] = []
            for name in names:
                if len(held) < count:
                    with suppress(Timeout):
                        locks.enter_context(
                            FileLock(CACHE / "gpus" / digest(socket.gethostname(), name)[:16], timeout=0)
                        )
                        held.append(name)
            if len(held) == count:
                os.environ.update({VISIBLE: ",".join(held), "CUDA_DEVICE_ORDER": "PCI_BUS_ID"})
                yield
                return
        # All or none, or two jobs could each hold half and wait for ever.
        time.sleep(1 + os.getpid() % 10 / 10)
