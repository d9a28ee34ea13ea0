"""Decides, from the master alone, what the judge does at each cell."""

import ast
import itertools
from collections.abc import Iterable

from autograder.errors import Refusal
from autograder.learner.outputs import encodable
from autograder.notebooks.compiling import compiled
from autograder.notebooks.master import MasterCell, MasterNotebook, Role
from autograder.notebooks.names import (
    Statement,
    assertions,
    catches_exit,
    changed_under_any_name,
    changed_when_called,
    compares_identity,
    imported_modules,
    may_end_in_a_display,
    read_before_bound,
    rebound_when_called,
    statements,
    told_apart,
    union,
    with_quoted_names,
)
from autograder.notebooks.ownership import BUILTINS, Ownership
from autograder.notebooks.plan import Plan, Step, Test
from autograder.notebooks.reach import OutOfReach, Reach
from autograder.notebooks.relevance import captures_values, has_effect, linked_data, moves_a_state


def make_plan(notebook: MasterNotebook) -> Plan:
    planner = _Planner()
    for position, cell in enumerate(notebook.cells):
        try:
            planner.add(cell)
        except SyntaxError as error:
            if cell.role is not Role.OPEN:
                where = f"{notebook.describe(position)}, line {error.lineno}"
                raise Refusal(f"{where}: {error.msg}.") from None
        except OutOfReach as reason:
            raise Refusal(f"{notebook.describe(position)}: the test {reason}.") from None
    return planner.finish()


class _Planner:
    """Walks the master once."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.owners = Ownership()
        self.reach = Reach(self.owners)
        self.inherited: dict[int, set[str]] = {}
        self.editable_origin: dict[str, int] = {}
        self.provided_data: set[str] = set()
        self.judge_statements: dict[int, list[Statement]] = {}
        self.given: dict[int, list[Statement]] = {}  # all of each provided cell
        self.used: dict[int, set[str]] = {}  # by the judge's part of a cell, as it runs
        self.test_reads: dict[int, set[str]] = {}
        self.forwarded: set[str] = set()
        self.state: set[str] = set()
        self.trusted_nodes: list[ast.stmt] = []
        self.public_nodes: list[ast.stmt] = []

    def add(self, cell: MasterCell) -> None:
        self.steps.append(Step(uses_an_answer=cell.is_answer))
        if not cell.is_code:
            return
        source = cell.effective_source
        whole = statements(source)
        visible = whole if cell.released == source else _statements_if_valid(cell.released)
        self.public_nodes += [statement.node for statement in visible]
        if cell.role is Role.TEST:
            known = self.owners.judge | self.owners.learner
            self._add_test(cell, [with_quoted_names(one, known) for one in whole], visible)
        elif cell.is_answer:
            self._add_answer(whole, visible)
        else:
            self._add_provided(whole, editable=cell.role is Role.OPEN)
            if cell.released == source:
                self.given[len(self.steps) - 1] = whole
        self.inherited[len(self.steps) - 1] = read_before_bound(whole, self.owners.with_callees)

    def _add_answer(self, whole: list[Statement], visible: list[Statement]) -> None:
        handed_out = {ast.dump(statement.node) for statement in visible}
        for statement in whole:
            # `from statistics import median` inside a solution may itself be the answer.
            is_library = isinstance(statement.node, ast.Import) or (
                statement.is_import
                and (
                    ast.dump(statement.node) in handed_out
                    or statement.binds <= self.owners.imported
                )
            )
            if is_library:
                unseen = set() if ast.dump(statement.node) in handed_out else statement.binds
                self.reach.note_import(statement, asked_for=unseen - self.owners.imported)
                self._give_judge(statement)
            else:
                self.reach.note_answer(statement)
                self.forwarded |= statement.reads_later
                if statement.is_definition:
                    self.state |= changed_when_called(statement) - self.owners.imported
                self._give_learner(statement)

    def _add_provided(self, whole: list[Statement], editable: bool) -> None:
        is_after_an_answer = False
        for statement in whole:
            self.trusted_nodes.append(statement.node)
            if self.owners.needs_learner(statement):
                self._give_learner(statement)
                is_after_an_answer = True
                continue
            if is_after_an_answer:
                self.steps[-1].after_an_answer |= statement.binds
            self._give_judge(statement)
            self.reach.note_provided(statement)
            self.forwarded |= statement.reads_later
            if not (statement.is_import or statement.is_definition):
                self.provided_data |= statement.binds
            if editable and not statement.is_import:
                self.editable_origin |= dict.fromkeys(statement.binds, len(self.steps) - 1)

    def _give_judge(self, statement: Statement) -> None:
        position, owners = len(self.steps) - 1, self.owners
        self.judge_statements.setdefault(position, []).append(statement)
        used = set() if statement.is_definition else owners.with_callees(statement.reads)
        self.used.setdefault(position, set()).update(used - owners.imported)
        self.steps[-1].inputs |= used & self.provided_data - self.steps[-1].claimed
        called = owners.definitions(used)
        self.steps[-1].calls |= union(definition.binds for definition in called)
        if has_effect(statement, called, owners.imported):
            self.steps[-1].has_effect = True
        self.owners.give_judge(statement)
        self.steps[-1].released -= statement.binds
        self.steps[-1].claimed |= statement.binds

    def _give_learner(self, statement: Statement) -> None:
        names = self.owners.give_learner(statement)
        self.steps[-1].uses_an_answer = True
        self.steps[-1].released |= names
        self.steps[-1].claimed -= names
        for step in self.steps:
            if step.test and step.test.learner_names & names:
                step.test.hidden_tail = None

    def _add_test(self, cell: MasterCell, whole: list[Statement], visible: list[Statement]) -> None:
        self.trusted_nodes += [statement.node for statement in whole]
        binds = union(statement.binds for statement in whole)
        reads = union(statement.reads for statement in whole)
        self.owners.give_test(whole)
        self.provided_data -= binds
        position = len(self.steps) - 1
        reads = self.test_reads[position] = self.owners.with_callees(reads)
        self.reach.require(cell.source, whole)

        dumps = [[ast.dump(statement.node) for statement in part] for part in (whole, visible)]
        is_tail = dumps[0][: len(visible)] == dumps[1]
        hidden = whole[len(visible) :] if is_tail else whole
        called = self.owners.definitions(self.owners.with_callees(union(s.reads for s in hidden)))
        # As in a notebook, a final semicolon silences the last value.
        valued = not cell.source.rstrip().endswith(";")
        self.steps[-1].claimed = binds - self.owners.learner - self.state
        reached = whole + self.owners.definitions(reads)
        changing = changed_under_any_name(reached) - self.owners.imported
        learner_names = self.owners.learner_names(reads)
        provided_data = reads & self.provided_data & self.owners.judge
        opening = list(itertools.takewhile(lambda s: s.is_import, visible))
        changes_shared_data = bool(changing & (learner_names | provided_data))
        self.steps[-1].test = Test(
            grade_id=cell.grade_id,
            points=cell.points,
            visible_source=cell.released,
            visible=compiled(visible, valued and not hidden, self.forwarded),
            whole=compiled(whole, valued, self.forwarded) if hidden else None,
            hidden_tail=compiled(hidden, valued, self.forwarded) if hidden and is_tail else None,
            reads=reads,
            learner_names=learner_names | (reads & self.state - provided_data),
            opening_imports=_imports(opening),
            later_imports=_imports(visible[len(opening) :]),
            visible_names=union(s.binds for s in visible if not s.is_import),
            binds=binds,
            hidden_binds=union([*(s.binds for s in hidden), *map(rebound_when_called, called)]),
            editable_cells={
                self.editable_origin[name]
                for name in reads & self.owners.judge & self.editable_origin.keys()
            },
            changing=changing,
            sees_identity=changes_shared_data or any(map(compares_identity, reached)),
            told_apart=union(map(told_apart, whole)),
            state=set(self.state),
            provided_data=provided_data,
            answer_used=self._answer_under_a_condition(whole, binds) if cell.points else "",
            may_end_in_a_display=may_end_in_a_display(whole, self.owners.learner),
            catches_exit=any(map(catches_exit, reached)),
            guarded_names=self._guarded_names(whole, binds),
        )

    def _answer_under_a_condition(self, whole: list[Statement], binds: set[str]) -> str:
        """Empty if the test could also judge by what an earlier one took from an answer."""
        owners = self.owners
        guarded = union(s.reads for s in whole if isinstance(s.node, ast.If))
        if not (answers := owners.with_callees(guarded) & owners.learner - binds):
            return ""
        earlier = union(step.test.binds for step in self.steps if step.test) - owners.imported
        earlier -= union(definition.binds for definition in owners.definitions(earlier))
        return "" if earlier & read_before_bound(whole, owners.with_callees) else min(answers)

    def _guarded_names(self, whole: list[Statement], binds: set[str]) -> set[str]:
        claims = [claim.reads for statement in whole for claim in assertions(statement)]
        alone = [
            reads for reads in claims if not (reads & binds or self.owners.learner_names(reads))
        ]
        return union(alone) & self.provided_data & self.owners.judge

    def _note_what_outlives_each_test(self) -> None:
        by_tests: set[str] = set()
        by_cells: set[str] = set()
        rebound: set[str] = set()
        for position, inherited in reversed(self.inherited.items()):
            if not (test := self.steps[position].test):
                by_cells |= inherited
                rebound |= self.steps[position].released & by_tests
                continue
            later = by_tests | by_cells | self.forwarded
            test.shares = inherited | (test.binds & later)
            test.read_by_cells = test.binds & by_cells
            test.left_to_answers = test.binds & rebound
            rebound -= test.left_to_answers
            if test.hidden_binds & later:
                test.hidden_tail = None
            by_tests |= inherited

    def _choose_provided_cells(self) -> None:
        """Backwards, so that the judge runs only those that some test may depend on."""
        read_by_tests, imported = union(self.test_reads.values()), self.owners.imported
        linked = linked_data(self.judge_statements.values(), read_by_tests)
        given = [statement for cell in self.given.values() for statement in cell]
        settable = union(rebound_when_called(s) for s in given if s.is_definition)
        needed: set[str] = set()
        required: set[str] = set()  # without counting the cells that only might matter
        for position, step in reversed(list(enumerate(self.steps))):
            needed |= self.test_reads.get(position, set())
            required |= self.test_reads.get(position, set())
            own, read_later = self.judge_statements.get(position, []), set(needed)
            used = self.used.get(position, set())
            reads = union(s.reads for s in own)
            writes = union(s.binds | s.changes for s in own) - imported
            required -= step.released
            step.is_needed = any(s.binds & required for s in own)
            required |= reads if writes & required and step.is_needed else set()
            # Any call may change its arguments, as `shuffle(xs)` and `rows.pop()` do.
            if writes & needed or (needed and (used & linked or step.has_effect)):
                needed |= reads
            else:
                own = [s for s in own if s.is_import and (s.binds & needed or not s.binds)]
            if own:
                step.provided = compiled(own, valued=False, shared=self.state)
                data = union(s.binds for s in own if not s.is_import and not s.is_definition)
                step.made = data - step.released
                step.shared = step.made & read_by_tests
                step.read_later = data & (read_later | union(s.reads_later for s in own))
                step.handled = (used & linked | writes & used) - step.made - step.released
                step.is_whole = own == self.given.get(position) and not any(map(moves_a_state, own))
                step.settable = step.inputs & settable
                step.capturing = union(s.binds for s in own if captures_values(s, own))

    def finish(self) -> Plan:
        self._note_what_outlives_each_test()
        self._choose_provided_cells()
        nodes = [node for root in self.trusted_nodes for node in ast.walk(root)]
        return Plan(
            steps=self.steps,
            forwarded=self.forwarded - self.owners.imported - BUILTINS,
            settable=union(node.names for node in nodes if isinstance(node, ast.Global)),
            imported=self.owners.imported,
            attributes={node.attr for node in nodes if isinstance(node, ast.Attribute)},
            fixed_texts=_texts(nodes),
            assert_messages=_texts(node.msg for node in nodes if isinstance(node, ast.Assert)),
            modules=sorted({name for node in self.public_nodes for name in imported_modules(node)}),
        )


def _statements_if_valid(source: str) -> list[Statement]:
    """Cutting a region out of the middle of a statement can leave invalid code."""
    try:
        return statements(source)
    except SyntaxError:
        return []


def _imports(found: list[Statement]) -> str:
    return "\n".join(ast.unparse(statement.node) for statement in found if statement.is_import)


def _texts(nodes: Iterable[ast.AST | None]) -> set[str]:
    texts = (n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str))
    return set(map(encodable, texts))
