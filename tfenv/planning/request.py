"""The input to planning: an environment, with what its files and this machine say."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tfenv.catalog import facts
from tfenv.config import local_gpus
from tfenv.config.environment import Environment
from tfenv.config.parsing import is_range
from tfenv.config.spec import Spec
from tfenv.config.targets import parse_targets
from tfenv.config.types import ProjectFolder
from tfenv.gpucode.arch import Arch
from tfenv.project import inference, named_release, reading
from tfenv.project.dependencies import Dependencies
from tfenv.versions import minor_of

DEFAULT_BASE: str = facts.table("builders")["base"]["image"]


@dataclass(frozen=True)
class Request:
    """What tfenv chooses for it is never kept here, but in a `Plan` and a `Lock`."""

    environment: Environment
    declared: Dependencies = field(
        default_factory=Dependencies
    )  # by its project and its `requirements`
    stated_glibc: str | None = None  # TFENV_GLIBC
    held: tuple[str, ...] = ()  # the pins of another environment's lock, if this one adds to it

    @classmethod
    def of(cls, spec: Spec) -> Request:
        """For a Spec that names no file."""
        return cls(Environment("", spec))

    @property
    def name(self) -> str:
        return self.environment.name

    @property
    def spec(self) -> Spec:
        return self.environment.spec

    @cached_property
    def gpus(self) -> tuple[Arch, ...]:
        """It raises if they cannot be built for, or if `auto` finds none."""
        return parse_targets(self.spec.gpu)

    @property
    def is_driver_detected(self) -> bool:
        """With no matrix, this machine's driver goes with its GPUs."""
        is_local = set(self.spec.gpu) == {"auto"} and not self.environment.listed_as
        return is_local and not self.spec.driver

    @cached_property
    def driver(self) -> str | None:
        return local_gpus.query().driver if self.is_driver_detected else self.spec.driver

    @cached_property
    def deps(self) -> Dependencies:
        """Its `packages`, and what its files declare."""
        spec, declared = self.spec, self.declared
        if named := spec.wheel.release.version if spec.wheel else spec.tensorflow:
            allowed = named if is_range(named) else f"=={minor_of(named)}.*"
            declared = named_release.giving_way(declared, allowed)
        return Dependencies(packages=spec.packages) + declared

    @cached_property
    def project(self) -> Path | None:
        return self.spec.project.folder if self.spec.project else None

    @property
    def base(self) -> str:
        return self.spec.base or DEFAULT_BASE


def read_declared(
    project: ProjectFolder | None,
    requirements: Sequence[Path],
    command: Sequence[str],
    include: Sequence[str],
    exclude: Sequence[str],
    packages: Sequence[str] = (),
) -> Dependencies:
    """What the files that a Spec names ask for. The arguments are its keys of the same names."""
    listed = [reading.file(each) for each in requirements]
    if not project:
        return Dependencies.of_all(listed)
    own = reading.project(project.path, project.finds_requirements)
    declared = Dependencies.of_all([own, *listed])
    has_files = requirements or reading.is_project(project.folder)
    code = inference.read_code(
        project.folder, command, include, exclude, declared if has_files else None, packages
    )
    return declared + code
