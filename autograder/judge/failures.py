"""A failure in the learner's process, as an exception in the judge."""

import builtins
from collections.abc import Mapping
from typing import Any

import numpy as np

from autograder.wire.messages import Failure

# Raised inside `all(map(f, inputs))`, these would end the loop early, and the test would pass.
_CONTROL_FLOW = (StopIteration, StopAsyncIteration)


def as_exception(failure: Failure, judge_names: Mapping[str, Any]) -> BaseException | None:
    """Of its nearest known class. None if no test should be able to catch it."""
    for name in failure.kinds:
        own = dict.get(judge_names, name)  # type: ignore[call-overload]
        kind: Any = own or getattr(builtins, name, None) or getattr(np.linalg, name, None)
        is_error = isinstance(kind, type) and issubclass(kind, Exception)
        if is_error and kind not in _CONTROL_FLOW and not issubclass(kind, BaseExceptionGroup):
            error: BaseException = kind.__new__(kind)
            error.args = (failure.message,)
            return error
    return None


def learner_failure(error: BaseException) -> Failure | None:
    """Set if the exception came from the learner's code, and not from the test's."""
    failure: Failure | None = vars(error).get("_learner_failure")
    return failure


def with_failure(error: BaseException, failure: Failure) -> BaseException:
    vars(error)["_learner_failure"] = failure
    return error
