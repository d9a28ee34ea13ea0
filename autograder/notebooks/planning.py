"""Decides, from the master alone, which names are the judge's and which the learner's."""

import ast
import builtins
import marshal
from collections.abc import Iterable

from autograder.errors import Refusal
from autograder.notebooks.master import MasterCell, MasterNotebook, Role
from autograder.notebooks.names import (
    Statement,
    assertions,
    changed_when_called,
    has_changing_state,
    statements,
)
from autograder.notebooks.plan import TEST_FILE, Code, Plan, Step, Test
from autograder.notebooks.reach import OutOfReach, require_reach

_BUILTINS = frozenset(vars(builtins)) | {"display", "get_ipython"}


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
    """Walks the master once, keeping track of who owns each name."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.judge_owns: set[str] = set()
        self.learner_owns: set[str] = set()
        self.imported: set[str] = set()
        self.stateful_objects: set[str] = set()
        self.star_import = False
        self.bound_in_secret: set[str] = set()
        self.editable_origin: dict[str, int] = {}
        self.function_reads: dict[str, frozenset[str]] = {}
        self.definitions: dict[str, Statement] = {}
        self.provided_data: set[str] = set()
        self.answer_reads: set[str] = set()
        self.solution_imports: set[str] = set()
        self.judge_statements: dict[int, list[Statement]] = {}
        self.test_reads: dict[int, set[str]] = {}
        self.forwarded: set[str] = set()
        self.trusted_nodes: list[ast.stmt] = []
        self.public_nodes: list[ast.stmt] = []

    def add(self, cell: MasterCell) -> None:
        self.steps.append(Step())
        if not cell.is_code:
            return
        whole = statements(cell.effective_source)
        visible = (
            whole if cell.released == cell.effective_source else _statements_if_valid(cell.released)
        )
        self.public_nodes += [statement.node for statement in visible]
        if not cell.is_answer:
            self.steps[-1].binds = _union(s.binds for s in whole if not s.is_import)
        if cell.role is Role.TEST:
            self._add_test(cell, whole, visible)
        elif cell.is_answer:
            self._add_answer(whole, visible)
        else:
            self._add_provided(whole, editable=cell.role is Role.OPEN)

    def _add_answer(self, whole: list[Statement], visible: list[Statement]) -> None:
        handed_out = {ast.dump(statement.node) for statement in visible}
        for statement in whole:
            # `from statistics import median` inside a solution may itself be the answer.
            is_library = isinstance(statement.node, ast.Import) or (
                statement.is_import
                and (ast.dump(statement.node) in handed_out or statement.binds <= self.imported)
            )
            if is_library:
                unseen = set() if ast.dump(statement.node) in handed_out else statement.binds
                asked_for = unseen - self.imported
                self._give_judge(statement)
                self.solution_imports |= asked_for
            else:
                self.answer_reads |= statement.reads
                self.forwarded |= statement.reads_later
                self._give_learner(statement)

    def _add_provided(self, whole: list[Statement], editable: bool) -> None:
        for statement in whole:
            self.trusted_nodes.append(statement.node)
            if self._needs_learner(statement):
                self._give_learner(statement)
                continue
            self._give_judge(statement)
            makers = [] if statement.is_definition else self._definitions(set(statement.reads))
            if any(map(has_changing_state, makers)):
                self.stateful_objects |= statement.binds
            self.forwarded |= statement.reads_later
            if not (statement.is_import or statement.is_definition):
                self.provided_data |= statement.binds
            if editable and not statement.is_import:
                self.editable_origin |= dict.fromkeys(statement.binds, len(self.steps) - 1)

    def _give_judge(self, statement: Statement) -> None:
        self.judge_statements.setdefault(len(self.steps) - 1, []).append(statement)
        self._claim([statement])
        self.learner_owns -= statement.binds
        self.steps[-1].released -= statement.binds
        self.steps[-1].claimed |= statement.binds

    def _claim(self, found: Iterable[Statement]) -> None:
        for statement in found:
            self.judge_owns |= statement.binds
            called = statement.reads_later if statement.is_definition else frozenset()
            self.function_reads |= dict.fromkeys(statement.binds, called)
            if statement.is_definition:
                self.definitions |= dict.fromkeys(statement.binds, statement)
            if statement.is_import:
                self.solution_imports -= statement.binds
                self.imported |= statement.binds
                self.star_import |= not statement.binds

    def _give_learner(self, statement: Statement) -> None:
        names = statement.binds | (statement.changes - self.imported - _BUILTINS)
        self.judge_owns -= names
        self.imported -= names
        self.learner_owns |= names
        self.steps[-1].released |= names
        self.steps[-1].claimed -= names
        for step in self.steps:
            if step.test and step.test.learner_names & names:
                step.test.hidden_tail = None

    def _add_test(self, cell: MasterCell, whole: list[Statement], visible: list[Statement]) -> None:
        self.trusted_nodes += [statement.node for statement in whole]
        binds = _union(statement.binds for statement in whole)
        reads = _union(statement.reads for statement in whole)
        self._claim(whole)
        self.provided_data -= binds
        self.judge_owns -= self.learner_owns
        reads = self.test_reads[len(self.steps) - 1] = self._with_callees(reads)
        self._require_reach(cell, whole, reads)
        leans_on_secrets = (reads & self.bound_in_secret) - binds

        dumps = [[ast.dump(statement.node) for statement in part] for part in (whole, visible)]
        is_tail = dumps[0][: len(visible)] == dumps[1]
        hidden = whole[len(visible) :] if is_tail else whole
        bound_in_secret = _union(statement.binds for statement in hidden)
        self.bound_in_secret |= bound_in_secret
        # As in a notebook, a final semicolon silences the last value.
        valued = not cell.source.rstrip().endswith(";")
        has_secrets = bool(hidden or leans_on_secrets)
        can_wait = bool(hidden) and is_tail and not leans_on_secrets
        self.steps[-1].claimed = binds - self.learner_owns
        self.steps[-1].test = Test(
            grade_id=cell.grade_id,
            points=cell.points,
            visible_source=cell.released,
            visible=_compiled(visible, valued and not has_secrets),
            whole=_compiled(whole, valued) if has_secrets else None,
            hidden_tail=_compiled(hidden, valued) if can_wait else None,
            learner_names=self._learner_names(reads),
            visible_imports="\n".join(ast.unparse(s.node) for s in visible if s.is_import),
            visible_names=_union(s.binds for s in visible if not s.is_import) - bound_in_secret,
            editable_cells={
                self.editable_origin[name]
                for name in reads & self.judge_owns & self.editable_origin.keys()
            },
            guarded_names=self._guarded_names(whole, binds),
        )

    def _guarded_names(self, whole: list[Statement], binds: set[str]) -> set[str]:
        claims = [claim.reads for statement in whole for claim in assertions(statement)]
        alone = [reads for reads in claims if not (reads & binds or self._learner_names(reads))]
        return _union(alone) & self.provided_data & self.judge_owns

    def _require_reach(self, cell: MasterCell, whole: list[Statement], reads: set[str]) -> None:
        code = [statement.node for statement in (*whole, *self._definitions(reads))]
        require_reach(cell.source, code, self.imported)
        if not self._learner_names(reads) and (asked_for := reads & self.solution_imports):
            raise OutOfReach(f"checks only that `{min(asked_for)}` was imported, as the judge does")
        # Each process has its own copy of a provided function, and of what that changes.
        called = self._definitions(self._with_callees(self.answer_reads))
        tallies = _union(map(changed_when_called, called)) & self.judge_owns - self.imported
        tallies |= self.stateful_objects & self.answer_reads & self.judge_owns
        if watched := tallies & _union(statement.reads for statement in whole):
            raise OutOfReach(f"reads `{min(watched)}`, which changes only in the learner's process")

    def _definitions(self, names: set[str]) -> list[Statement]:
        return [
            self.definitions[n] for n in sorted(names & self.judge_owns & self.definitions.keys())
        ]

    def _needs_learner(self, statement: Statement) -> bool:
        # A function looks its globals up when it is called, so the judge can define it now.
        reads = statement.reads_now if statement.is_definition else statement.reads
        # A loop reads names that it binds itself. Those count only if they are the learner's.
        return bool(self._learner_names(reads - statement.binds) or reads & self.learner_owns)

    def _learner_names(self, reads: Iterable[str]) -> set[str]:
        names = self._with_callees(reads)
        unknown = set() if self.star_import else names - self.judge_owns - _BUILTINS
        return (names & self.learner_owns) | {n for n in unknown if not n.startswith("__")}

    def _with_callees(self, reads: Iterable[str]) -> set[str]:
        found, waiting = set(), list(reads)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.function_reads.get(name, ()) if name in self.judge_owns else ()
        return found

    def finish(self) -> Plan:
        # Backwards, so that the judge runs only the provided cells that some test needs.
        needed: set[str] = set()
        for position in reversed(range(len(self.steps))):
            needed |= self.test_reads.get(position, set())
            own = self.judge_statements.get(position, [])
            if any((s.binds | s.changes) & needed - self.imported or _has_effect(s) for s in own):
                needed |= _union(statement.reads for statement in own)
            else:
                own = [s for s in own if s.is_import and (s.binds & needed or not s.binds)]
            if own:
                step = self.steps[position]
                step.provided = _compiled(own, valued=False)
                data = _union(s.binds for s in own if not s.is_import and not s.is_definition)
                step.shared = data & _union(self.test_reads.values()) - step.released
        nodes = [node for root in self.trusted_nodes for node in ast.walk(root)]
        return Plan(
            steps=self.steps,
            forwarded=self.forwarded - self.imported - _BUILTINS,
            imported=self.imported,
            fixed_texts=_texts(nodes),
            assert_messages=_texts(node.msg for node in nodes if isinstance(node, ast.Assert)),
            modules=sorted({name for node in self.public_nodes for name in _modules(node)}),
        )


def _statements_if_valid(source: str) -> list[Statement]:
    """Cutting a region out of the middle of a statement can leave invalid code."""
    try:
        return statements(source)
    except SyntaxError:
        return []


def _has_effect(statement: Statement) -> bool:
    """Seeding, and writing a file, bind no name and still matter to later cells."""
    words = {
        node.attr if isinstance(node, ast.Attribute) else node.id
        for node in ast.walk(statement.node)
        if isinstance(node, ast.Attribute | ast.Name)
    }
    return not statement.is_definition and bool(words & {"seed", "open", "save", "to_csv", "path"})


def _compiled(found: list[Statement], valued: bool) -> Code:
    nodes = [statement.node for statement in found]
    value = None
    if valued and nodes and isinstance(last := nodes[-1], ast.Expr):
        nodes.pop()
        value = marshal.dumps(compile(ast.Expression(last.value), TEST_FILE, "eval", optimize=0))
    body = compile(ast.Module(nodes, []), TEST_FILE, "exec", optimize=0)
    return Code(marshal.dumps(body), value)


def _modules(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return []


def _texts(nodes: Iterable[ast.AST | None]) -> set[str]:
    return {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}


def _union(sets: Iterable[Iterable[str]]) -> set[str]:
    return {name for names in sets for name in names}
