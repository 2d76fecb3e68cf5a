"""Removing what tfenv made, and only that."""

from __future__ import annotations

import shutil
from pathlib import Path

from tfenv.images import records
from tfenv.images.engine import Engine, Image
from tfenv.storage import cache_dir

# BuildKit describes a cached step by its command, and only tfenv's commands name these.
ALL_STEPS = ("/run/host/env.sh", "/run/tools/install_wheels.sh", "from=python /opt/python")
TENSORFLOW_STEPS = ("--requirement /run/tensorflow.txt",)

# The records of builds, locks and reports are small, and images on other engines rely on them.
_BULKY_FOLDERS = ("cubins", "logs", "scratch", "tools", "wheels")


def built_images(engine: Engine) -> list[Image]:
    return [image for image in map(engine.image, sorted(records.built_images())) if image]


def remove_image(engine: Engine, image: Image) -> bool:
    """False if a container or a derived image still uses it; then it keeps its names too."""
    if engine.is_in_use(image.id):
        return False
    return all(map(engine.remove_image, (*image.tags, *image.digests, image.id)))


def folder_size(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*"))


def empty_cache(dry_run: bool = False) -> int:
    """Only tfenv's own folders go: TFENV_CACHE may point at one that holds other things."""
    folders = [
        folder for folder in (cache_dir() / name for name in _BULKY_FOLDERS) if folder.is_dir()
    ]
    size = sum(map(folder_size, folders))
    for folder in () if dry_run else folders:
        shutil.rmtree(folder)
    return size
