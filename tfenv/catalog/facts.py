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
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return yaml.load((DATA / f"{name}.yaml").read_bytes(), loader)


@cache
def measured() -> Any:
    return json.loads(MEASURED.read_bytes())
