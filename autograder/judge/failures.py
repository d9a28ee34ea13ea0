"""A failure in the learner's process, as an exception in the judge."""

from collections.abc import Set
from typing import Any

import numpy as np

from autograder.wire.exceptions import Contents, known_classes, rebuilt
from autograder.wire.messages import Failure

# Raised inside `all(map(f, inputs))`, these would end the loop early, and the test would pass.
_CONTROL_FLOW = (StopIteration, StopAsyncIteration)


def as_exception(
    failure: Failure, contents: Contents | None, judge_names: dict[str, Any], spelled: Set[str]
) -> BaseException | None:
    """Of its nearest class that a test could name. None if no test should be able to catch it.

    `spelled` are the attributes in the master's code. Any other library's class could mean
    something to the test's own tools, as `unittest.SkipTest` does.
    """
    for kind in known_classes(list(zip(failure.modules, failure.kinds, strict=False)), judge_names):
        name = kind.__name__
        is_usual = kind.__module__ == "builtins" or kind is np.linalg.LinAlgError
        is_named = is_usual or name in spelled or any(kind is one for one in judge_names.values())
        if is_named and kind not in _CONTROL_FLOW and not issubclass(kind, BaseExceptionGroup):
            return rebuilt(kind, failure.message, *(contents or ((failure.message,), {})))
    return None


def learner_failure(error: BaseException) -> Failure | None:
    """Set if the exception came from the learner's code, and not from the test's."""
    failure: Failure | None = vars(error).get("_learner_failure")
    return failure


def with_failure(error: BaseException, failure: Failure) -> BaseException:
    vars(error)["_learner_failure"] = failure
    return error
