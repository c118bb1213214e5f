"""Python runs this first in each process that a test starts."""

import os

import stand_ins
import warm_start

if warm_start.ADDRESS in os.environ:
    warm_start.hand_over()
stand_ins.install()
