"""The GPUs in this machine, from NVML."""

from __future__ import annotations

from dataclasses import dataclass

from tfenv.errors import InputError
from tfenv.gpucode.arch import Arch


@dataclass(frozen=True)
class LocalGpus:
    cards: tuple[tuple[str, Arch], ...] = ()
    driver: str | None = None
    fault: str | None = None  # in NVML's words


def query() -> LocalGpus:
    import pynvml

    try:
        pynvml.nvmlInit()
        handles = map(pynvml.nvmlDeviceGetHandleByIndex, range(pynvml.nvmlDeviceGetCount()))
        cards = tuple(
            (pynvml.nvmlDeviceGetName(each), Arch(*pynvml.nvmlDeviceGetCudaComputeCapability(each)))
            for each in handles
        )
        return LocalGpus(cards, pynvml.nvmlSystemGetDriverVersion())
    except pynvml.NVMLError as error:
        return LocalGpus(fault=str(error))


def detect() -> tuple[Arch, ...]:
    found = query()
    if not found.cards:
        raise InputError(
            f"No NVIDIA GPU was found on this machine ({found.fault or 'the driver lists none'}).",
            'Name the one that you want, as in --gpu sm_86 or --gpu "RTX 3080".',
        )
    return tuple(sorted({arch for _, arch in found.cards}))
