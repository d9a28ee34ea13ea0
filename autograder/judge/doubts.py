"""Finds reasons why a failed test may not be the learner's fault, so that a person decides it."""

import re

from autograder.judge.results import Case, CellRun, Ruling
from autograder.notebooks.names import loosely_bound
from autograder.notebooks.plan import Test

# Such an object crosses as plain data, without the methods that the learner gave it.
_DATA_SUBCLASS = re.compile(
    r"^class +(\w+)\([^)]{0,200}\b(?:list|dict|set|tuple|str|int|float|deque|Counter|defaultdict"
    r"|OrderedDict|namedtuple|NamedTuple|IntEnum|StrEnum|ndarray|DataFrame|Series)\b",
    re.MULTILINE,
)
_MISSING_NAME = re.compile(r"name '(\w+)' is not defined")
_NUMBERED_OUTPUT = re.compile(r"\bOut\[\d|\b_\d+\b")


def add_doubts(ruling: Ruling, test: Test, case: Case, cell_doubt: str) -> None:
    verdict = ruling.verdicts[test.grade_id]
    if verdict.passed or verdict.doubt:
        return
    entries, discarded = case.script.entries, case.script.discarded_names
    own_code = case.script.own_code
    subclasses = set(_DATA_SUBCLASS.findall(own_code))
    # A cell that stopped early leaves a placeholder, or an earlier value, under the tested name.
    stops = {
        index: run
        for index, run in ruling.runs.items()
        if run.error and loosely_bound(entries[index].source) & test.learner_names
    }
    errors = {verdict.error, *(run.error for run in stops.values())}
    if test.editable_cells & case.script.edited:
        verdict.doubt = "the learner changed an unlocked cell whose values the test uses"
    elif cell_doubt and (verdict.unanswered or any(run.is_denied for run in stops.values())):
        verdict.doubt = cell_doubt
    elif (discarded and "NameError" in errors) or (
        verdict.unanswered and discarded & test.learner_names
    ):
        verdict.doubt = "the learner added code to a locked cell, which was not run"
    elif subclasses & test.learner_names or (subclasses and verdict.error == "AttributeError"):
        verdict.doubt = "the learner extended a data type, whose new methods the test cannot call"
    elif names := case.script.contested_names & test.learner_names:
        verdict.doubt = f"a raw or text cell and a code cell both define `{min(names)}`"
    elif (names := case.script.reordered_names) and verdict.error != "NotImplementedError":
        verdict.doubt = f"cells that use `{min(names)}` were moved, and ran in the master's order"
    elif name := _withheld(case, ruling, stops):
        verdict.doubt = f"a cell uses `{name}` from a hidden test"
    elif errors & {"NameError", "KeyError"} and _NUMBERED_OUTPUT.search(own_code):
        verdict.doubt = "the learner takes a cell's output by its number, and no history is kept"
    elif "set_printoptions" in own_code and test.reads & {"str", "repr"}:
        verdict.doubt = "the learner set NumPy's print options, which the test's own text lacks"


def _withheld(case: Case, ruling: Ruling, runs: dict[int, CellRun]) -> str:
    """A name that one of these cells lacked, and that a hidden test above it would bind."""
    entries, steps = case.script.entries, case.plan.steps
    for index, run in runs.items():
        if entries[index].by_learner and (missing := _MISSING_NAME.match(run.message)):
            tests = (steps[e.position].test for e in entries[:index] if e.position is not None)
            binders = [test.grade_id for test in tests if test and missing[1] in test.hidden_binds]
            if not all(ruling.verdicts[grade_id].unanswered for grade_id in binders):
                return missing[1]
    return ""
