"""What is stored about each student's work. These shapes are part of the folder's format."""

import enum
from datetime import datetime

from msgspec import Struct

from autograder.judge.results import Ruling
from autograder.notebooks.script import Script


class Lms(enum.StrEnum):
    NONE = ""
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    GRADESCOPE = "gradescope"


class Origin(Struct, frozen=True):
    """A student, as a download calls them."""

    lms: Lms
    id: str
    name: str = ""
    number: str = ""  # a student number beside the id

    @property
    def account(self) -> tuple[Lms, str]:
        return self.lms, self.id


class Handed(Struct):
    """The attempt that counts."""

    attempt_id: str
    origins: list[Origin] = []  # this attempt's comes first
    time: datetime | None = None  # with no zone where the download gives none
    marked_late: bool | None = None  # all that Canvas says of the time
    order: int = 0
    troubles: list[str] = []  # files that could not be read
    earlier: list[str] = []  # the ids of superseded attempts
    earlier_times: list[datetime] = []
    filed: float = 0.0  # when the grader first saw it, in Unix time
    saved: float = 0.0  # when its download was written to disk, in Unix time
    fetched: float = 0.0  # as `saved`, but when it was unpacked if it is a folder
    time_is_bound: bool = False  # from a later worksheet, so it may be that of a later upload
    content_id: str = ""  # unlike the attempt's id, it ignores the files' names
    stated: tuple[datetime, str] | None = None  # a `handed_in` time, and the content it was for

    @property
    def lms(self) -> Lms:
        return self.origins[0].lms if self.origins else Lms.NONE

    @property
    def name(self) -> str:
        return next((origin.name for origin in self.origins if origin.name), "")


class Filed(Struct):
    """One file of a download. `reason` is empty when it is part of an attempt."""

    path: str
    student: str = ""
    attempt_id: str = ""
    name: str = ""  # within the attempt
    reason: str = ""


class TaskResult(Struct, omit_defaults=True):
    notebook: str
    grade_id: str
    score: float | None  # None until a person marks it
    answer: str  # a digest of the work that a mark given now would be about
    doubt: str = ""
    diagnosis: str = ""


class Summary(Struct):
    """`tasks` is empty when nothing could be read."""

    tasks: list[TaskResult]
    notes: list[str] = []
    doubts: list[str] = []  # about the submission as a whole
    reopened: dict[str, str] = {}  # by `answers.address`, why an earlier mark no longer stands
    unscored: dict[str, str] = {}  # by address, the ids of answers that take only a comment
    doubted: str = ""  # the content of which `doubts` were raised
    last_readable: list[TaskResult] = []


class NotebookWork(Struct):
    script: Script
    ruling: Ruling


Work = dict[str, NotebookWork]
