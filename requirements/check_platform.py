"""Refuses a platform on which the lock has no ready-built packages, before anything is downloaded.

The Makefile runs it with the Python that is about to be used, so it needs only the standard library.
"""

from __future__ import annotations

import platform
import sys

PYTHONS = ("3.11", "3.12", "3.13")
# llguidance has no wheel for an older glibc, and torch none for an older macOS.
OLDEST_GLIBC = "2.31"
OLDEST_MACOS = "14.0"
LINUX_PROCESSORS = ("x86_64", "aarch64")


def _is_before(version: str, oldest: str) -> bool:
    found, wanted = ([int(part) for part in f"{text}.0".split(".")[:2]] for text in (version, oldest))
    return found < wanted


def refusal(python: str, system: str, processor: str, version: str) -> str | None:
    """`version` is that of macOS or of glibc, and is empty on a Linux with another C library."""
    if system == "Linux":
        if processor not in LINUX_PROCESSORS:
            return f"an x86-64 or 64-bit Arm processor, and this is {processor}"
        if not version or _is_before(version, OLDEST_GLIBC):
            return f"glibc {OLDEST_GLIBC} or later, and this Linux has {version or 'another C library'}"
    elif system == "Darwin":
        if processor != "arm64":
            return "a Mac with Apple silicon and a Python built for it, since torch has no build for Intel Macs"
        if _is_before(version, OLDEST_MACOS):
            return f"macOS {OLDEST_MACOS} or later, and this is {version}"
    else:
        return f"Linux or macOS, and this is {system}. On Windows, use WSL 2"
    if python not in PYTHONS:
        return (
            f"Python {PYTHONS[0]} to {PYTHONS[-1]}, and this is {python}. "
            f"Delete .venv if it is there, and name another Python: make PYTHON=python{PYTHONS[-1]}"
        )
    return None


if __name__ == "__main__":
    library, library_version = platform.libc_ver()
    system_version = platform.mac_ver()[0] or (library_version if library == "glibc" else "")
    python_version = ".".join(platform.python_version_tuple()[:2])
    if needs := refusal(python_version, platform.system(), platform.machine(), system_version):
        sys.exit(f"citeaudit needs {needs}. Nothing was installed.")
