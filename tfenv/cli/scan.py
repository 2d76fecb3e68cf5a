from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from tfenv.cli import output
from tfenv.cli.options import AsJson, Gpus, Host
from tfenv.errors import Exit, InputError

if TYPE_CHECKING:
    from tfenv.gpucode.arch import Arch
    from tfenv.gpucode.coverage import Coverage
    from tfenv.gpucode.inventory import FileScan

_OVERVIEW = ("sm_50", "sm_61", "sm_70", "sm_75", "sm_86", "sm_90", "sm_120")


def scan(
    targets: Annotated[
        list[str],
        Argument(metavar="TARGET", help="A library, folder, wheel, name==version or image:REF."),
    ],
    gpu: Gpus = None,
    host: Host = None,
    as_json: AsJson = False,
) -> Exit:
    """Show which GPUs some binaries have native code for. Needs no GPU and no CUDA.

    With no --gpu, it gives an overview of the common ones, and only CPU-only code is a failure.
    """
    from tfenv.gpucode import inventory
    from tfenv.planning.selection import parse_gpus

    gpus = list(dict.fromkeys(arch for name in gpu or _OVERVIEW for arch in parse_gpus([name])))
    scans = {target: _scan(target, host) for target in dict.fromkeys(targets)}
    files = [file for found in scans.values() for file in found]
    totals = [inventory.total(scans.values(), each) for each in gpus]
    cpu_only = [target for target, found in scans.items() if not found]

    if as_json:
        coverage = [each.to_json() for each in totals]
        rows = [_file_json(target, file, gpus) for target, found in scans.items() for file in found]
        output.print_json({"coverage": coverage, "files": rows, "cpu_only": cpu_only})
    elif files:
        _show_table(scans, gpus)
        output.say()
        output.table((str(t.gpu), output.coloured(t.verdict), _summary(t, scans)) for t in totals)
    for target in cpu_only:
        (output.note if as_json else output.say)(f"{target} has no GPU code: it is CPU-only.")
    if any(shape.unread for file in files for shape in file.shapes):
        output.warn("Some PTX could not be decoded, so whether it is for one GPU alone is unknown.")
    is_short = gpu and any(each.verdict != "native" for each in totals)
    return Exit.CHECK_FAILED if cpu_only or is_short else Exit.OK


def _scan(target: str, host: str | None) -> list[FileScan]:
    from tfenv.gpucode import inventory

    if not target.startswith("image:"):
        return inventory.scan(local_file(target))
    from tfenv.images import validation
    from tfenv.images.engine import Engine

    engine = Engine(host)
    with output.progress(target) as progress:
        image = validation.obtain(engine, target.removeprefix("image:"), progress)
        progress("scanning")
        return validation.scan(engine, image, progress)


def local_file(target: str, python: str | None = None) -> Path:
    """A path as it is; `name==version` as its wheel, fetched into the cache."""
    if target and Path(target).exists():
        return Path(target)
    name, _, version = target.partition("==")
    if not version:
        raise InputError(
            f"{target} does not exist.", "Give a file, a folder, name==version or image:REF."
        )
    from tfenv.catalog import releases
    from tfenv.index import wheels
    from tfenv.planning.request import matching

    matching(r"[A-Za-z0-9][\w.-]*==\d[\w.+!]*", target, "a package", "tensorflow==2.22.0")
    if name == "tensorflow" and version in (each.minor for each in releases.releases()):
        version = releases.find(version).version
    with output.progress(f"{name}=={version}") as progress:
        progress("fetching the wheel")
        return wheels.fetch(name, version, python)


def _file_json(target: str, file: FileScan, gpus: Sequence[Arch]) -> dict[str, Any]:
    coverage = [file.coverage(gpu).to_json() for gpu in gpus]
    return {"target": target, **file.to_json(), "library": file.vendor, "coverage": coverage}


def _show_table(scans: dict[str, list[FileScan]], gpus: Sequence[Arch]) -> None:
    rows = [[output.bold(title) for title in ("file", "modules", *map(str, gpus))]]
    for target, files in scans.items():
        if len(scans) > 1:
            rows.append([output.bold(target), *[""] * (len(gpus) + 1)])
        for file in files:
            cells = []
            for result in map(file.coverage, gpus):
                count = {"jit": result.jit, "broken": result.unusable}.get(result.verdict)
                text = f"{count:,} {result.verdict}" if count and not file.vendor else None
                cells.append(output.coloured(result.verdict, text))
            name = file.path.rpartition("-packages/")[2]
            rows.append([name, f"{file.shapes.total():>7,}", *cells])
    output.table(rows)


def _summary(total: Coverage, scans: dict[str, list[FileScan]]) -> str:
    """NVIDIA's modules are each for one GPU, so counting them in would mislead."""
    from tfenv.gpucode import inventory

    own = [file for files in scans.values() for file in files if not file.vendor]
    parts = [inventory.total([own], total.gpu).summary] if own else []
    packages = [
        p for files in scans.values() for p in inventory.by_package(files, total.gpu).items()
    ]
    lacking = [vendor for vendor, result in packages if vendor and result.verdict != "native"]
    if lacking:
        parts.append(f"no SASS in {', '.join(lacking)}")
    elif any(vendor for vendor, _ in packages):
        parts.append("NVIDIA's libraries have SASS")
    if not total.collectives and total.verdict != "broken":
        parts.append("no multi-GPU collectives")
    return "; ".join(parts)
