"""What the judge does at each cell of a master notebook."""

from msgspec import Struct

TEST_FILE = "<test>"
REAL_TYPE = "__real_type__"  # each `type(x)` is compiled as a call of this with `type` and `x`


class Code(Struct, frozen=True):
    """Marshalled code objects: the statements, then the final expression if there is one."""

    body: bytes
    value: bytes | None = None


class Test(Struct):
    grade_id: str
    points: float
    visible_source: str
    visible: Code
    whole: Code | None  # None when nothing is hidden
    hidden_tail: Code | None  # the hidden part, if it can wait until all visible work is done
    reads: set[str]  # itself, or through provided functions
    learner_names: set[str]
    opening_imports: str  # the visible ones above its first other statement
    later_imports: str
    visible_names: set[str]
    binds: set[str]
    hidden_binds: set[str]
    editable_cells: set[int]  # unlocked cells from which the judge took names for this test
    state: set[str]  # globals that the answers above it change, which it may reset and then read
    provided_data: set[str]  # that it reads
    guarded_names: set[str]  # provided data that it checks without using the learner's names
    changing: set[str]  # what it seems to change in place, directly or under another name
    sees_identity: bool  # it could tell one object from two equal ones
    told_apart: set[str]  # the names beside an `is not`
    answer_used: str  # a learner's name that it uses only if some condition holds
    may_end_in_a_display: bool  # a bare comparison or answer, after assertions
    catches_exit: bool
    shares: set[str] = set()  # its names that come from earlier cells, or that later ones read
    read_by_cells: set[str] = set()  # what it binds or changes that later cells, not tests, read
    left_to_answers: set[str] = set()  # what later tests read, and the reference happens to rebind


class Step(Struct):
    """The judge gives up `released` names, runs `provided`, or runs `test`."""

    released: set[str] = set()
    claimed: set[str] = set()
    provided: Code | None = None
    shared: set[str] = set()  # provided data that the learner's process must agree on
    made: set[str] = set()  # the data that `provided` binds
    handled: set[str] = set()  # other data that it uses, and so may change
    inputs: set[str] = set()  # earlier data that it reads
    settable: set[str] = set()  # those of them that a provided function can rebind
    calls: set[str] = set()  # the provided functions and classes that it uses
    capturing: set[str] = set()  # its definitions that hold data
    is_whole: bool = False  # `provided` is all of the cell that the learner runs
    uses_an_answer: bool = False  # or is one
    has_effect: bool = False  # outside the variables
    is_needed: bool = True  # a test reads what it binds, so it must not fail
    read_later: set[str] = set()  # by the judge's other cells, which may draw from a generator
    after_an_answer: set[str] = set()  # what `provided` binds below a statement that it leaves out
    test: Test | None = None


class Plan(Struct):
    steps: list[Step]
    forwarded: set[str]  # globals that the answers' functions read, so a test may rebind them
    settable: set[str]  # globals that the master's own functions rebind
    imported: set[str]
    attributes: set[str]  # that its tests and provided cells spell out
    fixed_texts: set[str]
    assert_messages: set[str]
    modules: list[str]

    @property
    def tests(self) -> list[Test]:
        return [step.test for step in self.steps if step.test]
