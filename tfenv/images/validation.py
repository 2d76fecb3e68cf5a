"""Running the suite in an image, with a GPU if the engine can give one."""

from __future__ import annotations

import json
import tempfile
from dataclasses import replace

from tfenv.errors import DamagedFileError, HostError, InputError
from tfenv.gpucode import inventory
from tfenv.gpucode.inventory import FileScan
from tfenv.images.buildlog import Progress
from tfenv.images.engine import Engine
from tfenv.images.objects import Devices, Finished, Image, StartError, TransferError
from tfenv.suite.archive import zipapp
from tfenv.suite.report import FAILED, GPU_CHECKS, NOT_RUN, Check, Report
from tfenv.suite.subject import Expectations

NO_DEVICE = "none"

_SUITE = "/.tfenv-suite.pyz"
_LAUNCH = """\
for python in python python3; do
  command -v $python >/dev/null && "$python" -c 'import sys; sys.exit(sys.version_info < (3, 7))' \\
    && exec $python "$@"
done
echo "the image has no Python 3.7 or later on its PATH" >&2; exit 127"""


def obtain(engine: Engine, reference: str, progress: Progress) -> Image:
    """The image, pulled if the engine lacks it."""
    image = engine.image(reference)
    if not image:
        progress(f"pulling {reference}")
        try:
            engine.pull(reference, progress)
        except TransferError as error:
            is_absent = any(word in str(error) for word in ("not found", "unknown", "denied"))
            raise (InputError if is_absent or "/" not in reference else HostError)(
                f"The engine has no image {reference}, and cannot pull it: {error}",
                "Check the name with `docker images`; a private registry needs `docker login`.",
            ) from error
        image = engine.image(reference)
    if not image:
        raise HostError(f"{reference} vanished after it was pulled.", "Run the command again.")
    return image


def find_devices(engine: Engine, image: Image, device: str) -> tuple[Devices | None, str]:
    """The way in which this engine gives a container GPUs; or None, and why there is none."""
    if device == NO_DEVICE:
        return None, "left out with --device none"
    refusals = []
    for cdi in (False, True):
        devices = Devices(tuple(device.split(",")), cdi)
        try:
            engine.run(image.id, ["sh", "-c", ":"], {}, 120, devices=devices)
        except StartError as error:
            refusals.append(str(error))
        else:
            return devices, ""
    return None, f"the engine gives containers no GPU: {refusals[0]}"


def validate(
    engine: Engine,
    image: Image,
    expected: Expectations,
    devices: Devices | None,
    no_device: str,
    progress: Progress,
) -> Report:
    finished = _run_suite(engine, image, expected, ["--json"], progress, devices)
    try:
        report = Report.from_json(json.loads(finished.stdout.splitlines()[-1]))
    except (ValueError, IndexError):
        detail = f"the suite gave no report: {finished.stderr.strip()[-800:]}"
        report = Report([Check("import", FAILED, detail)], expected.gpus, expected.name)
    checks = [
        replace(check, detail=no_device)
        if no_device and check.id in GPU_CHECKS and check.status == NOT_RUN
        else check
        for check in report.checks
    ]
    return replace(report, checks=checks, image_id=image.id, host=engine.info["Name"])


def scan(engine: Engine, image: Image, progress: Progress) -> list[FileScan]:
    """The GPU code in an image: scanned from inside, or from a copy if it has no Python."""
    finished = _run_suite(engine, image, Expectations(), ["--scan", "/"], progress)
    if finished.status == 0:
        return [FileScan.from_json(file) for file in json.loads(finished.stdout)]
    if finished.status == DamagedFileError.exit_code:
        raise DamagedFileError(finished.stderr.strip())
    with tempfile.TemporaryFile() as copy:
        engine.copy_out(image.id, "/", copy)
        copy.seek(0)
        return list(inventory.scan_tar(copy))


def _run_suite(
    engine: Engine,
    image: Image,
    expected: Expectations,
    arguments: list[str],
    progress: Progress,
    devices: Devices | None = None,
) -> Finished:
    command = ["sh", "-c", _LAUNCH, "sh", _SUITE, *arguments]
    deadline = 12 * expected.deadline  # each check has its own; this one is for the suite itself
    try:
        return engine.run(
            image.id, command, {_SUITE: zipapp(expected)}, deadline, progress, devices
        )
    except StartError as error:
        return Finished(127, "", f"the container did not start: {error}")
