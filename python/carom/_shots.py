"""Aiming, batches of strikes, and chances of success."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _state
from ._candidates import ROW, SPEED, Aims, Candidate
from ._errors import Error, whole
from ._history import History
from ._outcomes import Outcomes
from ._run import Run
from ._simulation import Simulation
from ._state import Flags, Floats, State
from ._strike import FIELDS, PLAIN, Strike, Stroke, Strokes, numbers, strike_rows
from ._world import World

# A candidate that is aimed without a speed gets this many times its own.
_PACE = 1.25


@dataclass(frozen=True, kw_only=True)
class Noise:
    """A player's errors: normal, with these standard deviations in the units of a `Strike`."""

    speed: float = 0.0
    aim: float = 0.0
    elevation: float = 0.0
    side: float = 0.0
    top: float = 0.0
    relative_speed: float = 0.0
    """A further error of the speed, as a share of it."""

    def _errors(self, trials: int, seed: int) -> "_native._Errors":
        return whole("trials", trials, 1), whole("seed", seed, bits=64), astuple(self)


class Shooter:
    """A position, and the ball to strike in it. Shots never change it.

    In a `World`, shots take the place of the scenario's last strike on that ball. From a
    `Simulation`, they are played from its present.

    Each method takes a `Strike`, or its fields as keywords, or both. Without a `Strike`, what is
    not given is as in the scenario's own strike.

    A `playable` shooter raises every stroke that it plays or aims to its least elevation.

    >>> import carom
    >>> balls = [{"id": "cue", "position": [0.6, 0.6]}, {"id": "9", "position": [1.9, 0.9]}]
    >>> shooter = carom.Shooter(carom.World(table={"preset": "american-9ft"}, ball=balls))
    >>> strike = shooter.aim_to_pot("9", 3, speed=2.0)
    >>> shooter.batch(strike, aim=[strike.aim, strike.aim + 0.02], goal="pot 9").success.tolist()
    [True, False]
    """

    def __init__(
        self, source: World | Simulation, ball: str = "cue", *, playable: bool = False
    ) -> None:
        if isinstance(source, World):
            self.__setstate__((source._position, ball, True, playable))
        elif isinstance(source, Simulation):
            self.__setstate__((source._history.timeline.present(), ball, False, playable))
        else:
            raise TypeError(f"a Shooter needs a World or a Simulation, not {type(source).__name__}")

    def __getstate__(self) -> tuple[_native.Position, str, bool, bool]:
        return self._recipe

    def __setstate__(self, recipe: tuple[_native.Position, str, bool, bool]) -> None:
        self._recipe, self._shooter = recipe, _native.Shooter(*recipe)
        planned = self._shooter.planned()
        self._planned = None if planned is None else Strike(*planned)

    @cached_property
    def state(self) -> State:
        """Every ball, before the strike."""
        return _state.state(self._shooter.position().state())

    def aim_at_point(
        self, point: ArrayLike, strike: Strike | None = None, **changes: Unpack[Stroke]
    ) -> Strike:
        """The stroke, aimed so that the ball passes over `point`. Other balls are ignored."""
        stroke = numbers(self._base(strike), changes)
        return Strike(*self._shooter.aim_at_point(stroke, _state.vector("point", point)[:2]))

    def aim_at_ball(
        self,
        ball: str,
        strike: Strike | None = None,
        *,
        cut: float = 0.0,
        **changes: Unpack[Stroke],
    ) -> Strike:
        """The stroke, aimed so that `ball` sets off `cut` radians left of the line of approach."""
        stroke = numbers(self._base(strike), changes)
        return Strike(*self._shooter.aim_at_ball(stroke, ball, cut))

    def aim_to_pot(
        self, ball: str, pocket: int, strike: Strike | None = None, **changes: Unpack[Stroke]
    ) -> Strike:
        """The stroke, aimed at the middle of the range that pots `ball` directly in `pocket`.

        Without a `Strike` or a speed, it chooses the speed too. It raises `Error`, with the
        reason, if no aim pots the ball.
        """
        any_speed = strike is None and "speed" not in changes
        stroke = numbers((self._planned or PLAIN) if strike is None else strike, changes)
        return Strike(*self._shooter.aim_to_pot(stroke, ball, whole("pocket", pocket), any_speed))

    def least_elevation(
        self, strike: Strike | Sequence[Strike] | None = None, **changes: Unpack[Strokes]
    ) -> Floats:
        """The least elevation at which each cue clears the rails and the balls behind it."""
        shape, rows = self._rows(PLAIN if strike is None else strike, changes)
        return self._shooter.least_elevations(rows).reshape(shape)

    def candidates(self) -> list[Candidate]:
        """Every pot whose paths are clear, the widest margin first."""
        return [Candidate._read(row, self.state.ids) for row in self._shooter.candidates()]

    def aim(
        self,
        candidates: Candidate | Sequence[Candidate],
        strike: Strike | None = None,
        *,
        threads: int | None = None,
        **changes: Unpack[Strokes],
    ) -> Aims:
        """Aims strokes to make candidates, on all cores. The list and the keywords broadcast.

        Without a `Strike` or a speed, each candidate gets a little more than its own. Every
        stroke is raised to its least elevation.
        """
        listed = [candidates] if isinstance(candidates, Candidate) else list(candidates)
        wanted = np.array([each._row(self.state) for each in listed]).reshape(-1, ROW)
        wanted = wanted[0] if isinstance(candidates, Candidate) else wanted
        if strike is None and "speed" not in changes:
            changes["speed"] = _PACE * wanted[..., SPEED]
        shape, rows = self._rows(strike, changes, candidates=wanted.shape[:-1])
        wanted = np.broadcast_to(wanted, (*shape, ROW))
        angles = self._shooter.aim_batch(wanted.ravel(), rows, thread_count(threads))
        return Aims._of(wanted, rows.reshape(*shape, len(FIELDS)), angles.reshape(*shape, 2))

    def run(self, strike: Strike | None = None, **changes: Unpack[Stroke]) -> Run:
        """Plays one shot, and keeps all of it."""
        simulation = Simulation._from(History(self._shooter.position()))
        stroke = Strike(*numbers(self._base(strike), changes))
        if self._recipe[3] and 0 <= stroke.elevation < (least := self.least_elevation(stroke)):
            stroke = replace(stroke, elevation=float(least))
        simulation.strike(self._recipe[1], stroke)
        return simulation.run()

    def batch(
        self,
        strike: Strike | Sequence[Strike] | None = None,
        *,
        position: ArrayLike | Outcomes | None = None,
        goal: str | None = None,
        threads: int | None = None,
        **changes: Unpack[Strokes],
    ) -> Outcomes:
        """Plays many shots on all cores, without the GIL. The keywords broadcast together.

        `goal` is text such as "pot 9, no scratch". The results have the bits of one shot at a
        time, whatever the number of `threads`.

        `position` starts the shots from other places: an array shaped (..., balls, 2), with NaN
        for a ball that is not on the table, or earlier `Outcomes`. It broadcasts too.
        """
        ids = self.state.ids
        if position is None:
            shape, rows = self._rows(strike, changes)
            starts = None
        else:
            places = _places(position, ids)
            shape, rows = self._rows(strike, changes, position=places.shape[:-2])
            which = np.arange(math.prod(places.shape[:-2])).reshape(places.shape[:-2])
            starts = (places.ravel(), np.broadcast_to(which, shape).astype(np.int64).ravel())
        columns = self._shooter.batch(rows, starts, goal, thread_count(threads))
        return Outcomes._of(
            columns, ids, shape, self.state.index(self._recipe[1]), goal is not None
        )

    def successes(
        self,
        strike: Strike | Sequence[Strike] | None = None,
        *,
        goal: str,
        threads: int | None = None,
        **changes: Unpack[Strokes],
    ) -> Flags:
        """Whether each strike of a batch meets the goal. A shot stops once that is decided."""
        return (
            self.chance(strike, goal=goal, noise=Noise(), trials=1, threads=threads, **changes) > 0
        )

    def chance(
        self,
        strike: Strike | Sequence[Strike] | None = None,
        *,
        goal: str,
        noise: Noise,
        trials: int = 100,
        seed: int = 0,
        threads: int | None = None,
        **changes: Unpack[Strokes],
    ) -> Floats:
        """For each strike of a batch, the share of its noisy trials that meet the goal.

        Every strike meets the same errors, so a chance does not depend on the rest of the batch.
        """
        if not isinstance(noise, Noise):
            raise TypeError(f"noise must be such as carom.Noise(aim=0.002), not {noise!r}")
        shape, rows = self._rows(strike, changes)
        errors = noise._errors(trials, seed)
        return self._shooter.chances(rows, goal, errors, thread_count(threads)).reshape(shape)

    def _base(self, strike: Strike | None) -> Strike | None:
        return self._planned if strike is None else strike

    def _rows(
        self,
        strike: Strike | Sequence[Strike] | None,
        changes: Mapping[str, Any],
        **others: tuple[int, ...],
    ) -> tuple[tuple[int, ...], Floats]:
        return strike_rows(self._planned if strike is None else strike, changes, **others)

    def __repr__(self) -> str:
        return f"<carom.Shooter of {self._recipe[1]!r} among {len(self.state.ids)} balls>"


def _places(position: ArrayLike | Outcomes, ids: tuple[str, ...]) -> Floats:
    """The places of the balls, shaped (..., balls, 2)."""
    if isinstance(position, Outcomes):
        if position.ids != ids:
            raise Error("these outcomes have other balls than this shooter")
        return position.places
    places = np.asarray(position, np.float64)
    if places.shape[-2:] not in [(len(ids), 2), (len(ids), 3)]:
        raise Error(f"position must have the shape (..., {len(ids)}, 2), not {places.shape}")
    return places[..., :2]


def thread_count(threads: int | None) -> int | None:
    return None if threads is None else whole("threads", threads, 1)
