"""Where a cell or a report was made."""

import os
import platform
import re
import resource
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from citeaudit.engines.base import Runtime


def processor() -> str:
    named = (path := Path("/proc/cpuinfo")).exists() and re.search(r"model name\s*: (.*)", path.read_text())
    return named[1] if named else platform.processor()


def hardware(runtime: Runtime) -> dict[str, Any]:
    torch, gpus = sys.modules.get("torch"), len({number for own in runtime.gpus.values() for number in own})
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "cores": os.cpu_count(),
        "threads": runtime.threads,
        "batch": runtime.batch,
        "device": torch.cuda.get_device_name() if gpus and torch else "cpu",
        "gpus": gpus,
        "processor": processor(),
        "date": datetime.now(UTC).date().isoformat(),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10),
    }


def commit() -> str | None:
    """The project's commit, marked `-dirty` where tracked files have changed."""
    try:
        described = subprocess.run(
            ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"], capture_output=True, text=True
        )
    except FileNotFoundError:
        return None
    return described.stdout.strip() or None
