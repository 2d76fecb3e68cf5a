"""The imported names that one module uses, with its aliases followed."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from tfenv.pycode import idioms
from tfenv.pycode.idioms import SYMBOLIC
from tfenv.pycode.nodes import children, words

# A test of one of these chooses between releases or systems, so neither branch need work here.
_GUARDING = re.compile(
    r"^(_*|tf_?|tensorflow_|keras_|np_|numpy_|py_?|python_|loose|parse_)version|^getattr$|^suppress$"
    r"|^TYPE_CHECKING$|^hasattr$|^find_spec$|^platform$|^PY[23]|tf_?v?[12]|keras_?[23]"
    r"|(tf|keras)_(major|minor)|^_?has_|_available$",
    re.IGNORECASE,
)
_CATCHING = {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"}
_CATCHING_ALL = {"Exception", "BaseException"}
_LONGEST_TRIAL = 5  # statements. A longer `try` that catches everything holds the real program

BORROWED = "*"  # before an alias that another of the project's files has bound, as in `*tf.nn`
_USUAL_ALIASES = ("tf", "keras", "K", "slim", "np")


class Use(NamedTuple):
    """A dotted name, such as `tensorflow.nn.dropout`.

    One that ends with `=` is a keyword argument. One that starts with a dot is a method of an
    unknown object, unless it is imported, and then it is relative. See also idioms.py.
    """

    names: tuple[str, ...]  # several, if a `try` or a test chose what its alias stands for
    line: int
    is_import: bool
    is_guarded: bool  # only imports are kept when they are guarded
    at_start: bool  # it runs as the module is imported


class UseFinder:
    """Give it a module's tree, or a notebook's trees in their order, and then call `finish`."""

    def __init__(self) -> None:
        self.defined: set[str] = set()  # methods, and names of other modules that it assigns
        self._uses: dict[tuple[Any, ...], Use] = {}
        self._scope: dict[str, tuple[str, ...]] = {}
        self._starred: list[str] = []
        self._functions: list[tuple[Any, dict[str, tuple[str, ...]], bool]] = []
        self._is_guarded, self._at_start = False, True

    def borrow(self) -> None:
        """From here on, names may come from another file, by `import *` or a notebook's `%run`."""
        for alias in _USUAL_ALIASES:
            self._scope.setdefault(alias, (BORROWED + alias,))

    def lent(self) -> dict[str, list[str]]:
        """What the usual aliases stand for in a file that borrows from this one."""
        bound = {each: self._scope.get(each) for each in _USUAL_ALIASES}
        return {e: list(names) for e, names in bound.items() if names and names[0][0].isalpha()}

    def finish(self) -> list[Use]:
        """Functions are read last, when all the names around them are bound."""
        self._at_start = False
        for node, scope, is_guarded in self._functions:  # it grows by the inner ones
            given = (each.arg for each in _arguments(node))
            self._scope = {**scope, **dict.fromkeys(given, ())}
            self._visit_all([node.body] if isinstance(node, ast.Lambda) else node.body, is_guarded)
        return sorted(self._uses.values(), key=lambda use: use.line)

    def visit(self, node: Any) -> None:
        self._visit_all([node])

    def _visit_all(self, nodes: Iterable[Any], is_guarded: bool = False) -> None:
        before = self._is_guarded
        self._is_guarded = before or is_guarded
        for node in nodes:
            kind = type(node)
            if kind is ast.Name:
                if type(node.ctx) is ast.Store:
                    self._bind(node.id, ())
            elif kind in _READERS:
                _READERS[kind](self, node)
            elif kind is not ast.Constant and node is not None:
                self._visit_all(children(node))
        self._is_guarded = before

    def _bind(self, alias: str, names: tuple[str, ...]) -> None:
        earlier = self._scope.get(alias, ()) if self._is_guarded else ()
        earlier = () if earlier == (BORROWED + alias,) else earlier
        self._scope[alias] = tuple(dict.fromkeys((*earlier, *names))) if earlier else names

    def _note(self, names: tuple[str, ...], line: int, is_import: bool = False) -> None:
        if names and (is_import or not self._is_guarded):
            key = (names, is_import, self._is_guarded)
            if key not in self._uses:
                self._uses[key] = Use(names, line, is_import, self._is_guarded, self._at_start)

    def _meaning(self, node: Any) -> tuple[str, ...]:
        """The dotted names that an expression stands for, if it starts with an imported one."""
        tail = ""
        while type(node) is ast.Attribute:
            node, tail = node.value, f".{node.attr}{tail}"
        roots = self._scope.get(node.id) if type(node) is ast.Name else None
        return tuple(root + tail for root in roots) if roots and roots != SYMBOLIC else ()

    def _is_symbolic(self, node: Any) -> bool:
        """Whether it is a Keras `Input`, or what a layer makes of one."""
        if type(node) is ast.Name:
            return self._scope.get(node.id) == SYMBOLIC
        if type(node) is ast.List:
            return any(map(self._is_symbolic, node.elts))
        if type(node) is not ast.Call:
            return False
        is_layer = type(node.func) is ast.Call and any(map(self._is_symbolic, node.args))
        return is_layer or any(map(idioms.is_input, self._meaning(node.func)))

    def _attribute(self, node: ast.Attribute) -> None:
        names = self._meaning(node)
        if type(node.ctx) is ast.Store:
            self.defined.update((*names, f".{node.attr}"))
        if names and type(node.ctx) is ast.Load:
            self._note(names, node.lineno)
        else:
            if type(node.value) is not ast.Name:
                self.visit(node.value)
            if node.attr.startswith("_keras_"):
                self._note((f".{node.attr}",), node.lineno)

    def _call(self, node: ast.Call) -> None:
        function = node.func
        names, keywords = self._meaning(function), [e.arg for e in node.keywords if e.arg]
        callees = [names]
        if not names and type(function) is ast.Attribute:
            callees = [(f".{function.attr}",)]
            self._note(callees[0], node.lineno)
        elif type(function) is ast.Name and function.id not in self._scope:
            callees = [(f"{module}.{function.id}",) for module in self._starred]
        for callee in filter(None, callees):
            idiom = idioms.in_call(node, callee[0], self._is_symbolic)
            if idiom:
                self._note((idiom,), node.lineno)
            for keyword in keywords:
                self._note(tuple(f"{name}.{keyword}=" for name in callee), node.lineno)
        self._visit_all([function, *node.args, *(each.value for each in node.keywords)])

    def _assign(self, node: ast.Assign) -> None:
        names = SYMBOLIC if self._is_symbolic(node.value) else self._meaning(node.value)
        self.visit(node.value)
        for target in node.targets:
            if type(target) is ast.Name:
                self._bind(target.id, names)
            else:
                self.visit(target)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        prefix = ""
        if isinstance(node, ast.ImportFrom):
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
        for each in node.names:
            name = prefix + each.name
            if each.name == "*":
                name = prefix[:-1] if prefix.strip(".") else prefix
                self.borrow()
                if not name.startswith("."):
                    self._starred.append(name)
            elif name.startswith("."):
                self._bind(each.asname or each.name, ())
            elif prefix or each.asname:
                self._bind(each.asname or each.name, (name,))
            else:
                root = name.partition(".")[0]
                self._bind(root, (root,))
            self._note((name,), node.lineno, is_import=True)

    def _choice(self, node: Any) -> None:
        tested = words(node.test)
        is_guard = _is_guard(tested) or {"os", "name"} <= tested
        is_guard = is_guard or ("dir" in tested and _calls_dir(node.test))
        before = self._at_start
        self._at_start = before and "__name__" not in tested
        branches = [node.body, node.orelse] if type(node) is ast.IfExp else node.body + node.orelse
        self._visit_all([node.test, *branches], is_guard or self._rebinds(node))
        self._at_start = before
        if is_guard and type(node) is ast.If and type(node.body[-1]) is ast.Return:
            self._is_guarded = True  # to the end of the block

    @staticmethod
    def _rebinds(node: Any) -> bool:
        """Whether both branches import, whatever the test. Then only one of them need work."""
        if type(node) is ast.IfExp or not node.orelse:
            return False
        return all(type(e[0]) in (ast.Import, ast.ImportFrom) for e in (node.body, node.orelse))

    def _try(self, node: ast.Try) -> None:
        caught = {
            word
            for handler in node.handlers
            for word in (words(handler.type) if handler.type else _CATCHING_ALL)
        }
        has_import = any(type(each) in (ast.Import, ast.ImportFrom) for each in node.body)
        is_short = len(node.body) <= _LONGEST_TRIAL
        is_trial = has_import or (is_short and not any(hasattr(e, "body") for e in node.body))
        is_guard = bool(caught & _CATCHING or (caught & _CATCHING_ALL and is_trial))
        if self._at_start and all(_gives_up(each.body[-1]) for each in node.handlers):
            is_guard = False
        self._visit_all([*node.body, *node.handlers, *node.orelse], is_guard)
        if is_guard:
            self._note_fallbacks(node)
        self._visit_all(node.finalbody)

    def _note_fallbacks(self, node: ast.Try) -> None:
        """Where each handler imports a name of TensorFlow's from another place, one must work."""
        ways = [_imported_as(each) for each in (node.body, *(e.body for e in node.handlers))]
        for alias in (each for each in ways[0] if all(each in way for way in ways[1:])):
            names = self._scope.get(alias, ())
            if all(name.partition(".")[0] in ("tensorflow", "keras") for name in names):
                self._note(names, node.body[0].lineno, is_import=True)

    def _function(self, node: Any) -> None:
        self._visit_all([*node.args.defaults, *node.args.kw_defaults])
        if type(node) is not ast.Lambda:
            self._visit_all(node.decorator_list)
            if self._scope.get("annotations") != ("__future__.annotations",):
                self._visit_all([*(each.annotation for each in _arguments(node)), node.returns])
            self.defined.add(f".{node.name}")
        self._functions.append((node, self._scope, self._is_guarded))

    def _tested(self, node: Any) -> None:
        tests = node.items if type(node) is ast.With else node.values
        self._visit_all(children(node), _is_guard(words(*tests)))

    def _annotated(self, node: ast.AnnAssign) -> None:
        self._visit_all([node.value, node.target])  # an annotation is often never evaluated

    def _comprehension(self, node: Any) -> None:
        self._visit_all(node.generators)
        self._visit_all([node.key, node.value] if type(node) is ast.DictComp else [node.elt])

    def _class(self, node: ast.ClassDef) -> None:
        self._bind(node.name, ())
        self._visit_all(children(node))


_READERS: dict[type, Callable[[UseFinder, Any], None]] = {
    kind: reader
    for reader, kinds in (
        (UseFinder._attribute, [ast.Attribute]),
        (UseFinder._call, [ast.Call]),
        (UseFinder._assign, [ast.Assign]),
        (UseFinder._import, [ast.Import, ast.ImportFrom]),
        (UseFinder._choice, [ast.If, ast.IfExp]),
        (UseFinder._tested, [ast.BoolOp, ast.With]),
        (UseFinder._try, [ast.Try]),
        (UseFinder._function, [ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda]),
        (UseFinder._annotated, [ast.AnnAssign]),
        (UseFinder._comprehension, [ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp]),
        (UseFinder._class, [ast.ClassDef]),
    )
    for kind in kinds
}


def _imported_as(block: Iterable[ast.stmt]) -> list[str]:
    imports = (each for each in block if isinstance(each, (ast.Import, ast.ImportFrom)))
    return [each.asname or each.name for statement in imports for each in statement.names]


def _calls_dir(test: ast.expr) -> bool:
    """As in `"concat_v2" in dir(tf)`. A variable is often named so too."""
    calls = (each.func for each in ast.walk(test) if isinstance(each, ast.Call))
    return any(isinstance(each, ast.Name) and each.id == "dir" for each in calls)


def _gives_up(statement: ast.stmt) -> bool:
    return type(statement) is ast.Raise or "exit" in words(statement)


def _arguments(function: Any) -> list[ast.arg]:
    given = function.args
    named = [*getattr(given, "posonlyargs", ()), *given.args, *given.kwonlyargs]
    return [*named, *filter(None, [given.vararg, given.kwarg])]


def _is_guard(names: Iterable[str]) -> bool:
    return any(map(_is_guarding, names))


@lru_cache(4096)
def _is_guarding(word: str) -> bool:
    return bool(_GUARDING.search(word))
