"""A project's files as one program: which of them matter, and what they use from outside it."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from tfenv.pycode.modules import SourceFile
from tfenv.pycode.uses import BORROWED, Use

FRAMEWORKS = ("tensorflow", "keras", "tf_keras")

# These count only where the rest of the program imports them.
_VENDORED = re.compile(
    r"(.*/)?(_?vendor(ed)?|(third|3rd)[_-]?party|externals?|extern|submodules|site-packages"
    r"|node_modules|build/lib[^/]*|\.[^/]+)/|(.*/)?setup\.py$",
    re.IGNORECASE,
)
# These count only where nothing else uses TensorFlow.
_ASIDE = re.compile(
    r"(.*/)?(tests?|testing|examples?|docs?|benchmarks?|tutorials?|notebooks?)/"
    r"|(.*[/_-])?(old|legacy|deprecated|archived?|obsolete|unused|backup|tf1)[/_.-]"
    r"|(.*/)?(test_[^/]*|[^/]*_test|conftest)\.py$",
    re.IGNORECASE,
)
_STARTING = re.compile(
    r"(.*/)?(__init__|__main__|([^/]*[_-])?(train|main|run|app|serve|predict|infer|demo)[^/]*)"
    r"\.(py|ipynb)$",
    re.IGNORECASE,
)


class Program:
    """`files` are by their paths in the project, and `command` is what the image runs."""

    def __init__(self, files: Mapping[str, SourceFile], command: Sequence[str] = ()) -> None:
        self.files = files
        self._defined = {name for each in files.values() for name in each.defined}
        self._supplied: dict[str, bool] = {}
        self._imported: dict[str, set[str]] = {}
        self._lent: dict[tuple[str, str], list[str]] = {}
        # For each dotted name, the folders from which it could be imported, and its file.
        self._modules: dict[str, dict[str, str]] = defaultdict(dict)
        for path in (each for each in files if each.endswith(".py")):
            parts = re.sub(r"(/__init__)?\.py$", "", path).split("/")
            for start in range(len(parts)):
                self._modules[".".join(parts[start:])]["/".join(parts[:start])] = path
                self._modules[parts[start]].setdefault("/".join(parts[:start]), "")
        self.with_framework = {path for path in files if self._has_framework(path)}

        own = [path for path in files if not _VENDORED.match(path)]
        central = {path for path in own if not _ASIDE.match(path)}
        commanded = self._reached(self._named_by(command))
        self.has_command = bool(commanded & self.with_framework)
        started = self._reached(filter(_STARTING.match, central))
        self.core = commanded if self.has_command else started | commanded
        """What is taken to run: all that the command, the packages and the main scripts import."""
        at_the_top = [e for e in central if re.fullmatch(r"(src/)?[^/]+", e) and _STARTING.match(e)]
        scripts = [each for each in at_the_top if each.endswith(".py")]
        alone = [self._reached([each]) for each in scripts or at_the_top]
        self.runs = [commanded] if commanded else alone
        """The files of each way to start it. The rest of the core may be optional."""
        is_enough = (self._reached(central) | self.core) & self.with_framework
        self.rest = self._reached(central if is_enough else own) - self.core
        """The other files, but for tests, examples, old copies and other people's code."""

    def outside_uses(self, path: str) -> Iterator[Use]:
        """What a file uses that the project neither has nor supplies."""
        for use in self.files[path].uses:
            if use.names[0].startswith(BORROWED) and not self._is_supplied(use.names[0]):
                use = use._replace(names=self._borrowed(use.names[0], path))
                if not use.names:
                    continue
            name = use.names[0]
            root = name.partition(".")[0]
            is_relative = use.is_import and not root
            # An assignment can give a framework a name, but no other package comes of one.
            is_supplied = self._is_supplied(name) and (root in FRAMEWORKS or not use.is_import)
            if not (is_relative or is_supplied or self._is_own(root, path)):
                yield use

    def has_module(self, name: str) -> bool:
        """Whether any folder has it. Scripts often put other folders on their path."""
        return name in self._modules

    def has_file(self, name: str) -> bool:
        """The same, but a folder with no `__init__.py` does not count."""
        return any(self._modules.get(name, {}).values())

    def _borrowed(self, name: str, path: str) -> tuple[str, ...]:
        """What `*tf.nn` may stand for, by the `tf` of the files that this one imports or runs."""
        alias, dot, rest = name[len(BORROWED) :].partition(".")
        if (path, alias) not in self._lent:
            near = sorted(self._imported_by(path))
            lenders = [e for e in near if alias in self.files[e].lent] or self._reached(near)
            roots = {root for each in lenders for root in self.files[each].lent.get(alias, ())}
            self._lent[path, alias] = sorted(roots)
        return tuple(root + dot + rest for root in self._lent[path, alias])

    def _is_supplied(self, name: str) -> bool:
        if name not in self._supplied:
            self._supplied[name] = not self._defined.isdisjoint(_prefixes(name))
        return self._supplied[name]

    def _is_own(self, root: str, path: str) -> bool:
        """Whether `import root` in that file finds one of the project's modules."""
        return root in self._modules and any(
            (not folder or (path.startswith(f"{folder}/") and not self._is_package(folder)))
            and (file or root not in (*FRAMEWORKS, "numpy"))  # a bare folder does not hide these
            for folder, file in self._modules[root].items()
        )

    def _is_package(self, folder: str) -> bool:
        return f"{folder}/__init__.py" in self.files

    def _has_framework(self, path: str) -> bool:
        roots = {use.names[0].partition(".")[0] for use in self.files[path].uses if use.is_import}
        return any(root in roots and not self._is_own(root, path) for root in FRAMEWORKS)

    def _named_by(self, command: Sequence[str]) -> Iterator[str]:
        """The files of `python train.py`, `python -m a.b` or `gunicorn a.b:app`."""
        for word in re.findall(r"[\w./-]+", " ".join(command)):
            path = re.sub(r"^/workspace/", "", posixpath.normpath(word))
            if path in self.files:
                yield path
            elif not re.fullmatch(r"python[\d.]*|sh", word):
                yield from self._files_of(f"{word}.__main__", "")

    def _reached(self, starts: Iterable[str]) -> set[str]:
        found, waiting = set(), list(starts)
        while waiting:
            path = waiting.pop()
            if path not in found:
                found.add(path)
                waiting += self._imported_by(path)
        return found

    def _imported_by(self, path: str) -> set[str]:
        if path not in self._imported:
            names = (e.names[0] for e in self.files[path].uses if e.is_import and not e.is_guarded)
            self._imported[path] = {each for name in names for each in self._files_of(name, path)}
            self._imported[path].update(self._run_by(path))
        return self._imported[path]

    def _run_by(self, notebook: str) -> Iterator[str]:
        for name in self.files[notebook].runs:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(notebook), name))
            yield from (each for each in (path, f"{path}.py") if each in self.files)

    def _files_of(self, name: str, importer: str) -> Iterator[str]:
        """The project's files that are run by importing that name."""
        bare, base = name.lstrip("."), None
        if bare != name:
            base = "/".join(importer.split("/")[: len(bare) - len(name)])
        elif name.partition(".")[0] in FRAMEWORKS and importer in self.with_framework:
            return
        for prefix in filter(self.has_module, _prefixes(bare)):
            folders = self._modules[prefix]
            near = [base] if base is not None else [e for e in _folders(importer) if e in folders]
            for folder in near[:1] or (folders if len(folders) == 1 else ()):
                if folders.get(folder):
                    yield folders[folder]


def vendored_folder(path: str) -> str:
    """The folder of someone else's code that holds it, such as `vendor/name/`, or else nothing."""
    found = _VENDORED.match(path)
    if not found or not found[0].endswith("/"):
        return ""
    name, slash, _ = path[found.end() :].partition("/")
    return found[0] + (name + slash if slash else "")


@lru_cache(4096)
def _prefixes(name: str) -> tuple[str, ...]:
    """`a`, `a.b` and `a.b.c`."""
    return (*(name[:end] for end, sign in enumerate(name) if sign == "." and end), name)


def _folders(path: str) -> list[str]:
    """Those that hold it, the nearest first."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(len(parts) - 1, -1, -1)]
