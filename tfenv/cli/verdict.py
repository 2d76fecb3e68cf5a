"""Printing a report: what was shown, what was not, and what to do next."""

from __future__ import annotations

from tfenv.cli import output
from tfenv.suite.report import FAILED, GPU_CHECKS, NOT_RUN, PASSED, Report


def show(report: Report, command: str) -> None:
    """`command` validates the same thing again."""
    rows, previous = [], None
    for check in report.checks:
        is_repeat = check.status == NOT_RUN and check.detail == previous
        rows.append((check.id, output.coloured(check.status), "" if is_repeat else check.detail))
        rows += [("", output.coloured("warning"), text) for text in check.warnings]
        previous = check.detail
    output.table(rows, "  ")
    output.say(f"\nStatus: {output.coloured(report.status)}")
    for label, status in (("Failed", FAILED), ("Shown", PASSED), ("Not shown", NOT_RUN)):
        if report.ids(status):
            output.say(f"{label}: {', '.join(report.ids(status))}")
    if report.status == FAILED:
        explain("\n".join(c.detail for c in report.checks if c.status == FAILED), report)
    elif set(report.ids(NOT_RUN)) & set(GPU_CHECKS) and not report.had_gpu:
        output.say(f"To finish the job, on a host with the GPU: {command} --require-gpu")


def explain(failure: str, report: Report | None = None) -> None:
    """Pass a failure through the signatures that `doctor` uses."""
    from tfenv.doctor import diagnosis, environment

    findings = environment.from_report(report) if report else diagnosis.from_text(failure)
    for finding in findings:
        if finding.severity != "noise" and finding.id != "check-failed":
            output.note(f"hint ({finding.id}): {finding.summary} {finding.fix}")


def require_gpu_error(report: Report) -> None:
    device = report.check("device")
    why = device.detail if device else "the suite did not get that far"
    output.note(f"{output.coloured('error')}: --require-gpu is given, but {why}")
    if "engine" in why:
        output.note("The host needs the NVIDIA driver and the NVIDIA Container Toolkit.")
