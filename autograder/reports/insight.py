"""One page on the whole class: the scores, each task's pass rate, and the common mistakes."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from autograder.notebooks.master import Assignment, MasterCell
from autograder.reports.feedback import templates
from autograder.standing import Standing
from autograder.store.answers import Key
from autograder.store.folder import GradingFolder
from autograder.store.records import Summary

_BINS = 10
_MOST_MISTAKES = 10


def report_path(folder: GradingFolder) -> Path:
    return folder.root / "reports" / f"{folder.assignment}.html"


@dataclass(frozen=True)
class _Task:
    cell: MasterCell
    counts: Counter[str]  # students, by "full", "part", "none" or "open"

    @property
    def decided(self) -> int:
        return self.counts.total() - self.counts["open"]


class Tally:
    """Takes students one at a time, and keeps only counts and totals."""

    def __init__(self, master: Assignment) -> None:
        self._master = master
        self._cells = {(n.name, c.grade_id): c for n in master.notebooks for c in n.graded}
        self._counts: dict[Key, Counter[str]] = defaultdict(Counter)
        self._mistakes: Counter[tuple[Key, str]] = Counter()
        self._scores: list[tuple[float, bool]] = []

    def add(self, standing: Standing, summary: Summary) -> None:
        if standing.score is None:
            return
        is_whole = None not in standing.task_scores.values()
        self._scores.append((standing.auto_score + standing.manual_score, is_whole))
        for task in summary.tasks:
            key = task.notebook, task.grade_id
            score, points = standing.task_scores[key], self._cells[key].points
            if score is None:
                kind = "open"
            elif score >= points and (points or not task.diagnosis):
                kind = "full"
            else:
                kind = "part" if score else "none"
            self._counts[key][kind] += 1
            if task.diagnosis and kind != "full":
                self._mistakes[key, task.diagnosis] += 1

    def page(self, standings: list[Standing]) -> bytes:
        top = self._master.max_score
        scores = [score for score, _ in self._scores]
        bins: list[Counter[bool]] = [Counter() for _ in range(_BINS)]
        for score, is_whole in self._scores:
            place = int(round(_BINS * score / top, 9)) if top else 0
            bins[max(0, min(place, _BINS - 1))][is_whole] += 1
        mistakes = sorted(self._mistakes.items(), key=lambda pair: (-pair[1], pair[0]))
        return (
            templates()
            .get_template("report.html")
            .render(
                master=self._master,
                statuses=Counter(standing.status for standing in standings).most_common(),
                scored=len(scores),
                median=statistics.median(scores or [0]),
                mean=statistics.fmean(scores or [0]),
                partial=sum(not is_whole for _, is_whole in self._scores),
                late=sum(standing.late_penalty > 0 for standing in standings),
                bins=bins,
                tallest=max(one.total() for one in bins),
                tasks=[_Task(c, self._counts[key]) for key, c in self._cells.items() if c.points],
                mistakes=[(self._cells[k], text, n) for (k, text), n in mistakes[:_MOST_MISTAKES]],
            )
            .encode()
        )
