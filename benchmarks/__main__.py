"""`make bench`, or `make bench PARTS="grid search"`."""

import argparse
import importlib
import os
import platform

PARTS = ("commands", "reading", "grid", "large", "search", "analysis", "quick", "scoring", "judges", "papers")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (the default), and gpu")
    parser.add_argument("--scale", type=float, default=1.0, help="a share of the usual questions, for a quick look")
    options = parser.parse_args()
    if unknown := set(options.parts).difference(PARTS, ["gpu"]):
        parser.error(f"unknown part {unknown.pop()!r}")
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    print(f"{platform.platform()}, {os.cpu_count()} cores, of which 2 are used", flush=True)
    for part in options.parts or PARTS:
        importlib.import_module(f"benchmarks.{part}").main(options.scale)
