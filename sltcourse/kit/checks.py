"""The checks under each task: they say whether an answer is right and, if not, why it may be."""

import copy
import reprlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np


class CheckFailed(AssertionError):
    """`hint` is the part of the message that gives away no input and no expected value."""

    def __init__(self, observation: str, hint: str) -> None:
        super().__init__(f"{observation}\n{hint}")
        self.hint = hint

    def _render_traceback_(self) -> list[str]:
        """Notebooks show this, where the checker's own traceback would bury the message."""
        return f"{type(self).__name__}: {self}".splitlines()


class check_call:
    """Calls a function, and checks what it returns: `check_call(f, 2, 3).equals(5)`.

    `mistakes` maps the description of a known mistake to the value that it would give.
    The function gets copies of the arguments, so it cannot disturb the check by changing them.
    """

    def __init__(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
        self._asked = function, args, kwargs
        self.args = [_copy_of(arg) for arg in args]
        try:
            self.value = function(*self.args, **{key: _copy_of(arg) for key, arg in kwargs.items()})
        except Exception as error:
            error.add_note(f"This happened in the call {self.call}.")
            raise
        self.requires(self.value is not None, "The function returned nothing. Is `return` missing?")

    @property
    def call(self) -> str:
        function, args, kwargs = self._asked
        shown = [*map(_brief, args), *(f"{key}={_brief(arg)}" for key, arg in kwargs.items())]
        return f"{getattr(function, '__name__', 'your function')}({', '.join(shown)})"

    def requires(self, condition: object, hint: str) -> None:
        """Fail with `hint` unless `condition` holds."""
        if not condition:
            raise CheckFailed(f"{self.call} returned {_brief(self.value)}.", hint)

    def numbers(self, shape: tuple[int, ...] | None = (), part: int | None = None) -> Any:
        """The result as finite floats of this shape (-1: any length; None: any shape).

        `part` picks one item of a result that is a tuple.
        """
        value = self.value
        if part is not None:
            several = isinstance(value, tuple | list) or getattr(value, "ndim", 0) > 0
            self.requires(several and len(value) > part, "Return all the values asked for.")
            value = value[part]
        found = _real_numbers(value)
        self.requires(found is not None, "The result should be made of real numbers.")
        if shape is not None:
            fits = found.ndim == len(shape) and all(
                wanted in (-1, length) for wanted, length in zip(shape, found.shape, strict=True)
            )
            self.requires(fits, "The result does not have the shape that the task asks for.")
        self.requires(
            np.isfinite(found).all(),
            "The result has a NaN or an infinity. Look for 0/0, ln 0, 0 ln 0 or an overflow.",
        )
        return found[()]

    def equals(
        self,
        expected: Any,
        mistakes: Mapping[str, Any] | None = None,
        *,
        hint: str = "That is not the right value. Compare your code with the task, term by term.",
        rtol: float = 1e-5,
        atol: float = 0.0,
        part: int | None = None,
    ) -> None:
        """The result is `expected`, to a relative tolerance. Give `atol` too if that may be 0."""
        found = self.numbers(None, part)

        def matches(target: Any) -> bool:
            same_shape = np.shape(found) == np.shape(target)
            return same_shape and np.allclose(found, np.asarray(target, float), rtol, atol)

        if matches(expected):
            return
        for diagnosis, mistaken in (mistakes or {}).items():
            self.requires(not matches(mistaken), diagnosis)
        self.numbers(np.shape(expected), part)
        self.requires(False, hint)

    def counts(
        self,
        expected: Any,
        mistakes: Mapping[str, Any] | None = None,
        *,
        hint: str = "That is not the right count. Compare your code with the task, term by term.",
        part: int | None = None,
    ) -> None:
        """The result is exactly the whole number `expected`, in any numeric type."""
        found = self.numbers(None, part)
        self.requires(
            np.all(found == np.floor(found)), "The result should be a whole number: round it."
        )
        self.equals(expected, mistakes, hint=hint, rtol=0.0, part=part)
        # Floats cannot tell large counts apart, but Python's integers can.
        exact = np.asarray(self.value if part is None else self.value[part], dtype=object)
        self.requires(
            list(map(int, exact.flat)) == list(map(int, np.asarray(expected, dtype=object).flat)),
            "The last digits are wrong. Count with integers: a float holds only 15 digits.",
        )


def checks_passed() -> None:
    print("All the visible checks pass.")


def _copy_of(argument: object) -> object:
    return argument if isinstance(argument, np.random.Generator) else copy.deepcopy(argument)


def _real_numbers(value: object) -> Any:
    try:
        # Recent NumPy gives real eigenvalues and roots a complex type.
        array = np.real_if_close(np.asarray(value), tol=1000)
        if array.dtype == object:
            numeric = not any(item is None or isinstance(item, str) for item in array.flat)
            return array.astype(float) if numeric else None
        return array.astype(float) if array.dtype.kind in "biuf" else None
    except (TypeError, ValueError, OverflowError):
        return None


def _brief(value: object) -> str:
    if isinstance(value, np.random.Generator):
        return "rng"
    if isinstance(value, np.ndarray) and value.size > 12:
        return f"<array of shape {value.shape}>"
    if isinstance(value, tuple) and 1 < len(value) <= 6:
        return f"({', '.join(map(_brief, value))})"
    if isinstance(value, np.ndarray | np.generic):
        return repr(value.tolist())
    if isinstance(value, list) and len(value) <= 12:
        return f"[{', '.join(map(_brief, value))}]"
    return reprlib.repr(value)
