"""Python runs this first in each process that a test starts."""

import atexit
import gc
import os

import warm_client

if warm_client.ADDRESS in os.environ:
    warm_client.hand_over()

import stand_ins

gc.set_threshold(*warm_client.GC_THRESHOLDS)
# Python would walk every object again as it exits.
atexit.register(gc.freeze)
stand_ins.install()
