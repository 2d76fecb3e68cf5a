"""The recipe of a source build: what `configure` and Bazel are told, for each era."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tfenv.catalog import cuda, facts, releases
from tfenv.errors import InputError
from tfenv.gpucode.arch import Arch
from tfenv.planning import methods
from tfenv.planning.plan import Stack
from tfenv.planning.request import SOURCE, Request
from tfenv.versions import minor_of, numbers

_PORTABLE_CPU_FLAGS = "-Wno-sign-compare"  # `configure` takes an empty answer for -march=native
_APT = "build-essential ca-certificates curl git patch patchelf unzip xxd xz-utils zip"


@dataclass(frozen=True)
class Recipe:
    image: str | None  # None: the plain base
    hermetic: bool
    apt: list[str]
    bazel: str
    bazelisk: dict[str, str]
    clang: dict[str, Any] | None
    url: str
    ref: str
    patches: dict[str, Path]  # by their place in the context
    capabilities: str
    configure: dict[str, str]
    flags: list[str]
    has_jobs: bool
    target: str


def capabilities(gpus: Sequence[Arch], syntax: str) -> str:
    """The top one is named twice: `compute_XY` alone leaves the MLIR kernels with only PTX."""
    if syntax == "dotted":
        return ",".join(gpu.dotted for gpu in gpus)
    return ",".join([*map(str, gpus), f"compute_{max(gpus).number}"])


def builder_image(request: Request, stack: Stack) -> str | None:
    """None: the plain base will do, or this is no source build."""
    if stack.method != SOURCE:
        return None
    if request.source.builder or releases.fact("hermetic", stack.tensorflow):
        return request.source.builder
    if methods.needs_own_builder(stack.cuda):
        raise InputError(f"{request.name} has no builder image.", methods.builder_needs(stack.cuda))
    return str(facts.table("builders")["images"][stack.cuda])


def recipe(request: Request, stack: Stack) -> Recipe:
    fact, builders = partial(releases.fact, version=stack.tensorflow), facts.table("builders")
    source, gpus = request.source, sorted(request.gpus)
    clang = builders["clang"].get(fact("clang"))
    listed = capabilities(gpus, fact("capability_syntax"))
    stack_variables = _stack_variables(stack, listed)
    has_xla = gpus[0] >= methods.OLDEST_WITH_XLA if source.xla is None else source.xla

    flags = list(fact("bazel_flags"))
    if clang:
        flags.append("--config=cuda_clang")
        flags += ["--config=cuda_nvcc"] * (gpus[-1].number > clang["highest_capability"])
    if not has_xla:
        flags.append("--define=with_xla_support=false")
    if gpus[0] < methods.OLDEST_WITH_XLA:
        # TensorFlow ignores a GPU below 3.5 at run time, whatever was compiled, unless told.
        flags += ["--config=nonccl", f"--copt=-DTF_EXTRA_CUDA_CAPABILITIES={gpus[0].dotted}"]
    chosen = {key: getattr(source, key) for key in ("jobs", "remote_cache", "remote_executor")}
    flags += [f"--{key}={value}" for key, value in chosen.items() if value]
    flags += source.bazel_flags
    # Bazel learnt --repo_env in 0.26; before that, --action_env reached repository rules too.
    option = "repo_env" if numbers(fact("bazel")) >= (0, 27) else "action_env"
    last = {**({} if fact("hermetic") else {"TF_NEED_TENSORRT": "0"}), **stack_variables}
    flags += [f"--{option}={name}={value}" for name, value in last.items()]

    python = minor_of(stack.python)
    compiler = {"GCC_HOST_COMPILER_PATH": "/usr/bin/gcc"}
    if clang:
        compiler = {"CLANG_CUDA_COMPILER_PATH": "/opt/llvm/bin/clang"}
    configure = {
        "PYTHON_BIN_PATH": "/opt/python/bin/python",
        "USE_DEFAULT_PYTHON_LIB_PATH": "1",
        "TF_PYTHON_VERSION": python,
        "HERMETIC_PYTHON_VERSION": python,
        "CC_OPT_FLAGS": source.cpu_flags or _PORTABLE_CPU_FLAGS,
        "TF_SET_ANDROID_WORKSPACE": "0",
        "TF_ENABLE_XLA": str(int(has_xla)),
        "TF_NEED_ROCM": "0",
        "TF_NEED_CUDA": "1",
        "TF_CUDA_CLANG": str(int(bool(clang))),
        **compiler,
        **fact("configure"),
        **stack_variables,
    }
    return Recipe(
        image=builder_image(request, stack),
        hermetic=fact("hermetic"),
        apt=sorted([*_APT.split(), *(clang["apt"] if clang else ())]),
        bazel=fact("bazel"),
        bazelisk=builders["bazelisk"],
        clang=clang,
        url=source.url or builders["repository"],
        ref=source.ref or f"v{stack.tensorflow.replace('rc', '-rc').partition('.post')[0]}",
        patches={f"patches/{n:02}.patch": path for n, path in enumerate(source.patches, 1)},
        capabilities=listed,
        configure=configure,
        flags=flags,
        has_jobs=any(flag.startswith("--jobs") for flag in flags),
        target=fact("wheel_target"),
    )


def _stack_variables(stack: Stack, listed: str) -> dict[str, str]:
    if not releases.fact("hermetic", stack.tensorflow):
        return {
            "TF_CUDA_VERSION": stack.cuda,
            "TF_CUDNN_VERSION": stack.cudnn.split(".")[0],
            "TF_CUDA_COMPUTE_CAPABILITIES": listed,
        }
    offered = releases.fact("hermetic_cudnn", stack.tensorflow)
    return {
        "HERMETIC_CUDA_VERSION": cuda.toolkit(stack.cuda).release,
        # What is compiled against one cuDNN runs with any later one of its major.
        "HERMETIC_CUDNN_VERSION": [v for v in offered if numbers(v) <= numbers(stack.cudnn)][-1],
        "TF_CUDA_COMPUTE_CAPABILITIES": listed,
        "HERMETIC_CUDA_COMPUTE_CAPABILITIES": listed,
    }
