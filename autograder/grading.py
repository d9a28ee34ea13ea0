"""A whole run: download, attempts, judge, gradebook, feedback and grades."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from autograder.deadlines.reading import read_deadlines
from autograder.errors import Refusal
from autograder.examiner import Examiner
from autograder.executors import executor_for
from autograder.intake.attempts import Attempt
from autograder.intake.downloads import opened_download
from autograder.limits import Limits
from autograder.roster.reading import read_roster
from autograder.store.folder import GradingFolder
lazy from autograder.standing import Standing

Progress = Callable[[int, int], None]
_CONVINCING = 3  # notebooks of this assignment, more than of others


@dataclass(frozen=True)
class Request:
    assignment: Path
    submissions: Path
    out: Path
    jobs: int = 2
    limits: Limits = Limits()
    scheduler: str = ""  # a Dask scheduler's address
    unreleased_tag: str = ""
    protected: tuple[Path, ...] = ()  # more that learner code must not read
    roster: Path | None = None


@dataclass(frozen=True)
class Outcome:
    folder: GradingFolder
    # Quoted, or the dataclass would import nbgrader before the warm process has been started.
    standings: list["Standing"]  # noqa: UP037
    graded_now: int
    ignored: dict[str, str]
    notices: list[str]


def grade(request: Request, progress: Progress = lambda done, total: None) -> Outcome:
    protected = [request.submissions, request.out, *request.protected]
    examiner = Examiner(request.assignment, protected, request.limits, request.unreleased_tag)
    folder = GradingFolder(request.out, examiner.master.name)
    roster = read_roster(request.roster) if request.roster else None
    read_deadlines(request.out)  # so that a fault in it is refused at once
    with (
        opened_download(request.submissions, request.out, examiner.master) as intake,
        executor_for(examiner.setting, request.jobs, request.scheduler) as (executor, jobs),
    ):
        if not intake.attempts:
            raise Refusal(f"{request.submissions} holds no submission for {folder.assignment}.")
        _refuse_another_assignments(intake.attempts, examiner)
        # nbgrader takes a second to import, and the warm process is starting meanwhile.
        from autograder.batches import Batches
        from autograder.enrolling import enrol
        from autograder.filing import file_attempts, take_times
        from autograder.publishing import Publisher
        from autograder.store.ledger import open_ledger

        with open_ledger(folder) as ledger:
            secrets = filter(None, (folder.gradebook, intake.sample))
            examiner.secret_files += [str(path.resolve()) for path in secrets]
            examiner.proof = ledger.proof(examiner.fingerprint) or examiner.prove(executor)
            ledger.adopt(examiner.master, examiner.fingerprint, examiner.proof)
            enrolment = enrol(ledger, roster, [attempt.origin for attempt in intake.attempts])
            file_attempts(intake, ledger, enrolment)
            if roster:
                take_times(roster, ledger)
            publisher = Publisher(ledger, enrolment)
            count = Batches(examiner, ledger, publisher, executor, jobs).grade_stale(progress)
            standings = publisher.finish()
    return Outcome(folder, standings, count, intake.ignored, publisher.notices)


def _refuse_another_assignments(attempts: list[Attempt], examiner: Examiner) -> None:
    """Next week's download would supersede the work of the whole class."""
    own, others = 0, []
    for attempt in attempts:
        choice = examiner.choose(*attempt.contents())
        own += bool(choice.scripts)
        if choice.has_other_work and not choice.scripts:
            others.append(" ".join(choice.notes[:1]))
        if own - len(others) >= _CONVINCING:
            return
    if len(others) > max(own, 1):
        raise Refusal(
            f"Nothing was graded or stored, because this looks like another assignment's download: "
            f"{len(others)} of its {len(attempts)} submissions are not of {examiner.master.name}. "
            f"For example, {others[0]}"
        )
