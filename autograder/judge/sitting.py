"""One pass through a notebook, with a fresh learner process and fresh names in the judge."""

import contextlib
import functools
import os
import socket
import sys
from collections.abc import Set
from dataclasses import dataclass
from typing import Any, Self

from autograder import limits
from autograder.judge.borrowing import borrowed, computed_from
from autograder.judge.candidate import Candidate
from autograder.judge.evaluating import evaluate, verdict_of
from autograder.judge.exchange import Unsupported
from autograder.judge.figures import share_figure_commands
from autograder.judge.lent_patches import in_both_processes
from autograder.judge.link import LearnerLink, LearnerLost
from autograder.judge.lookalikes import doubt_on_arguments, doubt_on_globals
from autograder.judge.namespace import Namespace
from autograder.judge.provided import Provided
from autograder.judge.provided_cell import ProvidedCell
from autograder.judge.reflection import reflect
from autograder.judge.results import Case, CellRun, Verdict
from autograder.judge.session import Session
from autograder.judge.stale_files import StaleFiles
from autograder.judge.streams import SharedStreams
from autograder.notebooks.names import words
from autograder.notebooks.plan import Code, Step, Test
from autograder.sandbox.scratch import make_scratch, remove_tree
from autograder.sandbox.seeding import make_repeatable
from autograder.wire.messages import Reply, State
from autograder.wire.streams import SOURCES, drawing_alike

_SEED = 2
_FIRST_CELLS_SEED = 1_000
_CHANGED = "the learner changed the provided `{}`, which the test checks"


@dataclass
class Bookmark:
    """The judge's names at one point, so that a test can be run, or continued, later."""

    names: dict[str, Any]
    claimed: set[str]
    released: set[str]
    is_seeded: bool  # whether anything has yet seeded a global generator


class Sitting:
    def __init__(self, case: Case, zygote: socket.socket, root: str, quiet: bool) -> None:
        self.runs: dict[int, CellRun] = {}
        self.fatal_entries: set[int] = set()
        self.unsettled = False
        self.cell_doubt = ""
        self.changed_variables = False  # by the last test, of those that the learner also has
        self._case = case
        self._quiet = quiet
        self._names = Namespace(case.plan)
        self._starts: dict[int, dict[str, int | State]] = {}  # by entry, for `drawing_alike`
        self._last_draws: object = None  # of its last cell, as `drawing_alike` reports them
        self._kept_back: dict[int, set[str]] = {}  # by a test's entry, what the learner lacks of it
        self._drawn_early: set[str] = set()
        self._output_room = limits.KEPT_OUTPUT_BYTES
        own_code = case.script.own_code
        self._learner_seeds = "random.seed" in own_code
        self._mentioned = words(own_code)
        # Apart from the learner's folder, so that no test reads a file that the learner wrote.
        self.scratch = make_scratch(root, case.files)
        self._stale = StaleFiles(self.scratch)
        os.chdir(self.scratch)
        sys.path.insert(0, self.scratch)
        make_repeatable(_SEED)
        self.streams = SharedStreams()
        files = case.learner_files | case.files
        start = functools.partial(LearnerLink, zygote, root, files, case.limits)
        self.candidate = Candidate(start, self._names, self.streams, case)
        self._provided = Provided(self._names, own_code, self._mentioned, self.candidate.unsent)
        share_figure_commands(self._names)
        reflect(self._names)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.link.close()
        remove_tree(self.scratch)

    @property
    def _session(self) -> Session:
        return self._names.session

    def run_entry(self, index: int) -> None:
        source = self._case.script.entries[index].source
        if not source.strip() or index in self.fatal_entries or self.candidate.exhausted():
            return
        starts = self._starts.get(index, {})
        seeds = {name: one if isinstance(one, int) else None for name, one in starts.items()}
        try:
            quiet = self._quiet or self._output_room <= 0
            with self._watching_files(index):
                reply = self.candidate.run_cell(index, source, quiet, seeds)
        except (LearnerLost, Unsupported) as trouble:
            self.fatal_entries.add(index)
            self.runs[index] = CellRun(error="Stopped", message=str(trouble))
            if isinstance(trouble, LearnerLost) and trouble.doubt:
                self.unsettled, self.cell_doubt = True, "a cell ran out of time on the clock"
            return
        self._last_draws = reply.value
        run = self.runs[index] = CellRun()
        for output in reply.outputs[:200]:
            self._output_room -= len(output.text) + len(output.png)
            if self._output_room >= 0:
                run.outputs.append(output)
        if failure := reply.failure:
            run.error = "Stopped" if failure.limit else "".join(failure.kinds[:1])[:80]
            message = f"It passed {failure.limit}." if failure.limit else failure.message
            run.message = message[: limits.KEPT_CHARACTERS]
            run.line = failure.line if failure.entry == index else 0
            if failure.is_denial:
                run.is_denied = True
                self.cell_doubt = f"a cell raised {run.error}, which the grader may have caused"

    def _watching_files(self, index: int) -> contextlib.AbstractContextManager[None]:
        case = self._case  # the reference's entries are the master's cells
        if case.needs is None and case.plan.steps[index].uses_an_answer:
            return self._stale.watching(self._session.link.scratch, in_test=False)
        return contextlib.nullcontext()

    def prepare(self, step: Step, index: int, position: int) -> ProvidedCell:
        """Before the learner's process runs a provided cell."""
        has_answered = any(self._case.script.entries[ran].by_learner for ran in self.runs)
        cell = ProvidedCell(step, self._provided, has_answered and not self.candidate.exhausted())
        if step.is_whole and not self.streams.have_parted:
            unshared = SOURCES.keys() - self.streams.generators.keys()
            fixed = dict.fromkeys(unshared, _FIRST_CELLS_SEED + position)
            self._starts[index] = fixed | self._learners_streams(unshared)
        return cell

    def _learners_streams(self, unshared: set[str]) -> dict[str, State]:
        """After an answer's seed, a test may count on the numbers that a notebook would draw."""
        reply = Reply()
        names = unshared & self.streams.seeded_by_learner.keys()
        if names and not self.candidate.exhausted():
            self._session.begin_step()
            with contextlib.suppress(LearnerLost):
                reply = self._session.link.ask("report", streams=dict.fromkeys(names))
        return self.streams.follow_learners_seeds(names & reply.streams.keys(), reply)

    def follow(self, step: Step, cell: ProvidedCell | None, index: int, edited: bool) -> None:
        """The judge's part of a cell that is not a test. Raises what that raises."""
        self._names.hand_over(step.released, step.claimed)
        if cell and step.provided:
            before = self.streams.states()
            with cell.running(self.streams), in_both_processes():
                with drawing_alike(self._starts.get(index, {}), self.streams.generators) as draws:
                    evaluate(step.provided, self._names)
                if draws and not self.candidate.exhausted():
                    cell.confirm_alike(draws == self._last_draws)
            if step.after_an_answer and (drawn := self.streams.states()) != before:
                self.catch_up()
                if self.streams.states() != drawn:  # the answer drew too, perhaps the same numbers
                    self._drawn_early |= step.after_an_answer
            # Unseeded random draws must not leave the two with different data.
            self._offer(cell.to_offer(edited), in_place=cell.changed_in_place)
            cell.note_objects()

    def catch_up(self) -> None:
        """With what a cell drew from the shared generators, beyond the judge's part of it."""
        if self.streams.generators:
            self.candidate.enquire("report")

    def run_test(self, test: Test, code: Code, hidden: bool) -> Verdict:
        self.changed_variables = False
        if limit := self.candidate.exhausted():
            return Verdict(limit=True, doubt=f"the test never ran: the notebook passed {limit}")
        if doubt := self._provided.vacuous_check(test):
            return Verdict(hidden=hidden, doubt=doubt)
        needs = None if self._case.needs is None else self._case.needs[test.grade_id]
        used = self._provided.used_by_both(test)
        # The judge's own copy would pass any check that the data was left alone.
        compared = test.guarded_names | (used if test.sees_identity else set())
        changed = self._provided.changed_data(compared, test.sees_identity)
        if checked := changed & test.guarded_names:
            return Verdict(hidden=hidden, doubt=_CHANGED.format(min(checked)))
        verdict = verdict_of(test, code, hidden, self._names, self._case, self._stale)
        trouble = self._session.trouble
        self.unsettled |= isinstance(trouble, LearnerLost) and trouble.doubt
        self.changed_variables = self._session.copies.changed_in_this_step
        if verdict.passed:
            checked = self._provided.changed_by_learner(used & compared)
            verdict.needs.changed_data = checked
            if needs and (checked := checked - needs.changed_data):
                return Verdict(hidden=hidden, doubt=_CHANGED.format(min(checked)))
        elif written := self._stale.dropped:
            verdict.doubt = f"an answer writes `{min(written)}`, which a test then cannot read"
        elif not (verdict.limit or verdict.doubt):
            verdict.doubt = self._difference_from_a_notebook(test, verdict)
        return verdict

    def share_visible_names(self, test: Test, index: int) -> None:
        """In a notebook, later cells can use what a visible test imported or defined."""
        self.candidate.run_imports(test.later_imports)
        used = (test.visible_names & self._mentioned) | test.left_to_answers
        settled = self._names.newly_bound - test.hidden_binds
        wanted = borrowed(used, settled, self._case.script, index) | test.read_by_cells
        # It may have failed before it bound a name, and the judge's value may be an old one.
        self._offer(wanted & (self._names.newly_bound | test.reads))
        if kept_back := used & self._names.newly_bound & self._names.bound_by_tests:
            self._kept_back[index] = kept_back

    def bookmark(self) -> Bookmark:
        names = self._names
        is_seeded = self._learner_seeds or self.streams.seedings > 0
        return Bookmark(dict(names), names.claimed, names.released, is_seeded)

    def return_to(self, bookmark: Bookmark) -> None:
        self._names.clear()
        self._names.update(bookmark.names)
        self._names.claimed, self._names.released = bookmark.claimed, bookmark.released

    def _difference_from_a_notebook(self, test: Test, failure: Verdict) -> str:
        stale = self.candidate.unrepeated | self._session.copies.out_of_step
        if used := stale & (self._mentioned | self._case.plan.forwarded):
            return f"the learner's `{min(used)}` lacks a change made during a test"
        if used := self._drawn_early & test.reads:
            return f"the provided `{min(used)}` may repeat random numbers that the answer drew"
        for index, names in self._kept_back.items():
            sources = computed_from(names, self._case.script, index)
            if used := sources.keys() & test.learner_names:
                return f"a cell reads `{sources[min(used)]}`, and cannot see a test's value for it"
        doubt = not failure.unanswered and doubt_on_arguments(
            failure, test, self._names, self._case.script
        )
        if doubt or self.candidate.exhausted():
            return doubt or ""
        return self._provided.doubt_on(failure, test) or doubt_on_globals(
            test, self._names, self._mentioned
        )

    def _offer(self, names: set[str], in_place: Set[str] = frozenset()) -> None:
        for name in sorted(names & self._names.keys()):
            self.candidate.give(name, name in in_place)
