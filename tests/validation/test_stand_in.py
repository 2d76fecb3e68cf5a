"""The compiled library, with no TensorFlow: small programs call it through ctypes."""

from pathlib import Path

import pytest

from tests.support import binaries, gpu
from tests.support.plans import host_settings
from tests.support.rehearsing import KINDS, attributes, load_results, playing, python
from tfenv.errors import HostError
from tfenv.gpucode.arch import Arch
from tfenv.gpucode.coverage import BROKEN, JIT, NATIVE
from tfenv.suite import child, driver
from tfenv.suite.subject import Expectations
from tfenv.validation import stand_in as source

pytestmark = pytest.mark.index


def test_it_answers_as_the_named_card_and_driver():
    with playing("sm_61", driver="535.104"):
        host = child.call(driver.devices, deadline=60)
        shared = child.call(attributes, ["81"], deadline=60)
        version = python("v = c_int(); cuda.cuDriverGetVersion(byref(v)); print(v.value)")
    card = {"name": "Stand-in for sm_61", "capability": "6.1"}
    assert host == {"gpus": [card], "driver": "535.104"}
    assert (shared, version.stdout) == ({"81": 96 << 10}, "12020\n")


@pytest.mark.parametrize("target", ["sm_61", "sm_86", "sm_90", "sm_120"])
def test_it_does_with_each_kind_of_module_what_scan_says(target):
    path = Path("all.fatbin")
    path.write_bytes(b"".join(map(binaries.container, KINDS)))
    said = [module.shape.verdict(Arch.parse(target)) for module, _ in gpu.modules(path)]
    with playing(target):
        results = zip(*(gpu.ask(load_results, path, jit=jit) for jit in (0, 1)), strict=True)
    meanings = {(0, 0): NATIVE, (223, 0): JIT, (209, 209): BROKEN, (218, 218): BROKEN}
    assert [meanings[each] for each in results] == said
    assert set(said) == {NATIVE, JIT, BROKEN}


@pytest.mark.parametrize(
    ("image", "card", "result"),
    [
        (lambda: binaries.ptx("sm_80"), {"driver": "525"}, 0),
        (lambda: binaries.ptx("sm_80"), {"driver": "520"}, 222),  # its version is 8.0
        (lambda: binaries.container("compute_80"), {"driver": "470"}, 222),
        (lambda: binaries.container("sm_80 compute_80"), {"driver": "470"}, 0),
        (lambda: binaries.ptx("sm_90"), {}, 218),
        (lambda: b"not PTX", {}, 218),
        (lambda: binaries.payload("sm_80"), {}, 0),
        (lambda: binaries.payload("sm_75"), {}, 209),
    ],
)
def test_bare_modules_and_ptx_versions(image, card, result):
    Path("module").write_bytes(image())
    with playing("sm_86", **card):
        done = python("print(cuda.cuModuleLoadData(byref(at), open('module', 'rb').read()))")
    assert done.stdout == f"{result}\n"


def test_a_registered_module_counts_only_once_it_is_launched():
    for name in ("sm_86", "compute_80", "sm_75"):
        Path(name).write_bytes(binaries.container(name))
    code = """
runtime = CDLL("libcudart.so.12")
runtime.__cudaRegisterFatBinary.restype = c_void_p
images = [open(name, "rb").read() for name in ("sm_86", "compute_80", "sm_75")]
for address, image in enumerate(images, 1):
    module = c_void_p(runtime.__cudaRegisterFatBinary((c_char_p * 2)(None, image)))
    runtime.__cudaRegisterFunction(module, address, None, b"twice")
print(runtime.cudaLaunchKernel(1), runtime.cudaLaunchKernel(3), runtime.cudaGetLastError())
"""
    with playing("sm_86") as stand_in:
        assert python(code).stdout == "0 209 209\n"
    assert [each.verdict for each in stand_in.modules.values()] == [NATIVE, BROKEN]


def test_memory_is_counted_and_runs_out_and_copies_come_back():
    code = """
allocate = lambda mib: cuda.cuMemAlloc_v2(byref(at), c_size_t(mib << 20))
back = create_string_buffer(4)
print(allocate(700), cuda.cuMemFree_v2(at), allocate(600), end=" ")
cuda.cuMemcpyHtoD_v2(at, b"ab", 2), cuda.cuMemcpyDtoH_v2(back, at, 4)
print(back.raw, allocate(600))
"""
    with playing("sm_86", memory=1 << 30) as stand_in:
        assert python(code).stdout == "0 0 0 b'ab\\x00\\x00' 2\n"
    assert (stand_in.peak_bytes, stand_in.refused_bytes) == (700 << 20, 1200 << 20)


@pytest.mark.parametrize(
    ("call", "gap"),
    [
        ("cuda.cuTexObjectCreate()", "cuTexObjectCreate"),
        ("CDLL('libcusparse.so.12').cusparseSpMM()", "cusparseSpMM"),
        ("cuda.cuDeviceGetAttribute(byref(c_int()), 255, 0)", "cuDeviceGetAttribute(255)"),
    ],
)
def test_a_call_with_no_answer_is_named_and_ends_the_program(call, gap):
    with playing("sm_86") as stand_in:
        done = python(f"cuda.cuNeverCalled; {call}; print('went on')")
    assert (done.returncode, done.stdout) == (70, "")
    assert [each.call for each in stand_in.gaps] == [gap]


def test_a_library_that_cannot_be_compiled_stops_no_other_check(monkeypatch):
    def refuse(*_):
        raise HostError("The index is down.", "Wait.")

    monkeypatch.setattr(source, "_COMPILER", "ziglang==0")
    monkeypatch.setattr(source.wheels, "install_here", refuse)
    expected = source.added_to(Expectations(gpus=["sm_86"]), host_settings(), print)
    assert not expected.stand_in and "The index is down" in expected.no_stand_in
