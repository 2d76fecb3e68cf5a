"""Take from an installed TensorFlow what the named GPUs never use. An image build runs this.

The files are changed in place, since a build step that fails leaves nothing behind.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from tfenv.errors import TfenvError
from tfenv.gpucode import elf, fatbin, inventory
from tfenv.gpucode.arch import PTX, Arch, Code
from tfenv.gpucode.binary import Binary
from tfenv.gpucode.modules import find_modules
from tfenv.retarget import symbols
from tfenv.retarget.cubins import best_cubin
from tfenv.retarget.distribution import Distribution


@dataclass
class Savings:
    symbols: int = 0  # bytes
    blanked: int = 0  # the same, of cubins
    cubins: Counter[Code] = field(default_factory=Counter)

    def __str__(self) -> str:
        codes = ", ".join(map(str, sorted(self.cubins))) or "other GPUs"
        return (
            f"cut {self.symbols / 1e6:,.0f} MB of symbol tables, and blanked "
            f"{sum(self.cubins.values()):,} cubins ({self.blanked / 1e6:,.0f} MB) for {codes}"
        )


def slim(distribution: Distribution, gpus: Sequence[Arch]) -> Savings:
    """Strip TensorFlow's libraries and blank their unused cubins. NVIDIA's are never touched."""
    savings, changed = Savings(), []
    for path in (path for each in distribution.packages for path in each.rglob("*.so*")):
        is_own = path.is_file() and not path.is_symlink() and not inventory.vendor_of(path.name)
        if not is_own or not inventory.start_of(path).startswith(elf.MAGIC_64):
            continue
        with path.open("r+b") as stream:
            blank_cubins(stream, path.name, gpus, savings)
            savings.symbols += symbols.strip(stream, path.name)
        changed.append(path)
    distribution.record(changed)
    return savings


def blank_cubins(stream: IO[bytes], name: str, gpus: Sequence[Arch], savings: Savings) -> None:
    """Zero the unused cubins. Code points at each container, so none can move; zeros compress."""
    binary = Binary(stream, name)
    for module in list(find_modules(binary)):
        container = module.container
        if not container or module.shape.nccl:
            continue
        needed = {best_cubin(module.shape.codes, gpu) for gpu in gpus}
        kept = [e for e in container.entries if e.code.kind == PTX or e.code in needed]
        dropped = [e for e in container.entries if e not in kept]
        if kept and dropped:
            smaller = fatbin.without(binary, container, dropped)
            stream.seek(container.offset)
            stream.write(smaller.ljust(container.size, b"\0"))
            savings.blanked += container.size - len(smaller)
            savings.cubins.update(each.code for each in dropped)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site_packages", type=Path)
    parser.add_argument("--gpu", type=Arch.parse, nargs="+", required=True)
    options = parser.parse_args()
    try:
        print(f"tfenv: {slim(Distribution.find(options.site_packages), options.gpu)}")
    except TfenvError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    return 0


if __name__ == "__main__":
    sys.exit(main())
