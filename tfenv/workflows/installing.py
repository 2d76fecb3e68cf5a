"""`install`: the locked stack in a virtual environment, validated. It needs no Docker."""

from __future__ import annotations

import platform
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from tfenv.catalog import tools
from tfenv.config.keywords import PathLike
from tfenv.config.spec import Spec
from tfenv.errors import Exit, HostError, InputError
from tfenv.images import labels
from tfenv.planning.plan import Stack
from tfenv.planning.request import Request
from tfenv.progress import Progress
from tfenv.project import files
from tfenv.pycode.modules import SUFFIXES
from tfenv.reports.results import Results, claim_folder
from tfenv.suite import packages
from tfenv.suite.report import FAILED, Report
from tfenv.validation import runtime
from tfenv.validation.interpreter import Interpreter
from tfenv.venv.commands import refuse_source_build
from tfenv.venv.folder import Folder
from tfenv.venv.installer import STEPS, Installer
from tfenv.workflows.events import Warned, working_on
from tfenv.workflows.one_environment import select_one
from tfenv.workflows.selection import Selection


@dataclass(frozen=True)
class Installed:
    python: Path
    stack: Stack
    report: Report
    require_gpu: bool

    @property
    def exit_code(self) -> Exit:
        return self.report.exit_code(self.require_gpu)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.report.name,
            "python": str(self.python),
            "report": self.report.to_json(),
        }


def install(
    folder: PathLike,
    *names: str,
    locked: bool = False,
    device: str = "all",
    require_gpu: bool = False,
    report_dir: PathLike | None = None,
    **selection: Any,
) -> Installed:
    """Put the locked stack into a virtual environment, and validate it. It needs no Docker."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise HostError(
            f"The locked packages are for Linux on x86-64, not {platform.system()} on "
            f"{platform.machine()}.",
            "On Windows, run tfenv inside WSL2.",
        )
    venv = Folder.named(Path(folder))
    if report_dir:
        claim_folder(Path(report_dir))
    environments, plan = select_one(Selection.of(names, selection))
    request, settings = plan.request, environments.settings
    tools.shared_cubins(settings.cubin_cache)  # a bad one is refused before the downloads
    refuse_source_build(plan)
    lock = environments.lock(plan, locked)
    for_images = (name for name, key in Spec.declared().items() if key.image_only)
    if unused := ", ".join(name for name in for_images if getattr(request.spec, name)):
        environments.report(Warned(f"A virtual environment has no use for: {unused}."))

    project = str(request.project.resolve()) if request.project else ""
    expected = labels.expectations(labels.for_image(request, lock, base=""))
    expected = replace(expected, name=request.name, project=project, own_code=_own_code(request))
    interpreter = Interpreter(str(venv.python), device)
    with venv.held(), working_on(request.name, environments.report) as progress:
        progress(f"{lock.stack}, by {lock.stack.method}")
        installer = Installer(venv, request, lock, settings, progress)
        validate = partial(runtime.validate, interpreter, expected, settings, progress)
        found = validate() if installer.install() else _if_sound(validate, progress)
        if not found:
            venv.forget(*STEPS)
            installer.install()
        report = found or validate()
    if foreign := ", ".join(_foreign_libraries(report, venv)):
        warning = f"LD_LIBRARY_PATH makes TensorFlow load CUDA from {foreign}, not the locked one."
        environments.report(Warned(f"{warning} Take that out, or unload its module."))
    if report_dir:
        Results([report]).write_all(Path(report_dir))
    return Installed(venv.python, lock.stack, report, require_gpu)


def _own_code(request: Request) -> list[str]:
    """The files that planning read, which are those that an image would hold."""
    spec = request.spec
    found = files.walk(request.project, spec.include, spec.exclude) if request.project else ()
    return [name for name, _ in found if name.endswith(SUFFIXES)]


def _if_sound(validate: Callable[[], Report], progress: Progress) -> Report | None:
    """The report of an environment that was installed earlier; None if it is damaged now."""
    try:
        report = validate()
    except InputError as error:  # even its Python is broken
        damage = error.cause
    else:
        check = report.check(packages.ID)
        if not check or check.status != FAILED:
            return report
        damage = check.detail.splitlines()[0]
    progress(f"{damage}; so the lock is installed again")
    return None


def _foreign_libraries(report: Report, folder: Folder) -> list[str]:
    check = report.check("libraries")
    paths = map(Path, check.data.get("paths", {}).values() if check else ())
    return sorted({str(path.parent) for path in paths if not path.is_relative_to(folder.path)})
