"""Describes an exception to the judge."""

import errno
import re
import traceback

from autograder import limits
from autograder.learner.compiling import CELL_PREFIX
from autograder.learner.outputs import encodable
from autograder.limits import LimitPassed, Limits
from autograder.wire.exceptions import lineage_of
from autograder.wire.messages import DENIALS, Failure

_LONGEST_MESSAGE = 2_000
# As libraries word it that have exceptions of their own.
_DENIED = re.compile(
    r"Operation not permitted|Permission denied|PermissionDenied"
    r"|nltk\.download|unable to open database file"
)
_LONGEST_CHAIN = 20


def failure_of(error: BaseException, chosen: Limits) -> Failure:
    lineage = lineage_of(error)
    failure = Failure([name for _, name in lineage], [module for module, _ in lineage])
    places = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
    for name, line in places:
        number = name.removeprefix(CELL_PREFIX).removesuffix(">")
        if name.startswith(CELL_PREFIX) and number.isdecimal():
            failure.entry, failure.line = int(number), line
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    failure.message = encodable(str(message)[:_LONGEST_MESSAGE])
    is_the_learners = failure.modules[0] in ("builtins", "__main__") and _ends_in_a_cell(places)
    is_worded = not is_the_learners and bool(_DENIED.search(failure.message))
    failure.is_denial = is_worded or _follows_a_denial(error)
    if isinstance(error, LimitPassed):
        failure.limit = failure.message
    elif isinstance(error, MemoryError):
        failure.limit = chosen.memory_message
    elif isinstance(error, OSError) and error.errno == errno.EFBIG:
        failure.limit = f"the limit of {limits.FILE_BYTES // limits.MB} MB for one file"
    return failure


def _ends_in_a_cell(places: list[tuple[str, int]]) -> bool:
    return bool(places) and places[-1][0].startswith(CELL_PREFIX)


def _follows_a_denial(error: BaseException) -> bool:
    for _ in range(_LONGEST_CHAIN):
        if any(kind.__name__ in DENIALS for kind in type(error).__mro__):
            return True
        cause = error.__cause__ or error.__context__
        if cause is None or _was_dealt_with(cause, error):
            break
        error = cause
    return False


def _was_dealt_with(cause: BaseException, error: BaseException) -> bool:
    """The learner's own code caught it, and `error` does not pass it on."""
    caught = cause.__traceback__
    is_caught = caught is not None and caught.tb_frame.f_code.co_filename.startswith(CELL_PREFIX)
    return is_caught and error.__cause__ is None and str(cause) not in str(error)
