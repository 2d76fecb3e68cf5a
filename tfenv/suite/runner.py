"""The order of the checks, and the command line of the zipapp."""

from __future__ import annotations

import argparse
import json
import platform
import signal
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tfenv.errors import TfenvError
from tfenv.gpucode import inventory
from tfenv.gpucode.arch import Arch
from tfenv.storage import write_atomically
from tfenv.suite import child, driver, gpu_checks, static_checks, toolchain
from tfenv.suite.report import FAILED, NOT_RUN, Check, Report
from tfenv.suite.subject import Expectations, Subject


def run(expected: Expectations, progress: Callable[[str], None] = lambda id: None) -> Report:
    try:
        host = child.call(driver.devices, deadline=expected.deadline)
    except child.ChildError as error:
        host = {"fault": f"asking the driver for its GPUs failed: {error}"}
    named = expected.gpus or [gpu["capability"] for gpu in host.get("gpus", [])]
    subject = Subject(expected, sorted(set(map(Arch.parse, named))))
    subject.no_device = host.get("absent", "")

    checks = []
    for id, check in _checks(subject, host):
        progress(id)
        started = time.monotonic()
        try:
            result = check(subject)
        except (child.ChildError, TfenvError, OSError) as error:
            result = Check(id, FAILED, str(error))
        checks.append(replace(result, seconds=round(time.monotonic() - started, 2)))
    return Report(
        checks,
        gpus=[str(gpu) for gpu in subject.gpus],
        name=expected.name,
        lock=expected.lock,
        target=sys.executable,
        host=platform.node(),
        time=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
    )


def _checks(
    subject: Subject, host: dict[str, Any]
) -> Iterator[tuple[str, Callable[[Subject], Check]]]:
    yield "import", static_checks.check_import
    yield "libraries", static_checks.check_libraries
    yield "toolchain", toolchain.check_toolchain
    yield "sass", static_checks.check_sass
    yield "cpu", static_checks.check_cpu
    yield "device", partial(gpu_checks.check_device, host=host)
    on_gpu: dict[str, Callable[[Subject], Check]] = {
        "placement": gpu_checks.check_placement,
        "jit": gpu_checks.check_jit,
        "speed": gpu_checks.check_speed,
    }
    for id, check in on_gpu.items():
        yield id, partial(_without_gpu, id) if subject.no_device else check
    if subject.expected.smoke:
        yield "smoke", static_checks.check_smoke


def _without_gpu(id: str, subject: Subject) -> Check:
    return Check(id, NOT_RUN, subject.no_device)


def main(expectations: str) -> int:
    parser = argparse.ArgumentParser(description="Check the TensorFlow of this interpreter.")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--report", type=Path, metavar="FILE", help="also save it as JSON")
    parser.add_argument("--require-gpu", action="store_true", help="exit 3 if there is no GPU")
    parser.add_argument("--scan", type=Path, metavar="PATH", help="only list the GPU code there")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that children are ended too

    try:
        if options.scan:
            print(json.dumps([file.to_json() for file in inventory.scan(options.scan)]))
            return 0
    except TfenvError as error:
        print(error, file=sys.stderr)
        return error.exit_code

    expected = Expectations(**json.loads(expectations))
    report = run(expected, lambda id: print(f"checking {id}", file=sys.stderr, flush=True))
    document = json.dumps(report.to_json())
    if options.report:
        write_atomically(options.report, document)
    if options.json:
        print(document)
    else:
        for check in report.checks:
            print(f"{check.id:<10} {check.status:<15} {check.detail}")
            print(*(f"{'':<27}warning: {text}\n" for text in check.warnings), sep="", end="")
        print(f"status: {report.status}")
    return report.exit_code(options.require_gpu)
