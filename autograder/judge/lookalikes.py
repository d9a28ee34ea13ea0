"""Failures that may come from an answer's being handed a likeness of a value, and not the value."""

import ast
import contextlib
import re
from collections.abc import Iterator
from types import FunctionType

from autograder.judge.exchange import Unsupported
from autograder.judge.link import LearnerLost
from autograder.judge.namespace import Namespace
from autograder.judge.provided_cell import digest_of
from autograder.judge.remote import Remote
from autograder.judge.results import Verdict
from autograder.judge.snapshot import is_a
from autograder.limits import LimitPassed
from autograder.notebooks.names import learners_tree, loosely_bound
from autograder.notebooks.plan import Test
from autograder.notebooks.script import Script
from autograder.wire.codec import other_than_data

_IS_LITERAL = re.compile(r"""\bis +(not +)?[-'"\d]""")


def doubt_on_arguments(failure: Verdict, test: Test, names: Namespace, script: Script) -> str:
    """To be asked before the session's next step."""
    session = names.session
    if session.flattened:
        name = min(kind.__name__ for kind in session.flattened)
        return f"the test hands the answer a {name}, which arrives as its plain base type"
    if session.lent_objects and failure.error in ("AttributeError", "TypeError"):
        return f"the test hands the answer a {min(session.lent_objects)}, which can only be called"
    if session.uses_figure and ("plt." in script.own_code or "pyplot" in script.own_code):
        return "the test uses the current figure, which is not the answer's"
    lent = {name for name in test.reads if session.has_lent(dict.get(names, name))}
    lent = {name for name in lent if type(names[name]) is FunctionType}
    for entry in script.entries:
        if not (entry.by_learner and entry.is_code):
            continue
        # Parsing every cell would cost more than the test did.
        if not (_IS_LITERAL.search(entry.source) or any(name in entry.source for name in lent)):
            continue
        for node in ast.walk(learners_tree(entry.source) or ast.Pass()):
            if _is_literal(node) and loosely_bound(entry.source) & test.learner_names:
                return "the answer uses `is` on a number or a string, and the test's is a copy"
            if found := lent.intersection(_names_compared(node)):
                return f"the answer looks for `{min(found)}`, and is handed a stand-in for it"
    return ""


def doubt_on_globals(test: Test, names: Namespace, mentioned: set[str]) -> str:
    """In a notebook, a test's `y = ...` also replaces the `y` that an answer reads by mistake."""
    suspects, session = names.bound_by_tests & names.keys() & mentioned, names.session
    session.begin_step()
    with contextlib.suppress(Unsupported, LearnerLost, LimitPassed):
        if outdated := names.outdated(test.reads):
            return f"the learner changed `{min(outdated)}` after a test had set it"
        if not suspects:
            return ""
        reached = session.ask("reached", *test.learner_names).value
        for name in sorted(suspects & reached.keys() if type(reached) is dict else ()):
            value = names[name]
            is_a_function = callable(value) and not (is_a(value, Remote) or name in names.imported)
            if (
                not reached[name]
                or is_a_function
                # Compared here, since the test's value may be a secret.
                or not (
                    other_than_data(value)
                    or session.ask("digest", name).value == digest_of(names, name)
                )
            ):
                return f"the answer reads the global `{name}`, and cannot see a test's value for it"
    return ""


def _is_literal(node: ast.AST) -> bool:
    match node:
        case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[ast.Constant(value)]):
            return type(value) in (str, int, float)
    return False


def _names_compared(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Compare(left, _, [ast.Tuple(others) | ast.List(others) | ast.Set(others)]) | (
            ast.Compare(left, _, others)
        ):
            yield from (one.id for one in (left, *others) if isinstance(one, ast.Name))
        case ast.Dict(keys):
            yield from (one.id for one in keys if isinstance(one, ast.Name))
