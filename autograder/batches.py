"""Keeps the judges busy, and records their rulings several at a time.

Woken for each submission, this process would find its caches cold and commit once for each.
"""

import contextlib
from collections.abc import Callable
from concurrent.futures import Executor, Future, as_completed
from dataclasses import dataclass
from itertools import islice

from autograder.examiner import Examiner
from autograder.intake.choosing import Choice
from autograder.judge.results import Ruling
from autograder.limits import MB
from autograder.publishing import Publisher
from autograder.store.archive import kept_files
from autograder.store.ledger import Ledger, Submission
from autograder.store.records import NotebookWork, Work
from autograder.store.succession import has_gone_back
from autograder.summarising import summarise

_MOST_SUBMISSIONS, _MOST_BYTES = 12, 32 * MB
_LONGEST_WAIT = 2.0  # seconds for which a ruling may go unrecorded


@dataclass(eq=False)
class _Pending:
    submission: Submission
    size: int
    choice: Choice
    rulings: dict[str, Future[Ruling]]


@dataclass
class Batches:
    examiner: Examiner
    ledger: Ledger
    publisher: Publisher
    executor: Executor
    jobs: int

    def grade_stale(self, progress: Callable[[int, int], None]) -> int:
        """Returns how many were graded."""
        stale = [s.student for s in self.ledger.submissions() if not self.ledger.is_settled(s)]
        waiting = list(reversed(stale))
        pending: list[_Pending] = []
        while waiting or pending:
            progress(len(stale) - len(waiting) - len(pending), len(stale))
            while waiting and self._has_room(pending):
                pending.append(self._start(waiting.pop()))
            self._wait_until_few_are_left(pending)
            finished = [p for p in pending if all(f.done() for f in p.rulings.values())]
            pending = [p for p in pending if p not in finished]
            self._finish(finished)
        progress(len(stale), len(stale))
        return len(stale)

    @property
    def _reserve(self) -> int:
        """Enough notebooks for the judges to go on with while a batch is recorded."""
        return 2 * self.jobs

    def _has_room(self, pending: list[_Pending]) -> bool:
        is_light = sum(one.size for one in pending) < _MOST_BYTES
        return len(pending) < self._reserve + _MOST_SUBMISSIONS * is_light

    def _wait_until_few_are_left(self, pending: list[_Pending]) -> None:
        rulings = [future for one in pending for future in one.rulings.values()]
        # With fewer notebooks left than submissions, at least one submission is finished.
        wanted = len(rulings) - min(self._reserve, len(pending) - 1)
        with contextlib.suppress(TimeoutError):
            list(islice(as_completed(rulings, _LONGEST_WAIT), max(wanted, 0)))

    def _start(self, student: str) -> _Pending:
        submission = self.ledger.submission(student)
        assert submission is not None
        files = kept_files(self.ledger.folder.attempt(student, submission.handed.attempt_id))
        choice = self.examiner.choose(files, submission.handed.troubles)
        self._doubt_partial_upload(submission, choice)
        if has_gone_back(submission.handed):
            choice.doubts.append(
                "the last export has an earlier submission. If it is old, export again"
            )
        size = sum(map(len, files.values()))
        return _Pending(submission, size, choice, self.examiner.submit(self.executor, choice))

    def _doubt_partial_upload(self, submission: Submission, choice: Choice) -> None:
        """Some students upload their notebooks one at a time."""
        lacking = self.examiner.plans.keys() - choice.scripts.keys()
        for attempt_id in submission.handed.earlier if lacking and choice.scripts else ():
            files = kept_files(self.ledger.folder.attempt(submission.student, attempt_id))
            if found := lacking & self.examiner.choose(files, []).scripts.keys():
                choice.doubts.append(f"{min(found)}.ipynb is only in an earlier attempt")
                return

    def _finish(self, finished: list[_Pending]) -> None:
        works = [(one, self._work(one)) for one in finished]
        master, plans = self.examiner.master, self.examiner.plans
        self.ledger.record(
            [(one.submission, summarise(master, plans, one.choice, w), w) for one, w in works]
        )
        for one, work in works:
            self.publisher.publish(one.submission, work)

    def _work(self, one: _Pending) -> Work:
        return {
            name: NotebookWork(one.choice.scripts[name], self.examiner.ruling(name, future))
            for name, future in one.rulings.items()
        }
