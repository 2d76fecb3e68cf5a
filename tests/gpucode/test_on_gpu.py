from pathlib import Path

import pytest

from tests.support import binaries, gpu
from tfenv.gpucode.coverage import BROKEN, JIT, NATIVE

pytestmark = pytest.mark.gpu

NUMBERS = ("50", "61", "70", "75", "80", "86", "89", "90", "90a", "100", "120")
CODES = [f"{kind}_{number}" for kind in ("sm", "compute") for number in NUMBERS]


def test_the_driver_does_with_each_kind_of_module_what_scan_says():
    contents = [*CODES, "sm_50 sm_120 compute_50", "sm_50 compute_120"]
    path = Path("all.fatbin")
    path.write_bytes(b"".join(map(binaries.container, contents)))
    said = [module.shape.verdict(gpu.first()) for module, _ in gpu.modules(path)]

    without_jit, with_jit = (gpu.ask(gpu.loaded, path, jit=jit) for jit in (False, True))
    done = [
        NATIVE if is_native else JIT if loads else BROKEN
        for is_native, loads in zip(without_jit, with_jit, strict=True)
    ]
    assert dict(zip(contents, done, strict=True)) == dict(zip(contents, said, strict=True))
    assert set(done) == {NATIVE, JIT, BROKEN}
