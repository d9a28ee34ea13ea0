"""Stores the attempts in a download, and decides which of each student's attempts counts."""

from datetime import UTC, datetime

from autograder.enrolling import Enrolment
from autograder.intake.attempts import Attempt, Intake
from autograder.notebooks.master import digest
from autograder.roster.people import Roster
from autograder.store.archive import keep_attempt
from autograder.store.ledger import Ledger
from autograder.store.records import Filed, Handed, Lms
from autograder.store.succession import counting

_TOGETHER = 600  # seconds, at most, between saving a download and its worksheet


def file_attempts(intake: Intake, ledger: Ledger, enrolment: Enrolment) -> None:
    known, now = ledger.handed(), datetime.now(UTC)
    current: dict[str, Handed] = {}
    filed = [Filed(path, reason=f"ignored: {why}") for path, why in intake.ignored.items()]
    filed += [Filed(path, reason=reason) for path, reason in intake.aside.items()]
    for student, attempt in _by_student(intake.attempts, enrolment):
        files, troubles = attempt.contents()
        attempt_id = keep_attempt(ledger.folder, student, files)
        new = Handed(attempt_id, [attempt.origin], attempt.time, attempt.marked_late, attempt.order)
        new.troubles, new.filed = troubles, now.timestamp()
        new.content_id = digest(*sorted(files.values()))
        new.saved = max((item.saved for item in attempt.files.values()), default=0)
        new.fetched = max((item.fetched for item in attempt.files.values()), default=0)
        previous = current.get(student) or known.get(student)
        current[student] = counting(previous, new) if previous else new
        for name, item in attempt.files.items():
            filed.append(Filed(str(item.path), student, attempt_id, name))
        for item in attempt.receipts:
            filed.append(Filed(str(item.path), student, reason="read as the attempt's receipt"))
    ledger.note_files(filed)
    ledger.hand_in(current)


def take_times(worksheet: Roster, ledger: Ledger) -> None:
    """A worksheet has each student's last upload, which may not be the one that was downloaded."""
    times = {person.download_id: person.time for person in worksheet.people if person.time}
    timed = {}
    for student, handed in ledger.handed().items():
        time = times.get(handed.origins[0].id) if handed.lms is Lms.MOODLE else None
        is_stale = worksheet.saved < min(handed.saved, handed.fetched) - _TOGETHER
        if time and not (handed.time or time in handed.earlier_times or is_stale):
            handed.time_is_bound = worksheet.saved > handed.fetched + _TOGETHER
            handed.time, timed[student] = time, handed
    ledger.hand_in(timed)


def _sequence(attempt: Attempt) -> tuple[float, int]:
    time = attempt.time
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() if time else 0, attempt.order


def _by_student(attempts: list[Attempt], enrolment: Enrolment) -> list[tuple[str, Attempt]]:
    """Files under two ids of one student, with nothing to order them by, are one attempt."""
    joined: dict[tuple[str, datetime | None, int], Attempt] = {}
    for attempt in sorted(attempts, key=_sequence):
        student = enrolment.students[attempt.origin.account]
        first = joined.setdefault((student, attempt.time, attempt.order), attempt)
        if first is not attempt:
            first.receipts += attempt.receipts
            for name, item in attempt.files.items():
                first.add(name, item)
    return [(student, attempt) for (student, *_), attempt in joined.items()]
