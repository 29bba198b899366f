"""The pots that a position offers, and strokes that are aimed at them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, cast

import numpy as np

from ._state import Flags, Floats, Named
from ._strike import FIELDS, Strike, Strokes

_ROUTES = ("direct", "bank", "kick", "combination")

# The length of a candidate's row in `src/python/candidates.rs`, and two places in it.
ROW = 13
_AIM, SPEED = 4, 7


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A pot whose paths are clear. `Shooter.aim` finds whether a given stroke makes it."""

    ball: str
    pocket: int
    route: str
    """One of "direct", "bank", "kick" and "combination"."""
    first: str
    """The ball that the struck ball hits. Only in a combination is it not `ball`."""
    side: int | None
    """The cushion of a bank or a kick: 0 at x = 0, 1 opposite, 2 at y = 0, and 3 opposite."""
    aim: float
    """By geometry alone, which leaves out squirt, throw and real cushions."""
    cut: float
    margin: float
    """Roughly how far the aim may err to each side, in radians."""
    speed: float
    """A cue speed that carries the ball to the pocket with a little to spare."""
    ghost: tuple[float, float]
    """Where the struck ball's centre is at the contact."""
    target: tuple[float, float]
    """The point in the pocket's mouth that the ball is sent at."""
    leeway: float
    """How far the ball may pass to each side of that, in metres."""

    @classmethod
    def _read(cls, row: Sequence[float], ids: tuple[str, ...]) -> Self:
        ball, pocket, code, by = map(int, row[:_AIM])
        aim, cut, margin, speed, ghost_x, ghost_y, target_x, target_y, leeway = row[_AIM:]
        route = _ROUTES[code]
        return cls(
            ball=ids[ball],
            pocket=pocket,
            route=route,
            first=ids[by if route == "combination" else ball],
            side=by if route in ("bank", "kick") else None,
            aim=aim,
            cut=cut,
            margin=margin,
            speed=speed,
            ghost=(ghost_x, ghost_y),
            target=(target_x, target_y),
            leeway=leeway,
        )

    def _row(self, balls: Named) -> list[float]:
        by = balls.index(self.first) if self.side is None else self.side
        route = [balls.index(self.ball), self.pocket, _ROUTES.index(self.route), by]
        stroke = [self.aim, self.cut, self.margin, self.speed]
        return [*route, *stroke, *self.ghost, *self.target, self.leeway]


@dataclass(frozen=True, eq=False, repr=False)
class Aims:
    """Aimed strokes. `aims[i]` is one `Strike`, or `None` if no aim was found for it."""

    found: Flags
    """Whether each stroke has been played, and pots its ball. It may still scratch."""
    _numbers: Floats

    @classmethod
    def _of(cls, candidates: Floats, strikes: Floats, angles: Floats) -> Self:
        found = ~np.isnan(angles[..., 0])
        aim, elevation = FIELDS.index("aim"), FIELDS.index("elevation")
        strikes[..., aim] = np.where(found, angles[..., 0], candidates[..., _AIM])
        strikes[..., elevation] = np.where(found, angles[..., 1], strikes[..., elevation])
        return cls(found, strikes)

    @property
    def strokes(self) -> Strokes:
        """The fields as arrays, for `batch(**aims.strokes)`. An aim not found is geometry's."""
        return cast(Strokes, {name: self._numbers[..., k] for k, name in enumerate(FIELDS)})

    @property
    def strike(self) -> Strike | None:
        """The stroke, if a single one was aimed and found."""
        return self[()]

    def __getitem__(self, index: Any) -> Strike | None:
        if np.ndim(found := self.found[index]):
            raise IndexError(f"pick one of these aims, whose shape is {self.found.shape}")
        return Strike(*self._numbers[index].tolist()) if found else None

    def __repr__(self) -> str:
        return f"<carom.Aims of shape {self.found.shape}, with {self.found.sum()} found>"
