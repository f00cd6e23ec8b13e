"""The API that exercises are written with. Every name in `__all__` is public; see docs/authoring.md."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

__all__ = ["Array", "Case", "Mistake", "Part", "Rng", "sizes", "ways"]

Array = np.ndarray
type Rng = np.random.Generator  # Evaluated lazily, so only a process that draws inputs imports numpy.random.

_MAX_DRAW_COUNT = 10_000


class _DefaultSeconds(int):
    """Distinguishes the default of `Part.seconds` from the same number set by an author."""


_DEFAULT_SECONDS = _DefaultSeconds(10)


class Case:
    """The arguments of one call.

    `edge` completes the sentence "It fails only when ..." for an edge case. `or_args` is an alternative layout of the
    same arguments, and the case passes with either layout. `facts` is plain data for the part's `check`.
    With `raises`, the call must raise that exception or a subclass, instead of returning.
    """

    def __init__(
        self,
        *args: Any,
        kwargs: Mapping[str, Any] | None = None,
        raises: type[BaseException] | tuple[type[BaseException], ...] = (),
        edge: str = "",
        or_args: tuple[Any, ...] | None = None,
        facts: Any = None,
    ) -> None:
        self.raises = raises if isinstance(raises, tuple) else (raises,) if raises else ()
        if not all(isinstance(item, type) and issubclass(item, Exception) for item in self.raises):
            raise TypeError(f"`raises` is {raises!r}, but must be a class such as ValueError, or a tuple of classes")
        if kwargs is not None and not (isinstance(kwargs, Mapping) and all(isinstance(key, str) for key in kwargs)):
            raise TypeError('`kwargs` must be a dict with names as keys, such as {"pivot": True}')
        if not isinstance(edge or "", str):
            raise TypeError(f'`edge` is {edge!r}, but must be text that completes "It fails only when ..."')
        if or_args is not None and not isinstance(or_args, tuple | list):
            raise TypeError("`or_args` must be a tuple of all the arguments, such as (X,) with its comma")
        self.args = args
        self.kwargs = dict(kwargs or {})
        self.edge = edge
        self.or_args = or_args
        self.facts = facts
        self.expected: dict[str, Any] = {}  # The reference's outputs by name. The grader fills this in.

    @property
    def has_arguments(self) -> bool:
        return bool(self.args or self.kwargs)

    @property
    def exception_names(self) -> list[str]:
        """Exceptions are matched by class name, because a student's class is not the reference's object."""
        return [exception_type.__name__ for exception_type in self.raises]


class OutputCheck:
    """The base class of the ready-made checks in `grader.course.checks`."""

    output: str
    is_recorded = False  # Whether it only computes the expected value, so that a kit needs nothing but that value.

    def compute_expected(self, case: Case, reference_output: Any) -> Any:
        return reference_output

    def describe_mismatch(self, actual: Array, expected: Array, rtol: float, atol: float) -> str | None:
        """Both arrays have the same shape. Return None if `actual` is a correct answer."""
        raise NotImplementedError


type CustomCheck = Callable[[Case, dict[str, Any]], str | None]  # Replaces the tolerances. Returns an error.


class Part(NamedTuple):
    """One row of the score table. Parts with the same `function`, `cases` and `driver` share their calls."""

    number: int
    name: str
    points: int
    function: str  # The name of a function, or of a class if there is a `driver`.
    cases: Callable[[Rng], Iterable[Case]]
    returns: str  # The names of all the function's outputs, such as "J, grad".
    judged: str = ""  # The outputs that this part grades. The default is all of them.
    needs: tuple[str, ...] = ()  # Graded functions that it may call. This part is graded even if they fail.
    byproduct: str = ""  # An output that only records results of `needs`. It is ignored when those functions fail.
    gradient_of: str = ""  # For a function that returns (cost, gradient): the parameter of the differentiation.
    rtol: float = 1e-5
    atol: float = 1e-8
    check: CustomCheck | OutputCheck | tuple[OutputCheck, ...] | None = None
    seconds: float = _DEFAULT_SECONDS  # The CPU time limit for all the cases together. If unset, a hang ends sooner.

    # A function in drivers.py. It is called as `driver(solution, *args, **kwargs)` in place of `function`.
    driver: Callable[..., Any] | None = None
    forbid: tuple[str, ...] = ()  # Dotted names, such as "numpy.linalg", that the function may not use.
    max_loop_depth: int | None = None  # The deepest nesting of loops that is allowed. 0 means vectorized.

    @property
    def custom_check(self) -> CustomCheck | None:
        return self.check if callable(self.check) else None

    @property
    def output_checks(self) -> tuple[OutputCheck, ...]:
        if isinstance(self.check, OutputCheck):
            return (self.check,)
        return self.check if isinstance(self.check, tuple) else ()

    @property
    def has_default_seconds(self) -> bool:
        return isinstance(self.seconds, _DefaultSeconds)

    @property
    def return_names(self) -> list[str]:
        return self.returns.replace(",", " ").split()

    @property
    def judged_names(self) -> list[str]:
        return (self.judged or self.returns).replace(",", " ").split()


class Mistake(NamedTuple):
    """A known wrong answer: a small edit of the reference, and the advice for a student whose outputs match it."""

    name: str
    advice: str
    edits: Mapping[str, str] | str  # Text in the function's body -> its replacement, or a whole new body.
    unwritten: bool = False  # Whether this is another course's starter code, which is reported as not attempted.


def ways(name: str, advice: str, *edits: Mapping[str, str] | str) -> list[Mistake]:
    """Return one `Mistake` for each of `edits`, all with the same `name` and `advice`."""
    return [Mistake(name, advice, variant_edits) for variant_edits in edits]


def sizes(rng: Rng, *ranges: tuple[int, int]) -> list[int]:
    """Draw one size from each inclusive range, no two equal, so that code with a wrong axis cannot pass."""
    for _ in range(_MAX_DRAW_COUNT):
        drawn_sizes = [int(rng.integers(low, high + 1)) for low, high in ranges]
        if len(set(drawn_sizes)) == len(drawn_sizes):
            return drawn_sizes
    raise ValueError(f"the ranges {ranges} are too narrow for sizes that all differ")
