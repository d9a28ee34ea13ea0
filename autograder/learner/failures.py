"""Describes an exception to the judge."""

import errno
import traceback

from autograder import limits
from autograder.learner.compiling import CELL_PREFIX
from autograder.learner.outputs import encodable
from autograder.limits import LimitPassed, Limits
from autograder.wire.exceptions import lineage_of
from autograder.wire.messages import Failure

_LONGEST_MESSAGE = 2_000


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
    if isinstance(error, LimitPassed):
        failure.limit = failure.message
    elif isinstance(error, MemoryError):
        failure.limit = chosen.memory_message
    elif isinstance(error, OSError) and error.errno == errno.EFBIG:
        failure.limit = f"the limit of {limits.FILE_BYTES // limits.MB} MB for one file"
    return failure
