"""One pass through a notebook, with a fresh learner process and fresh names in the judge."""

import contextlib
import copy
import functools
import itertools
import os
import socket
import sys
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from typing import Any, Self

from autograder import limits
from autograder.judge.evaluating import evaluate, verdict_of
from autograder.judge.exchange import Unsupported
from autograder.judge.figures import share_figure_commands
from autograder.judge.link import LearnerLink, LearnerLost
from autograder.judge.lookalikes import doubt_on_arguments, doubt_on_globals
from autograder.judge.namespace import Namespace
from autograder.judge.provided import Provided
from autograder.judge.provided_cell import ProvidedCell
from autograder.judge.results import Case, CellRun, Verdict
from autograder.judge.session import Session
from autograder.judge.streams import SharedStreams
from autograder.limits import LimitPassed
from autograder.notebooks.names import words
from autograder.notebooks.plan import Code, Step, Test
from autograder.sandbox.scratch import make_scratch, remove_tree
from autograder.sandbox.seeding import make_repeatable
from autograder.wire.codec import other_than_data
from autograder.wire.messages import Reply, State, Verb
from autograder.wire.streams import SOURCES, drawing_alike, state_of

_SEED = 2
_FIRST_CELLS_SEED = 1_000
_MISHAPS = (Exception, Unsupported, LearnerLost, LimitPassed)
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
        self._start_learner: Callable[[], LearnerLink] = lambda: LearnerLink(
            zygote, root, case.learner_files | case.files, case.limits
        )
        self._names = Namespace(case.plan.forwarded)
        self._history: list[Callable[[], object]] = []
        self._starts: dict[int, dict[str, int | State]] = {}  # by entry, for `drawing_alike`
        self._last_draws: object = None  # of its last cell, as `drawing_alike` reports them
        self._offered: set[str] = set()
        self._restarts = 0
        self._drawn_early: set[str] = set()
        self._unrepeated: set[str] = set()  # variables whose changes a restart has lost
        self._cpu_of_lost_learners = 0.0
        self._output_room = limits.KEPT_OUTPUT_BYTES
        own_code = case.script.own_code
        self._learner_seeds = "random.seed" in own_code
        self._mentioned = words(own_code)
        link = self._start_learner()
        # Apart from the learner's folder, so that no test reads a file that the learner wrote.
        self.scratch = make_scratch(root, case.files)
        os.chdir(self.scratch)
        sys.path.insert(0, self.scratch)
        make_repeatable(_SEED)
        self._provided = Provided(self._names, own_code, self._mentioned)
        self._borrowed = self._mentioned - self._provided.rebound
        self.streams = SharedStreams()
        self._names.session = self._session_with(link)
        share_figure_commands(self._names)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.link.close()
        remove_tree(self.scratch)

    @property
    def _session(self) -> Session:
        return self._names.session

    def _session_with(self, link: LearnerLink) -> Session:
        return Session(link, self._names, self.streams, self._case.plan.attributes)

    def run_entry(self, index: int) -> None:
        source = self._case.script.entries[index].source
        if not source.strip() or index in self.fatal_entries or self._exhausted():
            return
        self._session.begin_step()
        states, starts = self.streams.states(), self._starts.get(index, {})
        seeds = {name: one if isinstance(one, int) else None for name, one in starts.items()}
        try:
            quiet = self._quiet or self._output_room <= 0
            code = self._case.compiled.get(index, b"")
            reply = self._session.ask("run", index, source, quiet, code, seeds)
        except (LearnerLost, Unsupported) as trouble:
            self.fatal_entries.add(index)
            self.runs[index] = CellRun(error="Stopped", message=str(trouble))
            if isinstance(trouble, LearnerLost) and trouble.doubt:
                self.unsettled, self.cell_doubt = True, "a cell ran out of time on the clock"
            return
        self._last_draws = reply.value
        if states:
            self._history.append(lambda: self._session.link.ask("report", streams=states))
        self._history.append(lambda: self._session.ask("run", index, source, True, b"", seeds))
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

    def prepare(self, step: Step, index: int, position: int) -> ProvidedCell:
        """Before the learner's process runs a provided cell."""
        has_answered = any(self._case.script.entries[ran].by_learner for ran in self.runs)
        cell = ProvidedCell(step, self._provided, has_answered and not self._exhausted())
        if step.is_whole and not self.streams.have_parted:
            unshared = SOURCES.keys() - self.streams.generators.keys()
            fixed = dict.fromkeys(unshared, _FIRST_CELLS_SEED + position)
            self._starts[index] = fixed | self._learners_streams(unshared)
        return cell

    def _learners_streams(self, unshared: set[str]) -> dict[str, State]:
        """After an answer's seed, a test may count on the numbers that a notebook would draw."""
        reply = Reply()
        if (names := unshared & self.streams.seeded_by_learner.keys()) and not self._exhausted():
            self._session.begin_step()
            with contextlib.suppress(LearnerLost):
                reply = self._session.link.ask("report", streams=dict.fromkeys(names))
        return self.streams.follow_learners_seeds(names & reply.streams.keys(), reply)

    def follow(self, step: Step, cell: ProvidedCell | None, index: int, edited: bool) -> None:
        """The judge's part of a cell that is not a test. Raises what that raises."""
        self._names.hand_over(step.released, step.claimed)
        if cell and step.provided:
            before = self.streams.states()
            with cell.running(self.streams):
                with drawing_alike(self._starts.get(index, {}), self.streams.generators) as draws:
                    evaluate(step.provided, self._names)
                if draws and not self._exhausted():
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
            self.enquire("report")

    def run_test(self, test: Test, code: Code, hidden: bool) -> Verdict:
        self.changed_variables = False
        if limit := self._exhausted():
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
        verdict = verdict_of(test, code, hidden, self._names, self._case)
        trouble = self._session.trouble
        self.unsettled |= isinstance(trouble, LearnerLost) and trouble.doubt
        self.changed_variables = self._session.copies.changed_in_this_step
        if verdict.passed:
            checked = self._provided.changed_by_learner(used & compared)
            verdict.needs.changed_data = checked
            if needs and (checked := checked - needs.changed_data):
                return Verdict(hidden=hidden, doubt=_CHANGED.format(min(checked)))
        elif not (verdict.limit or verdict.doubt):
            verdict.doubt = self._difference_from_a_notebook(test, verdict)
        return verdict

    def share_visible_names(self, test: Test) -> None:
        """In a notebook, later cells can use what a visible test imported or defined."""
        if test.visible_imports and not self._exhausted():
            self._do_and_record(lambda: self._session.ask("run", -1, test.visible_imports, True))
        wanted = (test.visible_names & self._borrowed) | test.read_by_cells
        # It may have failed before it bound a name, and the judge's value may be an old one.
        self._offer(wanted & (self._names.newly_bound | test.reads))

    def bookmark(self) -> Bookmark:
        names = self._names
        is_seeded = self._learner_seeds or self.streams.seedings > 0
        return Bookmark(dict(names), names.claimed, names.released, is_seeded)

    def enquire(self, verb: Verb, *arguments: Any) -> Reply:
        """Asks the learner's process outside any test. The reply is empty if it cannot answer."""
        if not self._exhausted():
            self._session.begin_step()
            with contextlib.suppress(LearnerLost, Unsupported):
                return self._session.ask(verb, *arguments)
        return Reply()

    def return_to(self, bookmark: Bookmark) -> None:
        self._names.clear()
        self._names.update(bookmark.names)
        self._names.claimed, self._names.released = bookmark.claimed, bookmark.released

    def _difference_from_a_notebook(self, test: Test, failure: Verdict) -> str:
        stale = self._unrepeated | self._session.copies.out_of_step
        if used := stale & (self._mentioned | self._case.plan.forwarded):
            return f"the learner's `{min(used)}` lacks a change made during a test"
        if used := self._drawn_early & test.reads:
            return f"the provided `{min(used)}` may repeat random numbers that the answer drew"
        doubt = not failure.unanswered and doubt_on_arguments(
            failure, test, self._names, self._case.script
        )
        if doubt or self._exhausted():
            return doubt or ""
        return self._provided.doubt_on(failure, test) or doubt_on_globals(
            test, self._names, self._mentioned
        )

    def _offer(self, names: set[str], in_place: Set[str] = frozenset()) -> None:
        for name in sorted(names & self._names.keys()):
            if self._exhausted():
                return
            self._offered.add(name)
            self._names.bound_by_tests.discard(name)
            value = self._names[name]
            is_data = not other_than_data(value)
            # A replay needs the value as it is now, since later cells may change it in place.
            as_it_is = copy.deepcopy(value) if is_data and not state_of(value) else value
            values = itertools.chain([value], itertools.repeat(as_it_is))
            action = functools.partial(self._hand_over, name, values, name in in_place)
            if not self._do_and_record(action) and is_data:
                self._provided.unsent.add(name)

    def _hand_over(self, name: str, values: Iterator[object], in_place: bool) -> None:
        if not self._session.bind_if_held(name, value := next(values)):
            self._session.bind(name, value, in_place)

    def _do_and_record(self, action: Callable[[], object]) -> bool:
        # These are courtesies. If one cannot be done, the tests that need it will say so.
        with contextlib.suppress(*_MISHAPS):
            action()
            self._history.append(action)
            return True
        return False

    def _exhausted(self) -> str:
        """Replaces a lost learner process. Returns the limit that forbids going on, if any."""
        while True:
            link = self._session.link
            allowance = self._case.limits.notebook_seconds
            if self._cpu_of_lost_learners + link.cpu_seconds > allowance:
                return f"the limit of {allowance:g} CPU seconds in all"
            if not link.lost:
                return ""
            if self._restarts == limits.RESTARTS:
                return f"the limit of {limits.RESTARTS} restarts"
            self._restarts += 1
            self._cpu_of_lost_learners += link.cpu_seconds
            link.close()
            self._unrepeated |= self._session.copies.changed
            self._names.session = self._session_with(self._start_learner())
            self._replay()

    def _replay(self) -> None:
        # Its cells draw from the states that were recorded, and not from the judge's.
        shared = self.streams.generators
        for action in list(self._history):
            self._session.begin_step()
            self.streams.generators = {}
            try:
                action()
            except LearnerLost:
                self._history.remove(action)
                break
            except Exception, Unsupported, LimitPassed:
                continue
        self.streams.generators, self.streams.agreed = shared, {}
        # A test's changes are repeated from the judge's own objects.
        for name in sorted(self._offered & self._names.keys() - shared.keys()):
            with contextlib.suppress(*_MISHAPS):
                if name not in self._names.bound_by_tests:
                    self._session.bind_if_held(name, self._names[name])
