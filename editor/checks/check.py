"""What a plug-in provides to add a check, and what that check is given to work with."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field

from pyrelago.editor.checks.results import Result
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario

CheckCache = dict[object, tuple[object, list[Result]]]
"""The inputs and the results of each check's last run, by a key that the check chooses."""


@dataclass(frozen=True)
class CheckJob:
    """One run of the checks: the world to check, and the options of `pyrelago check`."""

    world: World
    progress: Progress
    cache: CheckCache = field(default_factory=dict)
    runs: int | None = None
    threads: int | None = None
    scheduler: str | None = None
    reported_errors: set[str] = field(default_factory=set)
    """The messages about damaged files so far. A check that one of those files stops does not report it again."""

    def cached(self, key: object, inputs: object, find: Callable[[], Iterable[Result]]) -> list[Result]:
        """Return the results that are cached under a key if their inputs are equal to these, or else call `find`."""
        if key not in self.cache or self.cache[key][0] != inputs:
            self.cache[key] = inputs, list(find())
        return self.cache[key][1]

    def attempt(self, kind: str, subject: str, find: Callable[[], Iterable[Result]]) -> list[Result]:
        """Return what `find` yields, or a failing result that says why not if it raises `InputError`."""
        try:
            return list(find())
        except InputError as error:
            if str(error) in self.reported_errors:
                return []
            return [Result(kind, subject, f"It cannot be checked. {error}")]


@dataclass(frozen=True)
class Check:
    """A validator of worlds, as a plug-in's `pyrelago_checks` hook returns it.

    Each of its functions yields a `Result` for each problem. They may run on a worker thread.
    """

    id: str
    _: KW_ONLY
    for_world: Callable[[CheckJob], Iterable[Result]] | None = None
    for_island: Callable[[CheckJob, Island], Iterable[Result]] | None = None
    for_scenario: Callable[[CheckJob, Scenario], Iterable[Result]] | None = None
    kinds: tuple[str, ...] = ()
    """The values of `Result.kind` that it gives, which `--skip` takes. By default there is one: its id."""

    def __post_init__(self) -> None:
        names = (self.id, *self.kinds) if isinstance(self.kinds, tuple | list) else (None,)
        if not all(isinstance(name, str) and name for name in names):
            raise TypeError("A check's id must be a string, and its kinds a tuple of strings.")
        functions = [self.for_world, self.for_island, self.for_scenario]
        if not (any(functions) and all(function is None or callable(function) for function in functions)):
            raise TypeError("A check needs a function as its for_world, for_island or for_scenario.")
        object.__setattr__(self, "kinds", tuple(self.kinds) or (self.id,))
