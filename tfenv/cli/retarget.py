from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tfenv.cli import output
from tfenv.cli.options import AsJson, Gpus
from tfenv.cli.scan import local_file
from tfenv.errors import Exit


def retarget(
    wheel: Annotated[
        str, Argument(metavar="WHEEL", help="A TensorFlow wheel, or tensorflow==VERSION.")
    ],
    folder: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write.")],
    gpu: Gpus = None,
    python: Annotated[
        str | None, Option(metavar="VERSION", help="With name==version; default: the newest.")
    ] = None,
    as_json: AsJson = False,
) -> Exit:
    """Write a wheel with native code for your GPUs, from its own PTX. Needs no Docker."""
    from tfenv.planning import retargeting
    from tfenv.planning.request import parse_version
    from tfenv.planning.selection import parse_gpus
    from tfenv.retarget.distribution import changes, summary
    from tfenv.versions import minor_of

    gpus = parse_gpus(gpu or ["auto"])
    python = parse_version(python) if python else None
    name, _, version = wheel.partition("==")
    if version and not Path(wheel).exists():
        plan = retargeting.preflight(name, version, gpus, python)  # before the download
        python = minor_of(plan.stack.python) if plan else python
    original = local_file(wheel, python)
    with output.progress(original.name.partition("-cp")[0]) as progress:
        result = retargeting.retarget_wheel(original, gpus, folder, progress)

    for warning in result.warnings:
        output.warn(warning)
    notes = [*summary(result.outcome), *result.advice]
    if as_json:
        counts = {**changes(result.outcome), "compiled": result.outcome.compiled}
        output.print_json(
            {"wheel": str(result.wheel), **counts, "notes": notes, "warnings": result.warnings}
        )
    else:
        output.say("\n".join([*notes, f"Wrote {result.wheel}"]))
    return Exit.OK
