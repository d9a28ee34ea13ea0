"""Turns the way that a test ended into a verdict."""

import numbers
import traceback
from decimal import Decimal

import numpy as np

from autograder import limits
from autograder.judge.exchange import Unsupported
from autograder.judge.failures import learner_failure
from autograder.judge.link import LearnerLost
from autograder.judge.results import Verdict
from autograder.learner.outputs import encodable
from autograder.limits import LimitPassed
from autograder.notebooks.plan import TEST_FILE, Plan, Test
from autograder.wire.exceptions import known_name
from autograder.wire.messages import DENIALS


def finished(test: Test, value: object, hidden: bool) -> Verdict:
    """A test that ends in a number gives that much credit."""
    verdict = _credit(test, value, hidden)
    # nbgrader reads neither as a score, so an author may have left it in to be seen.
    is_ignored = value is False or type(value).__module__ == "numpy"
    if is_ignored and test.may_end_in_a_display and not verdict.passed:
        return Verdict(hidden=hidden, doubt="its assertions hold, but its last line denies credit")
    return verdict


def _credit(test: Test, value: object, hidden: bool) -> Verdict:
    if isinstance(value, np.ndarray | np.generic) and (value.size == 1 or value.dtype == bool):
        value = value.item() if value.size == 1 else bool(value.all())
    if value is False:
        return Verdict(hidden=hidden, message="The test's result was False.")
    if value is True or not isinstance(value, numbers.Real | Decimal):
        return Verdict(test.points, passed=True)
    credit = float(min(max(value, -1), 1e300)) if value == value else float("nan")
    if not 0 <= credit <= test.points * (1 + 1e-9):
        doubt = f"the test's partial credit, {credit:g}, is not between 0 and {test.points:g}"
        return Verdict(hidden=hidden, doubt=doubt)
    if credit >= test.points * (1 - 1e-9):
        return Verdict(test.points, passed=True)
    return Verdict(credit, hidden=hidden, message="The test gave partial credit." * (credit > 0))


def failed(test: Test, error: BaseException, plan: Plan, hidden: bool) -> Verdict:
    verdict = Verdict(hidden=hidden)
    failure = learner_failure(error)
    if failure:
        verdict.entry, verdict.line = failure.entry, failure.line
    if isinstance(error, Unsupported):
        verdict.doubt = str(error)
    elif isinstance(error, LearnerLost):
        verdict.limit, verdict.message = True, str(error)
        verdict.doubt = str(error).rstrip(".").lower() if error.doubt else ""
    elif isinstance(error, LimitPassed | MemoryError):
        # The learner's process words this itself, and could put a hidden input in it.
        named = _known_limit(str(error)) if failure and hidden else str(error)
        verdict.limit, verdict.message = True, f"It passed {named or 'the memory limit'}."
    else:
        verdict.error = known_name(error)
        verdict.unanswered = isinstance(error, NameError | NotImplementedError)
        verdict.hint = "" if failure else _fixed_hint(error, plan)
        raised = "".join(failure.kinds[:1]) if failure else verdict.error
        if failure.is_denial if failure else raised in DENIALS:
            name = raised if raised in DENIALS else verdict.error
            verdict.doubt = f"the code raised {name}, which the grader may have caused"
        elif failure and raised == "StopIteration" and raised in test.reads:
            verdict.doubt = "the answer raised StopIteration, which the test cannot catch"
        elif failure and raised == "SystemExit" and test.catches_exit:
            verdict.doubt = "the answer called `exit`, which the test cannot catch"
        if not hidden:
            text = "\n".join([str(error), *getattr(error, "__notes__", [])]).strip()
            verdict.message = encodable(text[: limits.KEPT_CHARACTERS])
            verdict.check = _failing_line(test, error)
    return verdict


def _known_limit(text: str) -> str:
    kinds = {"time": "time", "memory": "memory", "printed": "output", "nesting": "nesting"}
    return next(
        (f"the {kind} limit" for word, kind in kinds.items() if word in text), "a size limit"
    )


def _fixed_hint(error: BaseException, plan: Plan) -> str:
    """Only text that stands as a literal in the master, so that it cannot carry a test's data."""
    hint = vars(error).get("hint")
    if isinstance(hint, str) and hint in plan.fixed_texts:
        return hint
    message = error.args[0] if isinstance(error, AssertionError) and error.args else None
    return message if isinstance(message, str) and message in plan.assert_messages else ""


def _failing_line(test: Test, error: BaseException) -> str:
    lines = test.visible_source.split("\n")
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == TEST_FILE:
            return lines[number - 1].strip() if number <= len(lines) else ""
    return ""
