from __future__ import annotations

import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tfenv.cli import output
from tfenv.cli.options import AsJson
from tfenv.errors import Exit, HostError, InputError

if TYPE_CHECKING:
    from tfenv.doctor.findings import Finding
    from tfenv.doctor.machine import EngineState


def doctor(
    log: Annotated[
        str | None, Argument(help="A log, or - for stdin. With none, this machine is examined.")
    ] = None,
    python: Annotated[
        str | None, Option(metavar="PATH", help="The interpreter to examine. Default: python.")
    ] = None,
    as_json: AsJson = False,
) -> Exit:
    """Say why TensorFlow is slow or not on the GPU, and give the command that fixes it."""
    if log and python:
        raise InputError("--python is for examining this machine, not a log.", "Give one of them.")
    findings, facts = _from_log(log) if log else _from_machine(python)
    if as_json:
        output.print_json({"findings": [asdict(each) for each in findings], "facts": facts})
    else:
        _show(findings, facts)
    return Exit.CHECK_FAILED if any(each.severity == "fault" for each in findings) else Exit.OK


def _from_log(log: str) -> tuple[list[Finding], dict[str, Any]]:
    from tfenv.doctor.diagnosis import diagnose

    with sys.stdin.buffer if log == "-" else Path(log).open("rb") as stream:
        findings, facts = diagnose(stream)
    return findings, facts.to_json()


def _from_machine(python: str | None) -> tuple[list[Finding], dict[str, Any]]:
    from tfenv.doctor import environment, machine

    python = python or shutil.which("python") or shutil.which("python3") or sys.executable
    this = machine.Machine.inspect(_engine_state())
    with output.progress(python) as progress:
        findings, report = machine.diagnose(this, python, progress)
    imported = report.check("import") if report else None
    return findings, {
        "gpus": [f"{name} ({arch})" for name, arch in this.gpus.cards],
        "driver": this.gpus.driver,
        "python": python,
        "tensorflow": environment.tensorflow_of(report) if report else None,
        "provided_by": imported.data.get("providers") if imported else None,
        "checks": [f"{check.id} {check.status}" for check in report.checks] if report else [],
    }


def _engine_state() -> EngineState:
    from tfenv.doctor.machine import EngineState
    from tfenv.images.engine import Engine

    try:
        engine = Engine()
        return EngineState(None, engine.is_local, engine.info.get("DockerRootDir"))
    except HostError as error:
        return EngineState(error.cause)


def _show(findings: list[Finding], facts: dict[str, Any]) -> None:
    output.table(
        (name.replace("_", " "), ", ".join(value) if isinstance(value, list) else str(value))
        for name, value in facts.items()
        if value
    )
    for each in findings:
        label = (
            "harmless"
            if each.severity == "noise" and each.fix.startswith("None")
            else each.severity
        )
        scope = f", in the {each.scope}" if each.scope and each.severity != "noise" else ""
        label = output.coloured(each.severity, label.replace("noise", "note"))
        output.say(f"\n{label}{scope}: {output.bold(each.id)}")
        rows = [("what", each.summary), ("evidence", "\n".join(each.evidence)), ("fix", each.fix)]
        output.table((row for row in rows if row[1]), "  ")
    if not findings:
        output.say("\nNo fault was found.")
