"""TensorFlow's own kernels, retargeted, against what the driver makes of the same PTX."""

import shutil
import struct

import pytest

from tests.support import gpu, plans
from tfenv.config.method import RETARGET

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("version", ["2.10.1", "2.15.1", "2.19.1", "2.22.0"])
def test_every_generated_kernel_runs_with_the_jit_off_and_gives_the_same_bits(version):
    plan = plans.best_or_none(str(gpu.first()), tensorflow=version)
    if not plan or plan.stack.method != RETARGET:
        pytest.skip(f"{version} is not retargeted for this GPU")
    stock = gpu.generated_kernels(version)
    assert not any(gpu.ask(gpu.loaded, stock, jit=False))

    new = shutil.copy(stock, "kernels.fatbin")
    gpu.retargeted(new, gpu.first(), version)
    results = gpu.ask(gpu.results, new, stock, jit=False)

    floats = struct.unpack_from(f"{gpu.THREADS}f", gpu.BEFORE[0])
    doubles = struct.pack(f"{gpu.THREADS}d", *floats)
    cast = dict(results)["Cast_GPU_DT_FLOAT_DT_DOUBLE_kernel"]
    assert cast == [gpu.digest(doubles + gpu.BEFORE[1][len(doubles) :])]
    assert [name for name, changed in results if not changed] == []
    assert results == gpu.ask(gpu.results, stock, stock, jit=True)


@pytest.mark.parametrize(
    ("version", "change"),
    [("2.5.3", gpu.retargeted), ("2.18.1", gpu.retargeted), ("2.21.0", gpu.slimmed)],
)
def test_every_altered_cpp_module_loads_with_the_jit_off(version, change):
    """2.5 and 2.18 are the bridge's hosts."""
    if not plans.best_or_none(str(gpu.first()), tensorflow=version):
        pytest.skip(f"{version} does not run on this GPU")
    loaded = gpu.ask(gpu.loaded, gpu.cpp_modules(version, gpu.first(), change), jit=False)
    if not loaded:
        pytest.skip(f"the C++ modules of {version} need no change for this GPU")
    assert len(loaded) > 250 and all(loaded)
