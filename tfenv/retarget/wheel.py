"""Unpacking a wheel, and packing one so that the same files always give the same bytes."""

from __future__ import annotations

import shutil
import zipfile
from pathlib import Path

from tfenv.errors import InputError
from tfenv.gpucode import inventory
from tfenv.retarget.distribution import Distribution
from tfenv.storage import replacing


def unpack(wheel: Path, folder: Path) -> None:
    if wheel.suffix != ".whl" or wheel.name.count("-") < 4:
        raise InputError(
            f"{wheel.name} is not named like a wheel.",
            "Give a file such as tensorflow-2.22.0-cp312-cp312-manylinux_2_27_x86_64.whl.",
        )
    with inventory.open_wheel(wheel) as archive:
        try:
            for member in archive.infolist():
                path = Path(archive.extract(member, folder))
                is_executable = member.is_dir() or member.external_attr >> 16 & 0o111
                path.chmod(0o755 if is_executable else 0o644)
        except inventory.WHEEL_FAULTS as error:
            raise inventory.damaged_wheel(wheel, error) from error


def pack(distribution: Distribution, original: Path, folder: Path) -> Path:
    """Write the wheel into `folder`, with the tags of `original`."""
    name, _, *tags = original.name.split("-")
    output = folder / "-".join([name, distribution.version, *tags])
    root = distribution.root
    files = sorted(
        (path for path in root.rglob("*") if path.is_file()),
        key=lambda path: (distribution.info in path.parents, path.name == "RECORD", str(path)),
    )
    with replacing(output) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for path in files:
            status = path.stat()
            member = zipfile.ZipInfo(path.relative_to(root).as_posix())
            member.external_attr = (0o100755 if status.st_mode & 0o100 else 0o100644) << 16
            member.file_size, member.compress_type = status.st_size, zipfile.ZIP_DEFLATED
            # The fastest level: the default takes three times as long, to save a tenth.
            member._compresslevel = 1  # type: ignore[attr-defined]
            with path.open("rb") as source, archive.open(member, "w") as target:
                shutil.copyfileobj(source, target, 1 << 20)
    return output
