from __future__ import annotations

import shlex
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tfenv.cli import output
from tfenv.cli.options import AsJson, Device, Gpus, Host, ReportDir, RequireGpu
from tfenv.errors import Exit, InputError

if TYPE_CHECKING:
    from tfenv.suite.report import Report
    from tfenv.suite.subject import Expectations


def validate(
    image: Annotated[str | None, Argument(help="Any image with Python and TensorFlow.")] = None,
    python: Annotated[
        str | None, Option(metavar="PATH", help="Validate this interpreter instead of an image.")
    ] = None,
    gpu: Gpus = None,
    device: Device = "all",
    require_gpu: RequireGpu = False,
    name: Annotated[str, Option(metavar="NAME", help="The environment's name in the report.")] = "",
    deadline: Annotated[
        int, Option(metavar="SECONDS", min=1, help="How long one check may take.")
    ] = 600,
    host: Host = None,
    report_dir: ReportDir = None,
    as_json: AsJson = False,
) -> Exit:
    """Run the checks in an image or an interpreter.

    The GPUs to check for are those of --gpu, else the image's own, else the visible ones.
    """
    from tfenv.cli import verdict
    from tfenv.planning.selection import parse_gpus
    from tfenv.suite.subject import Expectations

    gpus = [str(each) for each in parse_gpus(gpu or [])]
    asked = Expectations(name=name, gpus=gpus, deadline=deadline)
    if image and not python:
        report = _in_image(image, asked, device, host)
    elif python and not image:
        report = _in_interpreter(python, asked, device)
    else:
        raise InputError("Name either an image or an interpreter.", "Give IMAGE, or --python PATH.")

    if report_dir:
        from tfenv.images.reports import Results

        Results([report]).write_all(report_dir)
    if as_json:
        output.print_json(report.to_json())
    else:
        target = [image] if image else ["--python", report.target]
        output.say(output.bold(report.target))
        verdict.show(report, shlex.join(["tfenv", "validate", *target]))
    if require_gpu and not report.had_gpu:
        verdict.require_gpu_error(report)
    return report.exit_code(require_gpu)


def _in_interpreter(python: str, expected: Expectations, device: str) -> Report:
    from tfenv.doctor import interpreter

    with output.progress(python) as progress:
        return interpreter.validate(python, expected, progress, device)


def _in_image(reference: str, asked: Expectations, device: str, host: str | None) -> Report:
    from tfenv.catalog.expectations import with_catalogue
    from tfenv.images import labels, records, validation
    from tfenv.images.engine import Engine

    engine = Engine(host)
    with output.progress(reference) as progress:
        image = validation.obtain(engine, reference, progress)
        own = labels.expectations(image.labels)
        name = asked.name or reference.removeprefix("tfenv:")
        expected = replace(own, name=name, gpus=asked.gpus or own.gpus, deadline=asked.deadline)
        devices, no_device = validation.find_devices(engine, image, device)
        report = validation.validate(
            engine, image, with_catalogue(expected), devices, no_device, progress
        )
    report = replace(report, target=reference)
    records.remember_report(report)
    return report
