"""The stand-in driver by itself, and questions that it and a real driver can both be asked."""

import ctypes
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from tests.support import gpu
from tests.support.plans import host_settings
from tfenv.catalog import cards
from tfenv.gpucode.arch import Arch
from tfenv.suite.stand_in import StandIn
from tfenv.validation.stand_in import library

PROGRAMS = Path(__file__).parents[1] / "validation/programs"
NUMBERS = ("50", "61", "70", "75", "80", "86", "89", "90", "90a", "100", "120")
# Each is the content of one module.
KINDS = [f"{kind}_{number}" for kind in ("sm", "compute") for number in NUMBERS]
KINDS += ["sm_50 sm_120 compute_50", "sm_50 compute_120"]
_PRELUDE = "from ctypes import *; cuda, at = CDLL('libcuda.so.1'), c_void_p()\n"


def python(code, **variables):
    """Run a program that has ctypes' names, the driver as `cuda`, and a pointer `at`."""
    command = [sys.executable, "-c", _PRELUDE + code]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def stub_driver(folder):
    """Compile stand_in_driver.c there. It lists GPUs, as its variables say, and does no more."""
    source = Path(__file__).with_name("stand_in_driver.c")
    for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
        subprocess.run(["gcc", "-shared", "-fPIC", source, "-o", folder / name], check=True)
    return folder


@contextmanager
def playing(target, cuda="12.5", cudnn="9.10", **card):
    """Every process that is started meanwhile gets the stand-in."""
    stand_in = StandIn(cards.card(Arch.parse(str(target)), **card), cuda, cudnn)
    with stand_in.serving(library(host_settings())) as variables, patch.dict(os.environ, variables):
        yield stand_in


def attributes(numbers):
    cuda, value = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
    assert not cuda.cuInit(0)
    return {
        n: cuda.cuDeviceGetAttribute(ctypes.byref(value), int(n), 0) or value.value for n in numbers
    }


def load_results(path):
    driver = gpu.Driver()
    return [driver.try_to_load(data)[0] for _, data in gpu.modules(path)]
