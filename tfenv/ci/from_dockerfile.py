"""The keys of a matrix that take the place of a hand-written Dockerfile."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tfenv.catalog import releases
from tfenv.catalog.companions import is_provider
from tfenv.config.keywords import to_layer
from tfenv.errors import InputError
from tfenv.project import reading, scanning
from tfenv.project.dockerfiles import Dockerfile
from tfenv.project.named_release import is_tied_to_release, unversioned
from tfenv.project.scanning import Role


class CarriedOver(NamedTuple):
    keys: dict[str, Any]
    notes: list[str]  # of what is not


def read(path: Path, folder: Path, can_run: Callable[[str], bool]) -> CarriedOver:
    """`can_run` says whether the matrix's GPUs can run a release."""
    found = Dockerfile.read(path)
    wanted = list(_wanted(found, folder))
    keys: dict[str, Any] = {"env": {}}
    left = [str(each) for each in found.others]
    release = dict(wanted).get("tensorflow")
    if release and not can_run(release):
        wanted = list(_free_to_move(wanted, bool(found.files) or reading.is_project(folder)))
        left.append(f"the versions in {path}, since these GPUs cannot run TensorFlow {release}")
    for key, value in wanted:
        if _has_credential(value) or not _is_valid(key, value):
            left.append(f"{path} sets {next(iter(value)) if key == 'env' else key}")
        elif key == "env":
            keys["env"] |= value
        else:
            keys[key] = value
    notes = [f"Not carried over: {each}." for each in left]
    return CarriedOver({key: value for key, value in keys.items() if value}, notes)


def _wanted(found: Dockerfile, folder: Path) -> Iterator[tuple[str, Any]]:
    """A pin of TensorFlow outranks the version of the base image."""
    lines = [line for line, _ in found.pip.values()]
    versions = {each.subject: each.version for each in found.hints}
    if any(is_provider(line) for path in found.files for line in reading.file(path).packages):
        versions.pop("tensorflow", None)
    for line in filter(is_provider, lines):
        if asked := re.search(r"[<>=!~][^;]*", line):
            versions["tensorflow"] = re.sub(r"^==|\.\*$", "", asked[0].strip())
    yield from versions.items()
    yield "packages", [each for each in lines if not is_provider(each)]
    yield "requirements", [os.path.relpath(each, folder) for each in found.files]
    yield "apt", list(dict.fromkeys(found.apt))
    yield from (("env", {name: value}) for name, value in found.env.items())
    yield from found.service.items()


def _free_to_move(wanted: Iterable[tuple[str, Any]], has_files: bool) -> Iterator[tuple[str, Any]]:
    """A matrix's versions never move, whereas those that stay in the Dockerfile can.

    Its packages count there only if the project has no dependency files.
    """
    for key, value in wanted:
        if key == "packages" and has_files:
            yield key, [unversioned(e) if is_tied_to_release(e) else e for e in value]
        elif key not in ("tensorflow", "python", "packages"):
            yield key, value


def _is_valid(key: str, value: Any) -> bool:
    try:
        to_layer({} if key == "requirements" else {key: value})
        if key == "tensorflow" and value[0].isdigit():
            releases.find(value)
    except InputError:
        return False
    if key == "env":
        return not any("$" in each for each in value.values())  # a matrix takes it literally
    return key != "python" or value in releases.pythons()


def _has_credential(value: Any) -> bool:
    if isinstance(value, dict):
        value = [f'{name}="{text}"' for name, text in value.items()]
    text = value if isinstance(value, str) else " ".join(value)
    is_named = re.search(r"(?i)(token|passw(or)?d|secret)[\"]?[= ][\"]?[^\s\"'$]", text)
    return bool(is_named or scanning.first_in(io.BytesIO(f"{text}\n".encode()), Role.SETTINGS))
