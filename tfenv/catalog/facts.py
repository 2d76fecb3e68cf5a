"""The data files, each read once."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Any

import yaml

DATA = Path(__file__).with_name("data")
MEASURED = DATA / "measured.json"


@cache
def table(name: str) -> Any:
    return read_yaml(DATA / f"{name}.yaml")


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def measured() -> Any:
    return json.loads(MEASURED.read_bytes())
