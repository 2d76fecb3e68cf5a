"""The stand-in's answers beside a real driver's."""

from pathlib import Path

import pytest

from tests.support import binaries, gpu
from tests.support.rehearsing import (
    KINDS,
    attributes,
    load_results,
    playing,
    python,
)
from tfenv.catalog import cuda, facts
from tfenv.suite import child, driver
from tfenv.versions import numbers

pytestmark = pytest.mark.gpu

# These differ from one card of a capability to the next, or are left off on purpose.
OF_ONE_CARD = {
    *("clock_khz", "memory_clock_khz", "bus_width", "l2_cache", "multiprocessors", "copy_engines"),
    *("ecc", "compute_mode", "integrated", "pci_bus", "pci_device", "pci_domain", "posix_handles"),
    *("rdma", "rdma_with_virtual_memory", "pool_handles", "fabric_handles", "multicast"),
}
CONTEXT = "cuda.cuInit(0), cuda.cuDevicePrimaryCtxRetain(byref(at), 0), cuda.cuCtxSetCurrent(at)"
LOAD = f"{CONTEXT}; print(cuda.cuModuleLoadData(byref(at), open('module', 'rb').read()))"


def both(ask):
    real, version = ask(), child.call(driver.devices, deadline=120)["driver"]
    with playing(gpu.first(), driver=version):
        return real, ask()


def test_attributes():
    table = facts.table("cards")["attributes"]
    numbers = [str(row[0]) for name, row in table.items() if name not in OF_ONE_CARD]
    in_order = {"CUDA_DEVICE_ORDER": "PCI_BUS_ID"}
    real, played = both(lambda: child.call(attributes, numbers, deadline=120, environment=in_order))
    assert played == real


@pytest.mark.parametrize("jit", [False, True])
def test_the_result_of_loading_each_kind_of_module(jit):
    Path("all.fatbin").write_bytes(b"".join(map(binaries.container, KINDS)))
    real, played = both(lambda: gpu.ask(load_results, "all.fatbin", jit=jit))
    assert dict(zip(KINDS, played, strict=True)) == dict(zip(KINDS, real, strict=True))


def same_output(code, **variables):
    real, played = both(lambda: python(code, **variables))
    assert real.stdout, real.stderr
    assert played.stdout == real.stdout, played.stderr
    return real.stdout


@pytest.mark.parametrize("jit_off", ["0", "1"])
@pytest.mark.parametrize(
    "image",
    {
        "ptx": lambda: binaries.ptx("sm_50"),
        "later-ptx": lambda: binaries.ptx("sm_121"),
        "future-version": lambda: binaries.ptx("sm_50").replace(b"version 8.0", b"version 99.0"),
        "no-ptx": lambda: b"not PTX",
        "cubin": lambda: binaries.payload(str(gpu.first())),
        "other-cubin": lambda: binaries.payload("sm_50"),
    }.items(),
    ids=lambda each: each[0],
)
def test_the_result_of_loading_a_bare_module(image, jit_off):
    Path("module").write_bytes(image[1]())
    same_output(LOAD, CUDA_DISABLE_PTX_JIT=jit_off, CUDA_CACHE_DISABLE="1")


def test_the_newest_ptx_that_the_driver_reads():
    major, minor = numbers(cuda.driver(child.call(driver.devices, deadline=120)["driver"]).ptx)
    for version, result in {f"{major}.{minor}": "0\n", f"{major}.{minor + 1}": "222\n"}.items():
        Path("module").write_bytes(binaries.ptx("sm_50").replace(b"8.0", version.encode()))
        assert same_output(LOAD) == result


def test_the_names_and_texts_of_errors():
    same_output("""
for status in (0, 1, 2, 100, 200, 209, 218, 222, 223, 400, 500, 999):
    for ask in (cuda.cuGetErrorName, cuda.cuGetErrorString):
        print(ask(status, byref(at)), string_at(at))
""")


def test_memory():
    same_output(f"""{CONTEXT}
size, kind, back = c_size_t, c_int(), create_string_buffer(4)
print(cuda.cuMemAlloc_v2(byref(at), size(1 << 42)), cuda.cuMemAlloc_v2(byref(at), size(64)))
print(cuda.cuPointerGetAttribute(byref(kind), 2, at), kind)
print(cuda.cuMemsetD8_v2(at, 7, size(4)), cuda.cuMemcpyHtoD_v2(at, b"ab", size(2)))
print(cuda.cuMemcpyDtoH_v2(back, at, size(4)), back.raw)
print(cuda.cuMemFree_v2(at), cuda.cuMemFree_v2(at))
print(cuda.cuMemHostAlloc(byref(at), size(64), 0))
print(cuda.cuPointerGetAttribute(byref(kind), 2, at), kind)
print(cuda.cuPointerGetAttribute(byref(kind), 2, back))
""")


@pytest.mark.parametrize("value", ["0", "0,-1", "", "-1", "-1,0", "none"])
def test_which_values_hide_the_gpu(value):
    code = "n = c_int(); print(cuda.cuInit(0) or cuda.cuDeviceGetCount(byref(n)) or n.value)"
    same_output(code, CUDA_VISIBLE_DEVICES=value)
