"""An installation, put into a virtual environment in steps that an interrupt cannot spoil."""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from tfenv import process
from tfenv.catalog import facts, tools
from tfenv.catalog.companions import name_of
from tfenv.config.method import RETARGET
from tfenv.errors import BuildError, InputError
from tfenv.index import uv
from tfenv.index.pins import Pin, failure
from tfenv.locking import build_tools, lists, sources
from tfenv.locking.installation import Installation
from tfenv.locking.lock import Lock, PinSet
from tfenv.planning.request import Request
from tfenv.progress import Progress, Stage
from tfenv.project.files import PACKAGE_FILES
from tfenv.retarget.distribution import Distribution
from tfenv.retarget.rewrite import Rewriter
from tfenv.settings import HostSettings
from tfenv.storage import shipped, write_atomically
from tfenv.suite.installed import VENV_MANIFEST
from tfenv.venv import glibc, pythons
from tfenv.venv.folder import Folder
from tfenv.venv.layout import Layout
from tfenv.venv.snapshot import undone_if_interrupted
from tfenv.versions import minor_of, numbers

STEPS = ("python", "cuda", "programs", "nvcc", "stack", "packages")


@dataclass(frozen=True)
class Installer:
    folder: Folder
    request: Request
    lock: Lock
    settings: HostSettings
    progress: Progress

    @cached_property
    def installation(self) -> Installation:
        return Installation.of(self.request, self.lock)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.folder, self.installation)

    def install(self) -> bool:
        """Do the steps that are not done yet. True if TensorFlow had to be installed."""
        self._refuse_another_python()
        glibc.refuse_newer(self.lock)
        with undone_if_interrupted(self.folder):
            return self._do_steps()

    def _do_steps(self) -> bool:
        folder, installation, pip = self.folder, self.installation, self.installation.pip
        manifest = folder.path / VENV_MANIFEST
        manifest.unlink(missing_ok=True)  # until the end, nothing vouches for the folder
        folder.scratch.mkdir()
        if not folder.python.exists():
            folder.forget("python")
        folder.step("python", self.layout.site, self._make)
        for layer in sorted(installation.conda.keys() - {"python"}):
            inputs = installation.conda[layer], installation.trim
            folder.step(layer, inputs, partial(self._from_conda, layer))
        self._remove_what_the_lock_lost()

        stack = [*pip.get("cuda", ()), *pip["tensorflow"]]
        targets = self.request.gpus if installation.stack.method == RETARGET else ()
        is_new = folder.step("stack", (stack, targets), partial(self._stack, stack))
        files = (each / name for each in self.request.deps.folders for name in PACKAGE_FILES)
        own = [(path, path.read_bytes()) for path in files if path.is_file()]
        packages = pip.get("packages"), pip.get("built"), own, self.lock.build_tools
        folder.step("packages", packages, self._packages)

        self.layout.link(self.request.spec.env)
        self._link_compilers()
        write_atomically(manifest, self._manifest())
        return is_new

    def _begin(self, step: str, text: str) -> None:
        pip = self.installation.pip
        steps = ["python", *sorted(self.installation.conda.keys() - {"python"}), "stack"]
        if self.installation.stack.method == RETARGET:
            steps.append("retarget")
        if pip.get("packages"):
            steps.append("packages")
        steps += (f"build {pin.name}" for pin in pip.get("built", ()))
        steps += (f"build {folder.name}" for folder in self.request.deps.folders)
        self.progress(Stage(text, steps.index(step), len(steps)))

    def _refuse_another_python(self) -> None:
        """Refuse a folder made for another Python: the packages added to it would be lost."""
        for site in self.folder.path.glob("lib/python3*/site-packages"):
            if site != self.layout.site:
                raise InputError(
                    f"{self.folder.path} is for {site.parent.name}, and the lock has Python "
                    f"{self.lock.stack.python}.",
                    "Remove that folder, or name another.",
                )

    def _make(self) -> None:
        """Make the environment, on the lock's Python if none is here or headers are needed."""
        fetched = self.layout.prefix("python")
        needs_own = "built" in self.installation.pip or fetched.exists()
        python = None if needs_own else pythons.find(minor_of(self.lock.stack.python))
        if not python:
            self._from_conda("python")
            pythons.mend_spaces(fetched)
            python = fetched / "bin/python"
        self._begin("python", f"making a virtual environment on {python}")
        flags = ["--allow-existing", "--no-project", f"--python={python}"]
        self._uv("make the environment", "venv", *flags, str(self.folder.path))
        pip = next(pin for pin in self.lock.conda["python"] if pin.name == "pip")
        self._pip("install pip", "install", "--reinstall", f"pip=={pip.version}")
        self.folder.forget("stack", "packages")  # their scripts name the interpreter

    def _from_conda(self, layer: str) -> None:
        self._begin(layer, f"installing {layer} from conda-forge")
        prefix, wanted = self.layout.prefix(layer), self.folder.scratch / "conda.txt"
        shutil.rmtree(prefix, ignore_errors=True)
        wanted.write_bytes(lists.for_conda(self.lock.conda[layer]))
        script = shipped("templates") / "docker/scripts/install_conda.py"
        done = process.run([sys.executable, script, wanted, prefix], self._variables)
        _check(done, f"install {layer}")
        for pattern in self._unused() if layer == "cuda" else ():
            for path in self.layout.matching(pattern):
                path.unlink()

    def _link_compilers(self) -> None:
        if "nvcc" in self.installation.conda:
            script = shipped("templates") / "docker/scripts/link_compilers.sh"
            places = (self.layout.prefix("nvcc"), self.layout.site, self.folder.path / "bin")
            _check(process.run(["sh", script, *places], self._variables), "link nvcc")

    def _unused(self) -> Sequence[str]:
        """The conda files to trim. A wheel's files are links into uv's cache, and cost nothing."""
        is_trimmed = self.installation.trim and "cuda" in self.installation.conda
        return self.installation.cuda.unused if is_trimmed else ()

    def _remove_what_the_lock_lost(self) -> None:
        """Uninstall what is no longer locked. What stays may share files, so is reinstalled."""
        listing, names = self.folder.own / "packages.txt", set(self.installation.versions)
        if lost := set(listing.read_text().split() if listing.exists() else ()) - names - {"pip"}:
            self.folder.forget("stack", "packages")
            self._pip("remove packages", "uninstall", "--", *sorted(lost))
        write_atomically(listing, "\n".join(sorted(names)))

    def _stack(self, pins: Sequence[Pin]) -> None:
        self._begin("stack", "installing TensorFlow and CUDA")
        self.layout.unlink()
        self._install(pins)
        if self.installation.stack.method == RETARGET:
            self._begin("retarget", f"compiling for {', '.join(self.lock.stack.gpus)}")
            ptxas = tools.ptxas(self.settings, numbers(self.lock.stack.cuda)[0])
            rewriter = Rewriter(self.request.gpus, ptxas, tools.nvfatbin(self.settings))
            Distribution.find(self.layout.site).retarget(rewriter, self.progress)

    def _packages(self) -> None:
        if pins := self.installation.pip.get("packages"):
            self._begin("packages", "installing your packages")
            self._install(pins)
        locked = self.lock.build_tools
        for pin in self.installation.pip.get("built", ()):
            self._build(pin.name, pin.version, self._listed([pin]), locked.get(pin.name))
        for each in self.request.deps.folders:
            self._build(each.name, "0", [f"--editable={each}"], locked.get(build_tools.PROJECT))

    def _install(self, pins: Sequence[Pin]) -> None:
        """Only what is there is reinstalled, since for that uv passes over its cache."""
        there = {name_of(each.name.partition("-")[0]) for each in self.layout.site.glob("*-info")}
        again = (f"--reinstall-package={pin.name}" for pin in pins if pin.name in there)
        arguments = ["install", *again, "--no-deps", *self._listed(pins)]
        with glibc.blamed_if_old():
            self._pip("install the lock", *arguments)

    def _build(self, name: str, version: str, what: Sequence[str], locked: PinSet | None) -> None:
        """As in an image, an old setup.py gets a second try among the installed packages."""
        self._begin(f"build {name}", f"building {name}")
        table, scratch = facts.table("packages")["building"], self.folder.scratch
        variables = dict.fromkeys(table["version"], version)
        pins = lists.for_pip(locked.pins if locked else (), {}).decode()
        (scratch / "limits.txt").write_text(f"{table['setuptools']}\n{pins}")
        install = partial(self._pip, f"build {name}", "install", "--reinstall", "--no-deps", *what)
        try:
            install("--no-sources", "--build-constraints=limits.txt", **variables)
        except InputError:
            lacking = [e for e in table["undeclared"] if not self.installation.has(e.lower())]
            lent = [f"--target={scratch / 'lent'}", table["setuptools"], "wheel", *lacking]
            self._pip(f"build {name}", "install", *lent)
            try:
                install("--no-build-isolation", PYTHONPATH=str(scratch / "lent"), **variables)
            except InputError as error:
                fix = "It has no wheel. It may need a compiler and its headers, or another version."
                raise BuildError(error.cause, fix) from None

    def _listed(self, pins: Sequence[Pin]) -> list[str]:
        """The arguments that name these packages, each with its hashes."""
        scratch = Path(tempfile.mkdtemp(dir=self.folder.scratch))
        files = {
            pin.name: sources.fetch(self.settings.indexes, pin, self.request).as_uri()
            for pin in pins
            if pin.url
        }
        if wheel := self.installation.wheel:  # uv goes by its file name
            (scratch / wheel.file_name).symlink_to(wheel.path.resolve())
            files[wheel.name] = (scratch / wheel.file_name).as_uri()
        (scratch / "pins.txt").write_bytes(lists.for_pip(pins, files))
        flags = [] if any(pin.commit for pin in pins) else ["--require-hashes"]
        return [f"--requirement={scratch.name}/pins.txt", *flags]

    def _manifest(self) -> bytes:
        layers = (each for each in self.installation.conda if each != "python")
        prefixes = {layer: str(self.layout.prefix(layer)) for layer in layers}
        left_out = [path.format(conda=f"*/{self.folder.own.name}/cuda") for path in self._unused()]
        left_out += [f"*/bin/{name}" for name in self.installation.dead_scripts]
        return lists.manifest(self.installation, self.lock, prefixes, left_out)

    def _pip(self, what: str, verb: str, *arguments: str, **variables: str) -> None:
        self._uv(what, "pip", verb, f"--python={self.folder.python}", *arguments, **variables)

    def _uv(self, what: str, *arguments: str, **variables: str) -> None:
        flags = ["--no-config", f"--directory={self.folder.scratch}"]
        variables = {**self._variables, "UV_COMPILE_BYTECODE": "1", **variables}
        _check(uv.run([*flags, *arguments], variables, progress=self.progress), what)

    @property
    def _variables(self) -> dict[str, str]:
        indexes = self.settings.indexes.with_options(self.request.deps.index_options)
        return {**indexes.variables(), "TMPDIR": str(self.folder.scratch)}


def _check(done: process.Completed, what: str) -> None:
    if done.status:
        raise failure(what, done.output, "Mend that, and run the same command again.")
