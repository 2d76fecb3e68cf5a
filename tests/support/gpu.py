"""Giving modules to a real driver, with no TensorFlow between. The driver is used in a child."""

import ctypes
import hashlib
import itertools
import random
import re
import tempfile
from pathlib import Path

from tests.support.plans import best, host_indexes, host_settings
from tests.support.tools import HOME
from tfenv.catalog import cuda, tools
from tfenv.config import local_gpus
from tfenv.gpucode import inventory
from tfenv.gpucode.arch import PTX
from tfenv.gpucode.binary import Binary
from tfenv.gpucode.modules import find_modules
from tfenv.index import wheels
from tfenv.retarget import slimming
from tfenv.retarget.rewrite import LackingModule, Rewriter, lacking_modules
from tfenv.storage import write_atomically
from tfenv.suite import child

THREADS, SIZE = 256, 1 << 18
# What each buffer holds before a launch. No two share a byte, and all are finite in any type.
BEFORE = [
    bytes(random.Random(low).choices(range(low, low + 4), k=SIZE)) for low in (62, 58, 66, 70)
]


def first():
    return local_gpus.query().cards[0][1]


def modules(path):
    """Each module in a file, with its bytes."""
    with Path(path).open("rb") as stream:
        binary = Binary(stream, str(path))
        found = [module for module in find_modules(binary) if module.container]
        return [(m, binary.read(m.container.offset, m.container.size)) for m in found]


def generated_kernels(version):
    """A file with all of a release's MLIR-generated modules, as they are in its wheel."""
    path = HOME / f"kernels-{version}.fatbin"
    if not path.exists():
        write_atomically(
            path, modules_of(wheels.fetch(host_indexes(), "tensorflow", version), ".rodata")
        )
    return path


def cpp_modules(version, target, change):
    """A file with those of a release's C++ modules that `change` alters, as it leaves them."""
    path = HOME / f"cpp-{version}-{target}-{change.__name__}.fatbin"
    if not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "cpp.fatbin")
            wheel = wheels.fetch(host_indexes(), "tensorflow", version)
            file.write_bytes(modules_of(wheel, ".nv_fatbin"))
            stock = {data for _, data in modules(file)}
            change(file, target, version)
            write_atomically(path, b"".join(data for _, data in modules(file) if data not in stock))
    return path


def retargeted(file, target, version):
    major = cuda.toolkit(best(str(target), tensorflow=version).stack.cuda).major
    settings = host_settings()
    rewriter = Rewriter([target], tools.ptxas(settings, major), tools.nvfatbin(settings))
    rewriter.rewrite(list(lacking_modules([Path(file).parent], [target])), print)


def slimmed(file, target, version):
    retargeted(file, target, version)
    with file.open("r+b") as stream:
        slimming.blank_cubins(stream, file.name, [target], slimming.Savings())


def modules_of(wheel, section):
    """Those of TensorFlow's own in that section: nvcc and clang put theirs in .nv_fatbin."""
    with inventory.open_wheel(Path(wheel)) as archive, tempfile.TemporaryDirectory() as folder:
        archive.extractall(folder, [name for name in archive.namelist() if ".so" in name])
        found = (each for file in inventory.binaries_in(Path(folder)) for each in modules(file))
        return b"".join(data for m, data in found if m.section == section and not m.shape.nccl)


def ask(function, *paths, jit):
    """`loaded` or `results`, in a new process with an empty cache."""
    environment = {
        "CUDA_DEVICE_ORDER": "PCI_BUS_ID",  # as NVML counts
        "CUDA_DISABLE_PTX_JIT": str(int(not jit)),
        "CUDA_MODULE_LOADING": "EAGER",
    }
    arguments = (str(Path(path).absolute()) for path in paths)
    return child.call(function, *arguments, deadline=1800, environment=environment)


def loaded(path):
    driver = Driver()
    return [driver.load(data) is not None for _, data in modules(path)]


def results(path, stock):
    """For each generated kernel in `path`: its name, and digests of the buffers that it changed.

    `stock` has the same modules with their PTX, which says how each kernel is called.
    """
    driver, rows = Driver(), []
    for (_, data), (original, _) in zip(modules(path), modules(stock), strict=True):
        payloads = LackingModule(Path(stock), original.container).payloads()
        ptx = next(text for code, text in payloads.items() if code.kind == PTX)
        name, parameters = re.search(rb"\.entry (\w+)\((.*?)\)", ptx, re.DOTALL).groups()
        widths = re.findall(rb"\.param \.\w(\d\d)", parameters)
        buffers = driver.launch(driver.load(data), name, widths)
        rows.append([name.decode(), [digest(each) for each in buffers if each not in BEFORE]])
    return rows


def digest(data):
    return hashlib.sha256(data).hexdigest()


class Driver:
    def __init__(self):
        self._cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
        self._call("cuInit", 0)
        self._call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self._call("cuCtxSetCurrent", context)
        self._buffers = [ctypes.c_uint64() for _ in BEFORE]
        for buffer in self._buffers:
            self._call("cuMemAlloc_v2", ctypes.byref(buffer), ctypes.c_size_t(SIZE))

    def load(self, data):
        status, module = self.try_to_load(data)
        return None if status else module

    def try_to_load(self, data):
        module = ctypes.c_void_p()
        return self._cuda.cuModuleLoadData(ctypes.byref(module), data), module

    def launch(self, module, name, widths):
        """Run one block of a kernel, and read the buffers back."""
        function, size = ctypes.c_void_p(), ctypes.c_size_t(SIZE)
        self._call("cuModuleGetFunction", ctypes.byref(function), module, name)
        values = list(self._arguments(widths))
        pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        for buffer, content in zip(self._buffers, BEFORE, strict=True):
            self._call("cuMemcpyHtoD_v2", buffer, content, size)
        self._call("cuLaunchKernel", function, 1, 1, 1, THREADS, 1, 1, 0, None, pointers, None)
        for buffer in self._buffers:
            copy = ctypes.create_string_buffer(SIZE)
            self._call("cuMemcpyDtoH_v2", copy, buffer, size)
            yield copy.raw

    def _arguments(self, widths):
        """Loop bounds; then for each tensor two pointers, an offset, its sizes and its strides."""
        runs = [(width, len(list(run))) for width, run in itertools.groupby(widths)]
        bounds = runs.pop(0)[1] if runs[0][0] == b"32" else 0
        ranks = [count // 2 for _, count in runs[1::2]]
        side = THREADS if max(ranks) == 1 else 3
        yield from map(ctypes.c_uint32, [side] * bounds)
        for buffer, rank in zip(self._buffers[: len(ranks)], ranks, strict=True):
            strides = [side**power for power in reversed(range(rank))]
            yield from (buffer, buffer, *map(ctypes.c_uint32, [0, *[side] * rank, *strides]))

    def _call(self, name, *arguments):
        status = getattr(self._cuda, name)(*arguments)
        assert not status, f"{name} gave error {status}"
