"""The cluster's settings. They come from the environment, so that no file that DVC watches has them."""

import os
import re
import subprocess
import sys

from citeaudit.errors import InputError

PREFIX = "CITEAUDIT_SLURM_"
_LONGEST_WAIT = 180


def _stop(message: str) -> None:
    # Snakemake would bury an exception from its profile under a page of usage.
    print(f"citeaudit: {message}", file=sys.stderr)
    sys.exit(2)


def setting(name: str) -> str | None:
    return os.environ.get(PREFIX + name, "").strip() or None


def required(name: str) -> str:
    """Quoted, since Snakemake evaluates a default resource as Python."""
    if not (value := setting(name)):
        _stop(f"the Slurm profile needs {PREFIX}PARTITION and {PREFIX}ACCOUNT; {PREFIX}{name} is not set")
    return repr(value)


def gpu_type() -> str | None:
    if (value := setting("GPU_TYPE")) and not re.fullmatch(r"[\w.]+", value, re.ASCII):
        _stop(
            f"Snakemake's Slurm plugin takes only letters, digits, _ and . in {PREFIX}GPU_TYPE, not {value!r}; "
            "unset it, and name a partition that has only those cards"
        )
    return value


def number(name: str, usual: int) -> int:
    if not (value := setting(name) or str(usual)).isdecimal():
        _stop(f"{PREFIX}{name} must be a whole number, not {value!r}")
    return int(value)


def status_command() -> str:
    if (value := setting("STATUS") or "squeue") not in ("squeue", "sacct"):
        _stop(f"{PREFIX}STATUS must be squeue or sacct, not {value!r}")
    return value


def _ask(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=30).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise InputError(
            f"Slurm does not answer `{' '.join(command)}`: {getattr(error, 'stderr', '') or error}".strip()
        ) from error


def require_scheduler() -> None:
    """Snakemake may ask only every 180 s, and waits for ever on a job that squeue has forgotten by then."""
    age = re.search(r"MinJobAge\s*=\s*(\d+)", _ask("scontrol", "show", "config"))
    if age and 0 < int(age[1]) <= _LONGEST_WAIT and status_command() == "squeue":
        raise InputError(
            f"Slurm forgets a job after {age[1]} s (MinJobAge), and Snakemake may look only every {_LONGEST_WAIT}; "
            f"set {PREFIX}STATUS=sacct"
        )
    if (partition := setting("PARTITION")) and not _ask("sinfo", "--noheader", "--partition", partition).strip():
        raise InputError(f"{PREFIX}PARTITION: Slurm has no partition {partition!r}")
