"""From the names of GPUs, `auto` among them, to their capabilities."""

from __future__ import annotations

from collections.abc import Sequence

from tfenv.catalog import gpus as gpu_names
from tfenv.catalog import products
from tfenv.config import local_gpus
from tfenv.gpucode.arch import Arch


def parse_gpus(names: Sequence[str]) -> tuple[Arch, ...]:
    found: set[Arch] = set()
    for name in names:
        found.update(local_gpus.detect() if name.lower() == "auto" else [gpu_names.parse(name)])
    return tuple(sorted(found))


def parse_targets(names: Sequence[str]) -> tuple[Arch, ...]:
    """The GPUs to build for. Unlike those to scan for, they must be in x86-64 machines."""
    for name in names:
        is_local = name.lower() == "auto"
        if refusal := local_gpus.arm_refusal() if is_local else gpu_names.arm_refusal(name):
            raise refusal
    return parse_gpus(names)


def capability_name(name: str) -> str:
    """`auto` and an Arm system keep their names, so that only their own environment is refused."""
    if name.lower() == "auto":
        return "auto"
    return name if gpu_names.arm_refusal(name) else str(gpu_names.parse(name))


def name_to_keep(name: str, capability: str) -> str:
    """A card keeps its name, which says how much memory it has."""
    return name if products.meant_by(name) else capability


def gpu_list(gpus: Sequence[Arch], separator: str = ", ") -> str:
    return separator.join(map(str, gpus))
