"""Catches a test that patches a library or a built-in, which the learner's process would not feel.

Such a test passes every answer, the reference too. So while the reference is graded, and only then,
the judge compares its own state with what it was before the test, whenever learner code is to run.
"""

import builtins
import contextlib
import decimal
import dis
import importlib._bootstrap
import marshal
import sys
import tracemalloc
import warnings
from collections.abc import Container, Iterator
from types import CodeType, LazyImportType, ModuleType
from typing import Any

import numpy as np

from autograder.judge.exchange import Unsupported
from autograder.judge.lent_patches import CONSOLE, SHOW
from autograder.judge.namespace import Namespace
from autograder.judge.results import Case
from autograder.judge.snapshot import ABSENT, Change, Snapshot, is_a, is_fake, is_private
from autograder.judge.stale_files import StaleFiles
from autograder.notebooks.names import nested_code
from autograder.notebooks.plan import Plan, Test
from autograder.wire.verbs import USE_AN_ANSWER

# This module must work while a test has replaced `any` or `sorted`.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

_HARMLESS = ("sys.stdout", SHOW)  # what the learner prints does cross
_DECIMALS = "sets the precision of decimals"
_watches: list[_Watch] = []  # one at most: a judge's process lasts for one notebook


@contextlib.contextmanager
def refusing_patches(case: Case, test: Test, names: Namespace, stale: StaleFiles) -> Iterator[None]:
    if case.needs is not None:
        yield
        return
    if not _watches:
        _watches.append(_Watch(case))
    watch, session, ask = _watches[0], names.session, names.session.ask
    watch.begin(names)

    def require_unpatched(lent: Container[str] = ()) -> None:
        # A test may be run again, and would then find its own change already made.
        if found := watch.found.get(test.grade_id) or watch.patch(lent):
            watch.found[test.grade_id] = found
            reason = f"the test {found}, which cannot reach the learner's process"
            session.trouble = Unsupported(reason)
            raise session.trouble

    def checked_ask(verb: Any, *arguments: Any) -> Any:
        if verb not in USE_AN_ANSWER:
            return ask(verb, *arguments)
        require_unpatched(CONSOLE)
        with stale.watching(session.link.scratch, in_test=True):
            return ask(verb, *arguments)

    vars(session)["ask"] = checked_ask
    try:
        with watch.following_imports():
            yield
        require_unpatched()  # in a notebook, it would stay for the later cells
    finally:
        del vars(session)["ask"]
        if test.grade_id in watch.found:
            watch.undo()


class _Watch:
    def __init__(self, case: Case) -> None:
        self.found: dict[str, str] = {}  # by test
        self._snapshot = Snapshot()
        self._answers_use_decimals = "Decimal" in case.script.own_code
        self._imported = case.plan.imported
        self._own_modules = {name.removesuffix(".py").replace("/", ".") for name in case.files}
        codes = list(_codes(case.plan))
        self._spelled = {"stderr", *(name for code in codes for name in code.co_names)}
        self._spelled |= {text.rpartition(".")[2] for text in case.plan.fixed_texts}
        loop_variables = {name for code in codes for name in _loop_variables(code)}
        self._shared = (self._imported | vars(builtins).keys()) - loop_variables

    def begin(self, names: Namespace) -> None:
        """Provided cells run in both processes, so what they changed is normal."""
        self._names, self._names_before = names, dict(names)
        self._settings = _settings()
        self._snapshot.update()
        for name, value in self._names_before.items():
            if is_a(value, type):
                self._snapshot.hold(name, value)

    def patch(self, lent: Container[str]) -> str:
        """Completes "the test ...", if it has changed something."""
        for change in filter(self._is_patch, self._snapshot.changes()):
            if (target := f"{change.holder.label}.{change.name}") not in lent:
                return f"patches `{target}`"
        shared = self._shared - self._names.replaced.in_force()
        for name in sorted(shared & (self._names_before.keys() | self._names.keys())):
            old, new = self._names_before.get(name, ABSENT), dict.get(self._names, name, ABSENT)
            if new is not old and (name in self._imported if new is ABSENT else is_fake(new)):
                return f"replaces `{name}`"
        for name in self._fake_modules():
            return f"replaces the module `{name}`"
        now = _settings()
        changed = [what for what in now if now[what] != self._settings[what]]
        return next(
            (what for what in changed if what != _DECIMALS or self._answers_use_decimals), ""
        )

    def undo(self) -> None:
        """Or else an innocent cell could fail first, and take the blame."""
        for change in filter(self._is_patch, self._snapshot.changes()):
            change.undo()

    @contextlib.contextmanager
    def following_imports(self) -> Iterator[None]:
        """A test may be the first to import what it patches, and a library may patch another."""
        machinery: Any = importlib._bootstrap  # every way of importing a new module ends here
        load = machinery._find_and_load

        def load_and_accept(name: str, *rest: Any) -> Any:
            if name in sys.modules:
                return load(name, *rest)
            if name in self._own_modules:  # its patches are the instructor's
                module = load(name, *rest)
                self._snapshot.update(set(self._snapshot.changes()), self._fake_modules())
                return module
            changes, fakes, settings = self._snapshot.changes(), self._fake_modules(), _settings()
            machinery._find_and_load = load
            try:
                return load(name, *rest)
            finally:
                machinery._find_and_load = load_and_accept
                self._snapshot.update(set(changes), fakes)
                self._settings |= {k: now for k, now in _settings().items() if now != settings[k]}

        machinery._find_and_load = load_and_accept
        try:
            yield
        finally:
            machinery._find_and_load = load

    def _fake_modules(self) -> list[str]:
        return [name for name, module in self._snapshot.new_modules().items() if is_fake(module)]

    def _is_patch(self, change: Change) -> bool:
        """Libraries change their own caches and flags, but leave their functions alone."""
        holder, name = change
        if is_private(name) or f"{holder.label}.{name}" in _HARMLESS:
            return False
        old = change.old
        if type(holder.before.get(name)) is LazyImportType and holder.live.get(name) is old:
            return False
        if not is_a(holder.owner, ModuleType):
            return callable(old) or is_a(old, property | classmethod)
        return old is not ABSENT and (
            callable(old) or is_a(old, ModuleType) or name in self._spelled
        )


def _settings() -> dict[str, object]:
    return {
        "turns warnings into errors": [rule for rule in warnings.filters if rule[0] == "error"],
        "records warnings": vars(warnings).get("_showwarnmsg_impl"),
        "makes NumPy raise errors": [kind for kind, how in np.geterr().items() if how == "raise"],
        "traces calls or memory": (sys.gettrace(), sys.getprofile(), tracemalloc.is_tracing()),
        _DECIMALS: (decimal.getcontext().prec, decimal.getcontext().rounding),
        "sets the recursion limit": sys.getrecursionlimit(),
        "hooks into imports": [finder for finder in sys.meta_path if is_fake(finder)],
    }


def _codes(plan: Plan) -> Iterator[CodeType]:
    for step in plan.steps:
        if code := (step.test.whole or step.test.visible) if step.test else step.provided:
            for part in map(marshal.loads, filter(None, (code.body, code.value))):
                yield from (part, *nested_code(part))


def _loop_variables(code: CodeType) -> Iterator[str]:
    """`for input in (None, [])` is no attempt to forbid `input`."""
    in_target = False
    for step in dis.get_instructions(code):
        if in_target and step.opname == "STORE_NAME":
            yield step.argval
        elif step.opname not in ("UNPACK_SEQUENCE", "EXTENDED_ARG"):
            in_target = step.opname == "FOR_ITER"
