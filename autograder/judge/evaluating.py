"""Runs the master's code in the judge: a provided cell, or a test within its limits."""

import contextlib
import io
import marshal
import signal
import sys
from collections.abc import Iterator

from autograder.judge import verdicts
from autograder.judge.namespace import Namespace
from autograder.judge.patches import refusing_patches
from autograder.judge.results import Case, Verdict
from autograder.judge.stale_files import StaleFiles
from autograder.limits import LimitPassed, Limits
from autograder.notebooks.names import union
from autograder.notebooks.plan import Code, Test

_MANY_MESSAGES = 1_000  # so that crossing, and not the answer, may have taken the time


def verdict_of(
    test: Test, code: Code, hidden: bool, names: Namespace, case: Case, stale: StaleFiles
) -> Verdict:
    needs, session = None if case.needs is None else case.needs[test.grade_id], names.session
    # The reference's run shows what its text does not, as with `shuffle(deck)`.
    seen_to_change = union(one.changed_variables for one in (case.needs or {}).values())
    names.state = test.state | (seen_to_change & names.released)
    names.state |= needs.changed_variables if needs else set()
    session.begin_step(test, needs.attributes if needs else None, test.sees_identity)
    try:
        with (
            contextlib.redirect_stderr(io.StringIO()) as complaints,
            refusing_patches(case, test, names, stale),
            _testing(names, case.limits),
        ):
            try:
                value = evaluate(code, names)
            except Exception:
                session.copies.repeat_watched(always=True)  # changes outlast a failure
                raise
            session.end_step()
            # nbgrader's rule, which some tests rely on to fail.
            if complaints.getvalue():
                raise AssertionError(f"It wrote to standard error: {complaints.getvalue()}")
            verdict = verdicts.finished(test, value, hidden)
            # In a notebook the test would have seen the change, and it may be looking for one.
            outdated = session.has_outdated_copies(test.reads | names.newly_bound)
            changed = names.outdated(test.reads, set() if needs else names.newly_bound)
            if needs and (changed or (outdated and not needs.outdated_copies)):
                session.refuse("a later change to a value that the answer also holds")
            verdict.needs.outdated_copies, verdict.needs.changed_variables = outdated, changed
    except BaseException as error:
        cause = session.trouble or error
        verdict = verdicts.failed(test, cause, case.plan, hidden)
        ran_out = verdict.limit and case.limits.time_message in str(cause)
        if ran_out and not verdict.doubt and session.link.messages > _MANY_MESSAGES:
            verdict.doubt = "time ran out over very many calls, each slower than in a notebook"
    verdict.needs.attributes = session.attributes_read
    verdict.needs.an_answer = session.link.messages > 0
    return verdict


def evaluate(code: Code, names: Namespace) -> object:
    try:
        exec(marshal.loads(code.body), names)
        return eval(marshal.loads(code.value), names) if code.value else None
    finally:
        if helpers := sys.modules.get("matplotlib._pylab_helpers"):
            helpers.Gcf.destroy_all()  # `pyplot.close` would close the learner's too


@contextlib.contextmanager
def _testing(names: Namespace, chosen: Limits) -> Iterator[None]:
    """A learner's value, such as a huge count, can make the test itself run on."""

    def out_of_time(*_: object) -> None:
        names.session.trouble = LimitPassed(chosen.time_message)
        raise names.session.trouble

    signal.signal(signal.SIGPROF, out_of_time)
    signal.setitimer(signal.ITIMER_PROF, chosen.cell_seconds, 1)
    names.in_test = True
    names.newly_bound.clear()
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        names.in_test = False
