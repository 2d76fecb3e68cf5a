"""Other people's programs, fetched when a test needs them."""

import subprocess
import sys
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from tfenv.catalog import tools
from tfenv.index import conda

HOME = user_cache_path("tfenv-tests")
HADOLINT = Path(sys.executable).with_name("hadolint")


def cuobjdump():
    return tools.program("nvidia-cuda-cuobjdump==13.2.86", "bin/cuobjdump")


@cache
def conda_forge(spec):
    """The prefix of a conda-forge package."""
    prefix = HOME / spec.replace("=", "-")
    if not (prefix / "done").exists():
        conda.install([spec], prefix, HOME / "conda")
        (prefix / "done").touch()
    return prefix


@cache
def debian(suite, verb, *packages):
    """The folder into which `apt-get download`, or `source`, put packages of another suite."""
    folder = HOME / f"{suite}-{packages[0]}"
    if (folder / "done").exists():
        return folder
    for name in ("lists/partial", "cache/archives/partial", "parts"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    listing = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    mirrors = subprocess.check_output(listing, text=True).split()
    mirror = next(each for each in mirrors if each.endswith("/debian/"))
    kind = "deb-src" if verb == "source" else "deb"
    (folder / "sources.list").write_text(f"{kind} [trusted=yes] {mirror} {suite} main\n")
    places = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "parts"}
    places |= {"State::Lists": "lists", "Cache": "cache"}
    apt = ["apt-get", "-qq", *(f"-oDir::{key}={folder / name}" for key, name in places.items())]
    flags = ["--download-only", "--tar-only"] if verb == "source" else []
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, verb, *flags, *packages], cwd=folder, check=True)
    (folder / "done").touch()
    return folder
