"""A failure in the learner's process, as an exception in the judge."""

from collections.abc import Set
from typing import Any

import numpy as np

from autograder.wire.exceptions import Contents, known_classes, rebuilt
from autograder.wire.messages import Failure

# Inside `all(map(f, inputs))`, a stop would end the loop early. A group needs its members.
_CONTROL_FLOW = (StopIteration, StopAsyncIteration, BaseExceptionGroup)


def as_exception(
    failure: Failure, contents: Contents | None, judge_names: dict[str, Any], spelled: Set[str]
) -> BaseException | None:
    """Of its nearest class that a test could name. None if no test should be able to catch it.

    `spelled` are the attributes in the master's code. Any other library's class could mean
    something to the test's own tools, as `unittest.SkipTest` does.
    """

    def can_be_caught(kind: type[Exception]) -> bool:
        is_usual = kind.__module__ == "builtins" or kind is np.linalg.LinAlgError
        is_known = is_usual or is_named(kind, judge_names, spelled)
        return is_known and not issubclass(kind, _CONTROL_FLOW)

    lineage = list(zip(failure.modules, failure.kinds, strict=False))
    known = list(known_classes(lineage, judge_names))
    if not (kinds := list(filter(can_be_caught, known))):
        return None
    # One real class must descend from them all, or an answer could raise every error at once.
    kinds = [kind for kind in kinds if issubclass(known[0], kind)]
    return rebuilt(
        kinds, failure.kinds[0], failure.message, *(contents or ((failure.message,), {}))
    )


def is_named(kind: type, judge_names: dict[str, Any], spelled: Set[str]) -> bool:
    return kind.__name__ in spelled or any(kind is one for one in judge_names.values())


def learner_failure(error: BaseException) -> Failure | None:
    """Set if the exception came from the learner's code, and not from the test's."""
    failure: Failure | None = vars(error).get("_learner_failure")
    return failure


def with_failure(error: BaseException, failure: Failure) -> BaseException:
    vars(error)["_learner_failure"] = failure
    return error
