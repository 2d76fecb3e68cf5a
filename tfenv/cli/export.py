from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from tfenv.cli import output
from tfenv.cli.options import AsJson, Registry, Selected, selecting
from tfenv.errors import Exit, InputError


@selecting
def export(
    selected: Selected,
    format: Annotated[
        Literal["apptainer", "sbatch", "kubernetes", "suite"], Option(help="What to write.")
    ] = "suite",
    folder: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="Where to write.")
    ] = Path(),
    registry: Registry = None,
    image: Annotated[
        str | None, Option(metavar="REF", help="The published image, if not REPO:NAME.")
    ] = None,
    as_json: AsJson = False,
) -> Exit:
    """Write one file that validates an environment on a cluster, with no tfenv there."""
    from tfenv.images import exports
    from tfenv.images.publish import parse_repository
    from tfenv.planning.request import parse_image
    from tfenv.storage import write_atomically

    plans, failures = selected.plans()
    if image and len(plans) > 1:
        raise InputError("--image names one image, and several are selected.", "Use --registry.")
    if format == "kubernetes" and not (image or registry):
        raise InputError("A cluster must pull the image.", "Add --registry REPO or --image REF.")
    rows = []
    for plan in plans:
        name = plan.request.name
        published = f"{parse_repository(registry)}:{name}" if registry else None
        reference = parse_image(image) if image else published
        with failures.catching(name):
            path = folder / f"{name}.{exports.FILE_SUFFIXES[format]}"
            content = exports.export(format, plan.request, selected.lock(plan), reference)
            write_atomically(path, content, 0o777 if format in ("suite", "sbatch") else 0o666)
            rows.append({"name": name, "path": str(path)})
            if not as_json:
                use = (
                    f"run it with `python {path}`"
                    if format == "suite"
                    else "its head says how to use it"
                )
                output.say(f"{name}: wrote {path}; {use}")
    if as_json:
        output.print_json({"files": rows, "errors": failures.to_json()})
    return failures.exit_code()
