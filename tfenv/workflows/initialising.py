"""`init`: a project's matrix and, if asked for, the files of its GitHub workflow."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tfenv.ci import from_dockerfile, pipelines, self_wheel
from tfenv.config import local_gpus, matrix
from tfenv.config.keywords import PathLike, Texts, texts
from tfenv.config.parsing import matching
from tfenv.config.spec import Spec
from tfenv.config.targets import name_to_keep, parse_targets
from tfenv.errors import InputError, TfenvError
from tfenv.images.publish import parse_repository
from tfenv.planning.candidates import Candidates
from tfenv.planning.request import Request
from tfenv.project import dockerfiles, ignoring, recognising
from tfenv.settings import HostSettings
from tfenv.storage import keep_a_copy, replacing

_MATRIX, _SCHEMA, _WORKFLOW = "tfenv.yaml", "tfenv.schema.json", ".github/workflows/tfenv.yml"
_COMMON_GPU = "sm_86"


@dataclass(frozen=True)
class Project:
    files: Sequence[Path]
    notes: Sequence[str]  # what is left to do
    gpus: Sequence[str]  # empty if the matrix was there, and is kept
    has_workflow: bool

    def to_json(self) -> dict[str, Any]:
        return {"files": list(map(str, self.files))}


def init(
    folder: PathLike = ".",
    *,
    gpu: Texts = None,
    ci: bool = False,
    install: str | None = None,
    registry: str | None = None,
    force: bool = False,
) -> Project:
    """Write tfenv.yaml; with `ci`, also a GitHub workflow that builds and publishes, and a schema.

    `install` and `registry` imply `ci`. With no `gpu`, `ci` keeps a matrix that is there.
    """
    folder, ci = Path(folder), ci or bool(install or registry)
    files: dict[Path, bytes] = {}
    gpus: list[str] = []
    notes: list[str] = []
    if ci and not gpu and (folder / _MATRIX).is_file():
        is_project = any(spec.project for spec in matrix.load(folder / _MATRIX).values())
    else:
        gpus, is_project = _gpus(texts(gpu), notes), recognising.may_be_project(folder)
        keys = _from_dockerfile(folder, gpus, notes)
        files[folder / _MATRIX] = pipelines.matrix_file(gpus, is_project, keys, ci).encode()
        if (other := folder / "envs/matrix.yaml").exists():
            notes.insert(0, f"{_MATRIX} now hides {other}: name that one with --matrix to use it.")
    if ci:
        if gpus or (force and (folder / _SCHEMA).exists()):  # a matrix that is kept may name none
            files[folder / _SCHEMA] = pipelines.schema_file().encode()
        files |= _workflow_files(folder, install, registry, is_project, notes)

    _write(files, force, notes)
    with suppress(InputError):  # the files are written, whatever state the repository is in
        rule = ignoring.git_rule(folder)
        ignored = (p for p in files if ci and rule.ignores(p.relative_to(folder).as_posix()))
        notes += [f"git ignores {path}, which CI needs: `git add --force` it." for path in ignored]
    return Project(list(files), notes, gpus, ci)


def _gpus(named: list[str], notes: list[str]) -> list[str]:
    if not named and not local_gpus.query().identified:
        notes.append(f"This machine has no NVIDIA GPU. Put yours under `gpu` in {_MATRIX}.")
        return [_COMMON_GPU]
    found = (name_to_keep(e, str(gpu)) for e in named or ["auto"] for gpu in parse_targets([e]))
    return list(dict.fromkeys(found))


def _from_dockerfile(folder: Path, gpus: Sequence[str], notes: list[str]) -> dict[str, Any]:
    if not (dockerfile := dockerfiles.best_in(folder)):
        return {}
    keys, left_out = from_dockerfile.read(dockerfile, folder, partial(_can_run, gpus))
    notes += left_out
    return keys


def _can_run(gpus: Sequence[str], release: str) -> bool:
    with suppress(TfenvError, ValueError):
        spec = Spec.model_validate({"gpu": gpus, "tensorflow": release})
        return bool(Candidates.of(Request.of(spec)).find())
    return False


def _workflow_files(
    folder: Path, install: str | None, registry: str | None, is_project: bool, notes: list[str]
) -> dict[Path, bytes]:
    spec, registry = install or pipelines.install_spec(), registry or HostSettings.read().registry
    if spec:
        matching(r"[\w./:@+=#&~ \[\]-]+", spec, "something that pip installs", "git+https://...")
    repository = parse_repository(registry) if registry else None
    files = {folder / _WORKFLOW: pipelines.github_workflow(spec, repository, is_project).encode()}
    if not spec:
        files[folder / self_wheel.PATH] = self_wheel.pack()
        notes.append(f"CI installs tfenv from {self_wheel.PATH}. --install names another source.")
    if not repository:
        notes.append("Set the repository variable TFENV_REGISTRY to where images go.")
    notes.append(
        "The workflow releases an image once you set the repository variable "
        "TFENV_GPU_RUNNERS, or TFENV_RELEASE_INCOMPLETE if you have no such runners."
    )
    return files


def _write(files: dict[Path, bytes], force: bool, notes: list[str]) -> None:
    taken = [str(path) for path in files if os.path.lexists(path)]
    if taken and not force:
        fix = "To replace, add --force, which keeps a copy of a matrix or a workflow."
        raise InputError(f"Already there: {', '.join(taken)}.", fix)
    for path, content in files.items():
        with replacing(path) as scratch:
            scratch.write_bytes(content)
            if path.is_file() and path.read_bytes() != content and path.suffix in (".yaml", ".yml"):
                notes.append(f"What was in {path} is kept as {keep_a_copy(path)}.")
