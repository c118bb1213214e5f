"""STAND_INS names modules of the package, each with its replacement from this folder."""

import os
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec


def install():
    for pair in os.environ.get("STAND_INS", "").split():
        replaced, name = pair.split("=")
        spec = find_spec(name)
        spec.loader = LazyLoader(spec.loader)
        sys.modules[replaced] = sys.modules[name] = module = module_from_spec(spec)
        spec.loader.exec_module(module)
