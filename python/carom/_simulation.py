"""A world in motion."""

import os
import sys
import warnings
from typing import TYPE_CHECKING, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _state
from ._errors import whole
from ._history import History
from ._run import Run
from ._state import State, vector
from ._strike import Strike, Stroke, numbers

if TYPE_CHECKING:
    from ._world import World

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Simulation:
    """A world in motion, which can also go back.

    Looking at it never changes it: stepping, seeking, copying and pickling all give the bits of
    a straight run. A command that is refused changes nothing. One that is given after seeking
    back takes the place of all that were given later.

    >>> import carom
    >>> sim = carom.Simulation(carom.World(ball=[{"id": "cue", "position": [0.5, 0.6]}]))
    >>> sim.strike("cue", speed=0.5)
    >>> sim.run().stop
    'rest'
    >>> sim.seek(0.1)
    >>> print(*sim.state.motion)
    rolling
    """

    def __init__(self, world: "World") -> None:
        self._history, self._title = History(world._position), world.description

    @classmethod
    def _from(cls, history: History, title: str = "") -> Self:
        simulation = cls.__new__(cls)
        simulation._history, simulation._title = history, title
        return simulation

    @property
    def time(self) -> float:
        """Seconds since the start."""
        return self._history.timeline.point()[1]

    @property
    def state(self) -> State:
        """Every ball now. It is a copy: use commands to change anything."""
        return _state.state(self._history.timeline.state())

    @property
    def at_rest(self) -> bool:
        """Whether nothing moves, and the scenario has nothing more to come."""
        return self._history.timeline.at_rest()

    @property
    def energy(self) -> float:
        """The energy of the balls in play, in joules: motion, spin and every potential."""
        return float(self.measure()["energy"])

    @property
    def drift(self) -> float | None:
        """The energy that stepping the forces has made, as a share of the kinetic and mutual.

        It is `None` unless there are pair forces, bonds or soft balls, and no force without a
        potential.
        """
        return self._history.timeline.drift()

    def measure(self) -> np.void:
        """The sums over all balls now, as a row of `Run.measure`. Its rates are NaN."""
        row: np.void = _state.measurements(*self._history.timeline.measure())[0]
        return row

    def step(self) -> np.void | None:
        """Moves past the next event and returns it, as a row of `Run.events`; `None` if none."""
        events = _state.events(self._history.timeline.step())
        return events[0] if len(events) else None

    def run(
        self,
        until: float | None = None,
        *,
        max_events: int | None = None,
        threads: int | None = None,
    ) -> Run:
        """Runs to a time, or else to the world's end time, or else until all is at rest.

        `max_events` counts from time zero. `threads` share the forces between balls, and never
        change a result. After Ctrl-C the simulation can go on. It warns if the energy has drifted
        by over 1%.
        """
        most = None if max_events is None else whole("max_events", max_events, bits=64)
        crew = _CORES if threads is None else whole("threads", threads, 1)
        stop = self._history.timeline.run(until, most, crew)
        for doubt in self._history.timeline.warnings():
            warnings.warn(doubt, RuntimeWarning, stacklevel=2)
        return Run(self._history.past(), self.state, stop, self._title)

    def seek(self, time: float) -> None:
        """Moves forwards or back to this time, past every event up to and at it."""
        self._history.timeline.seek(time)

    def copy(self) -> Self:
        """An independent simulation with the same past."""
        return self._from(self._history.copy(), self._title)

    __copy__ = copy

    def strike(self, ball: str, strike: Strike | None = None, **changes: Unpack[Stroke]) -> None:
        """Strikes a ball now, with a `Strike`, or its fields as keywords, or both."""
        self._history.apply("strike", ball, numbers(strike, changes))

    def set_velocity(self, ball: str, velocity: ArrayLike, spin: ArrayLike = (0, 0, 0)) -> None:
        """Gives a ball a new velocity and spin."""
        motion = vector("velocity", velocity) + vector("spin", spin, (3,))
        self._history.apply("set_velocity", ball, motion)

    def move(self, ball: str, position: ArrayLike) -> None:
        """Puts a ball somewhere else, at rest. This also brings back one that was pocketed."""
        self._history.apply("move", ball, vector("position", position))

    def add(
        self,
        ball: str,
        position: ArrayLike,
        *,
        velocity: ArrayLike = (0, 0),
        spin: ArrayLike = (0, 0, 0),
        radius: float | None = None,
        mass: float | None = None,
    ) -> None:
        """Puts a new ball in the world, by default of the size and mass of the world's first."""
        motion = vector("position", position) + vector("velocity", velocity)
        own = [radius is not None, radius or 0.0, mass is not None, mass or 0.0]
        self._history.apply("add", ball, motion + vector("spin", spin, (3,)) + own)

    def remove(self, ball: str) -> None:
        """Takes a ball out of the world."""
        self._history.apply("remove", ball, ())

    def set(self, parameter: str, value: float, *, ball: str | None = None) -> None:
        """Changes a number such as "mu_rolling", for one ball or else for all."""
        self._history.apply(f"set {parameter}", ball, (value,))

    def move_wall(
        self,
        wall: str,
        velocity: ArrayLike = (0, 0),
        *,
        amplitude: ArrayLike = (0, 0),
        frequency: float = 0.0,
        phase: float = 0.0,
    ) -> None:
        """Gives an obstacle that has a `motion` another, from where it now is."""
        vectors = vector("velocity", velocity) + vector("amplitude", amplitude)
        self._history.apply("move_wall", wall, [*vectors, frequency, phase])

    def _repr_png_(self) -> bytes:
        present = History(self._history.timeline.present())
        return Run(present, self.state, "time", self._title).render(width=800)

    def __sizeof__(self) -> int:
        return sys.getsizeof(self._history)

    def __repr__(self) -> str:
        events, time = self._history.timeline.point()
        return f"<carom.Simulation at {time:g} s, after {events} events>"
