"""What the judge is given for one notebook, and what it returns."""

from msgspec import Struct, field

from autograder.limits import Limits
from autograder.notebooks.plan import Plan
from autograder.notebooks.script import Script
from autograder.wire.messages import Output


class Needs(Struct, omit_defaults=True):
    """What a test turned out to need. The reference's needs set the terms for the class."""

    attributes: set[str] = set()  # read from objects that are not data
    exact_order: bool = False  # it had to be decided in the second sitting
    outdated_copies: bool = False  # it holds values that the answer goes on to change
    changed_data: set[str] = set()  # provided data that it checks, and that the answer changes
    changed_variables: set[str] = set()  # that a test has set, and the answer changes
    an_answer: bool = False  # it asked something of the learner's process

    def add(self, other: Needs) -> None:
        self.an_answer |= other.an_answer
        self.attributes |= other.attributes
        self.outdated_copies |= other.outdated_copies
        self.changed_data |= other.changed_data
        self.changed_variables |= other.changed_variables


class Case(Struct):
    plan: Plan
    script: Script
    limits: Limits
    files: dict[str, bytes]
    learner_files: dict[str, bytes] = {}
    needs: dict[str, Needs] | None = None  # the reference's, by test; None when this is it
    compiled: dict[int, bytes] = {}  # the master's own cells, by entry
    so_far: Report | None = None  # the first sitting's, if this is the second


class Verdict(Struct, omit_defaults=True):
    """When `hidden`, nothing here depends on the test's inputs but the error's type and line."""

    score: float = 0.0
    passed: bool = False
    hidden: bool = False
    error: str = ""
    message: str = ""
    hint: str = ""
    check: str = ""  # the visible line that failed
    entry: int | None = None
    line: int = 0
    unanswered: bool = False
    limit: bool = False
    doubt: str = ""  # for the instructor alone
    needs: Needs = field(default_factory=Needs)


class CellRun(Struct, omit_defaults=True):
    outputs: list[Output] = []
    error: str = ""
    message: str = ""
    line: int = 0
    is_denied: bool = False  # the error may be the grader's doing


class Ruling(Struct):
    verdicts: dict[str, Verdict]
    runs: dict[int, CellRun] = {}
    unsettled: bool = False  # the machine may be to blame, so the next run tries again


class Report(Struct):
    """Of one sitting."""

    ruling: Ruling
    undecided: dict[str, int] = {}  # the entry of each test that needs a second sitting
    fatal_entries: set[int] = set()
    cell_doubt: str = ""
