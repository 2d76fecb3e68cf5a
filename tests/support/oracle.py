"""Running one program on a real old release, and on a later one through the bridge."""

import ast
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock

from tests.support import environments
from tests.support.tools import HOME
from tfenv.catalog import releases
from tfenv.catalog.bridge import HOSTS, Bridge
from tfenv.index.settings import IndexSettings
from tfenv.versions import numbers

PROGRAMS = Path(__file__).parents[1] / "bridge/programs"


def _install(name, make):
    """The folder that `make` fills, once."""
    folder = HOME / "bridge" / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / "done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            (folder / "done").touch()
    return folder


def _python_version(minor):
    return "3.7" if numbers(minor) < (2, 12) else "3.9"


def _release(minor):
    """The Python of an environment with that release's CPU build."""
    release = releases.find(minor)
    name = "tensorflow-cpu" if numbers(minor) >= (2, 1) else "tensorflow"
    lines = [f"{name}=={release.version}", *release.fact("pins"), "scipy", "pyyaml<6", "pillow"]
    lines += ["numpy<2"]

    def make(folder):
        python = environments.create(folder, _python_version(minor), *lines)
        subprocess.run([python, "-m", "compileall", "-qq", folder / "venv/lib"], check=False)

    return _install(minor, make) / "venv/bin/python"


def _package(line, minor):
    """A site-packages with that package alone."""

    def make(folder):
        command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--no-deps", line]
        command += ["--python", _release(minor), "--target", folder / "site-packages"]
        variables = os.environ | IndexSettings.from_host().variables()
        subprocess.run(command, check=True, env=variables)

    return _install(f"{line}-{_python_version(minor)}", make) / "site-packages"


@dataclass(frozen=True)
class Stack:
    """The old release itself, or with `host` the bridge from it."""

    written_for: str = "1.15"
    keras: str = ""  # the version of the separate package
    host: str = ""

    @property
    def bridge(self):
        old, host = releases.find(self.written_for).version, releases.find(self.host).version
        return Bridge(old, host, self.keras or ("2.2.4" if numbers(old) < (2, 2) else old))

    def path(self):
        """The PYTHONPATH that adds the bridge and Keras to a plain TensorFlow."""
        minor = self.host or self.written_for
        lines = []
        if self.keras and (numbers(self.keras) < (2, 4) or not self.host):
            lines += [f"keras=={self.keras}", "keras-applications", "keras-preprocessing"]
        paths = []
        if self.host:
            paths.append(_installed_bridge(self))
            needed = (e for e in self.bridge.requirements if not e.startswith("numpy"))
            lines += [f"{e}=={minor}.*" if e == "tf-keras" else e for e in needed]
        paths += [_package(each, minor) for each in lines]
        return os.pathsep.join(map(str, paths))

    def run(self, arguments, folder, packages=(), **options):
        """Python with these arguments, in that folder. `packages` replace the usual versions."""
        minor = self.host or self.written_for
        path = os.pathsep.join([*(str(_package(each, minor)) for each in packages), self.path()])
        variables = {"PYTHONPATH": path, "TF_CPP_MIN_LOG_LEVEL": "2"}
        variables |= {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(folder)}
        command = [_release(minor), *arguments]
        options = {"capture_output": True, "text": True, "timeout": 1200} | options
        return subprocess.run(command, cwd=folder, env=variables, **options)


@cache
def _scratch():
    return tempfile.TemporaryDirectory(prefix="tfenv-bridge-")


@cache
def _installed_bridge(stack):
    site = Path(tempfile.mkdtemp(dir=_scratch().name), "site-packages")
    files = stack.bridge.files(["keras", "keras-applications", "keras-preprocessing"])
    files["sitecustomize.py"] = f"import site; site.addsitedir({str(site)!r})".encode()
    for name, content in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(content)
    return site


@dataclass(frozen=True)
class Program:
    """A file in tests/bridge/programs. Its name, up to any `__`, is the area that it tests.

    It may set WRITTEN_FOR, KERAS (one version or several), HOSTS and ORIGINALLY (packages for the
    old release alone), as literals. Each function whose name starts with `case_` is a case.
    runner.py says how they are called.
    """

    path: Path

    @property
    def area(self):
        return self.path.stem.partition("__")[0]

    @property
    def cases(self):
        functions = (e.name for e in self._body() if isinstance(e, ast.FunctionDef))
        return [each for each in functions if each.startswith("case_")]

    @property
    def stacks(self):
        """The bridged ones."""
        kerases = self._setting("KERAS", "")
        return [
            Stack(self._setting("WRITTEN_FOR", "1.15"), keras, host)
            for keras in ([kerases] if isinstance(kerases, str) else kerases)
            for host in self._setting("HOSTS", HOSTS)
        ]

    @property
    def old_packages(self):
        return self._setting("ORIGINALLY", ())

    def _body(self):
        return ast.parse(self.path.read_bytes()).body

    def _setting(self, name, default):
        assigned = [e for e in self._body() if isinstance(e, ast.Assign)]
        together = (e.targets[0] for e in assigned if isinstance(e.targets[0], ast.Tuple))
        assert not any(name in ast.unparse(e) for e in together), f"Give {name} a line of its own."
        values = (e.value for e in assigned if ast.unparse(e.targets[0]) == name)
        return next(map(ast.literal_eval, values), default)


def programs():
    found = sorted(PROGRAMS.glob("*.py"))
    return [each for each in map(Program, found) if each.cases]


@cache
def _old_files(program, written_for, keras):
    return Path(tempfile.mkdtemp(dir=_scratch().name))


@cache
def outcome(program, stack):
    """What each case gave, and which of the table's names were used. The old release goes first."""
    folder = old = _old_files(program, stack.written_for, stack.keras)
    if stack.host:
        outcome(program, Stack(stack.written_for, stack.keras))
        folder = Path(tempfile.mkdtemp(dir=_scratch().name))
    only = os.environ.get("TFENV_CASES", "")
    packages = () if stack.host else program.old_packages
    done = stack.run([PROGRAMS / "runner.py", program.path.stem, old, only], folder, packages)
    assert done.returncode == 0, done.stderr[-4000:]
    return pickle.loads((folder / "outcome.pickle").read_bytes())
