"""Requests to the learner's process, and their replies as values or as exceptions."""

import abc
from collections.abc import Callable, Set
from typing import Any, NoReturn

from autograder.judge.failures import as_exception, with_failure
from autograder.judge.identities import Identities
from autograder.judge.lent_patches import LentPatches
from autograder.judge.link import LearnerLink, LearnerLost
from autograder.judge.streams import SharedStreams
from autograder.limits import LimitPassed
from autograder.wire.codec import References, Seen, decode, encode
from autograder.wire.messages import Reply
from autograder.wire.verbs import MAY_SEED, NEED_THE_STREAMS, USE_AN_ANSWER, Verb


class Unsupported(BaseException):
    """The test did something with a learner's object that cannot be done across processes."""


class Exchange(abc.ABC):
    """`trouble` outlasts a test's own `except:`, so that swallowing it earns nothing."""

    _references: References

    def __init__(
        self,
        link: LearnerLink,
        judge_names: dict[str, Any],
        streams: SharedStreams,
        spelled: Set[str],
    ) -> None:
        self.link, self.judge_names = link, judge_names
        self.trouble: BaseException | None = None
        self._streams, self.spelled = streams, spelled
        self._identities, self.patches = Identities(), LentPatches()

    def refuse(self, operation: str) -> NoReturn:
        self._fail(Unsupported(f"the test needs {operation}, which cannot cross to the judge"))

    def ask(self, verb: Verb, *arguments: Any) -> Reply:
        try:
            reply = self._exchange(verb, *arguments)
            while reply.callback:
                reply = self._exchange("resume", *self._call_back(*reply.callback))
        except (LearnerLost, LimitPassed) as trouble:
            self._fail(trouble)
        return reply

    def value_of(self, verb: Verb, *arguments: Any) -> Any:
        return self._value(self.ask(verb, *arguments))

    def _exchange(self, verb: Verb, *arguments: Any) -> Reply:
        """The judge catches up with a cell by "report", once it has run its own part of it."""
        streams = self._streams
        is_shared = bool(streams.generators) and verb in NEED_THE_STREAMS
        offer = None
        if is_shared:
            offer = dict.fromkeys(streams.generators) if verb == "report" else streams.offer()
        lent = self.patches.in_force() if verb in USE_AN_ANSWER else {}
        patches = {target: encode(patch, self._references) for target, patch in lent.items()}
        reply = self.link.ask(verb, *arguments, streams=offer, patches=patches)
        if reply.seeds and verb in MAY_SEED:
            streams.note_seeds(reply)
        if is_shared and verb != "run":
            streams.catch_up(reply)
        return reply

    @abc.abstractmethod
    def _call_back(self, handle: int, tree: Any) -> tuple[object, ...]: ...

    def _value(self, reply: Reply, seen: Seen | None = None) -> Any:
        if reply.failure is None:
            if not (seen and reply.origins):
                return self._decoded(reply.value, seen)
            self._identities.expect(reply, seen)
            value = self._decoded(reply.value, seen)
            self._identities.note(reply, seen)
            return value
        if reply.failure.limit:
            self._fail(with_failure(LimitPassed(reply.failure.limit), reply.failure))
        try:
            contents = self._decoded(reply.value)
            error = as_exception(reply.failure, contents, self.judge_names, self.spelled)
        except Exception:
            self.refuse("an exception that could not be rebuilt")
        if error is None:
            self._fail(with_failure(SystemExit(reply.failure.message), reply.failure))
        raise with_failure(error, reply.failure)

    def _decoded(
        self, tree: Any, seen: Seen | None = None, how: Callable[..., Any] = decode
    ) -> Any:
        try:
            return how(tree, self._references, seen)
        except LimitPassed as limit:
            self._fail(limit)
        except Exception:
            self.refuse("a value that could not be rebuilt")

    def _fail(self, trouble: BaseException) -> NoReturn:
        self.trouble = self.trouble or trouble
        raise trouble
