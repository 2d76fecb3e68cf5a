from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Option

from tfenv.cli import output
from tfenv.cli.options import (
    AsJson,
    AttestDir,
    Candidate,
    Device,
    Host,
    Registry,
    ReportDir,
    RequireGpu,
    Selected,
    Tag,
    selecting,
)
from tfenv.cli.publish import make_publisher
from tfenv.errors import Exit, InputError


@selecting
def build(
    selected: Selected,
    tag: Tag = None,
    network: Annotated[
        str | None,
        Option(metavar="MODE", envvar="TFENV_NETWORK", help="The build's network, such as host."),
    ] = None,
    locked: Annotated[
        bool, Option("--locked", help="Exit with 1 rather than renew a stale or missing lock.")
    ] = False,
    device: Device = "all",
    require_gpu: RequireGpu = False,
    jobs: Annotated[int, Option(metavar="N", min=1, help="How many to build at once.")] = 1,
    fail_fast: Annotated[bool, Option("--fail-fast", help="Stop at the first failure.")] = False,
    rm: Annotated[
        bool, Option("--rm", help="Remove each image, and its cache, once it is done with.")
    ] = False,
    export_wheel: Annotated[
        Path | None, Option(metavar="DIR", help="Save the wheel of a source build.")
    ] = None,
    push: Annotated[bool, Option("--push", help="Publish each image that did not fail.")] = False,
    registry: Registry = None,
    candidate: Candidate = "",
    attest_dir: AttestDir = Path("attestations"),
    host: Host = None,
    report_dir: ReportDir = None,
    as_json: AsJson = False,
) -> Exit:
    """Plan, lock, render, build and validate; then print the `docker run` line."""
    from tfenv.cli.batch import Batch
    from tfenv.images import reports, source
    from tfenv.images.build import Builder
    from tfenv.images.engine import Engine

    plans, failures = selected.plans()
    tags = selected.tags(plans, tag)
    if export_wheel and not any(plan.stack.method == "source" for plan in plans):
        raise InputError(
            "--export-wheel is for source builds, and none is selected.",
            "Add --method source; or for a retargeted wheel, use `tfenv retarget`.",
        )
    for plan in plans:
        with failures.catching(plan.request.name):
            source.builder_image(plan.request, plan.stack)
    plans = [plan for plan in plans if plan.request.name not in failures.errors]

    batch = Batch(selected, failures, tags, locked, require_gpu, fail_fast, rm, quiet=as_json)
    if plans and not (fail_fast and failures.errors):
        publisher = (
            make_publisher(host, registry, attest_dir, candidate, require_gpu) if push else None
        )
        builder = Builder(Engine(host), network, device, export_wheel)
        batch.run(plans, builder, publisher, jobs)

    done = [batch.done[plan.request.name] for plan in plans if plan.request.name in batch.done]
    unbuilt = [reports.unbuilt(name, error) for name, error in failures.errors.items()]
    if report_dir:
        reports.Results([*(each.built.report for each in done), *unbuilt]).write_all(report_dir)
    if as_json:
        images = [each.to_json() for each in done]
        output.print_json(
            {"images": images, "errors": failures.to_json(), "skipped": batch.skipped}
        )
    elif failures.environments > 1:
        batch.show_summary()
    return failures.exit_code(*(each.built.report.exit_code(require_gpu) for each in done))
