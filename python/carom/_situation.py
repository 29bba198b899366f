"""Where a game stands, and a shot of one, with balls named by their ids."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from typing import Any, Self, TypeAlias

import numpy as np

from . import _native
from ._errors import Error, whole
from ._state import Named, vector
from ._strike import Strike

Call: TypeAlias = tuple[str, int] | str | None
"""A ball and a pocket, a ball alone, "safety", "push_out", or nothing."""

# The calls that name no ball, with the codes that `src/python/games.rs` gives them.
_DECLARATIONS = {None: -1, "safety": -2, "push_out": -3}


def call_code(call: Call, ids: tuple[str, ...]) -> tuple[int, int]:
    match call:
        case None | "safety" | "push_out":
            return _DECLARATIONS[call], -1
        case str(ball):
            return Named(ids=ids).index(ball), -1
        case (str(ball), pocket):
            return Named(ids=ids).index(ball), whole("pocket", pocket)
    raise TypeError(f'a call is such as ("9", 3), "black", "safety" or "push_out", not {call!r}')


def read_call(code: Sequence[int], ids: tuple[str, ...]) -> Call:
    ball, pocket = code
    if ball < 0:
        return next(call for call, own in _DECLARATIONS.items() if own == ball)
    return ids[ball] if pocket < 0 else (ids[ball], pocket)


@dataclass(frozen=True)
class Shot:
    """One shot of a game."""

    strike: Strike
    call: Call = None
    place: tuple[float, float] | None = None
    """Where to put a cue ball that is in hand."""

    @classmethod
    def _read(cls, parts: "_native._Shot", ids: tuple[str, ...]) -> Self:
        strike, call, at = parts
        return cls(Strike(*strike), read_call(call, ids), None if at is None else (at[0], at[1]))

    def _parts(self, ids: tuple[str, ...]) -> "_native._Shot":
        place = None if self.place is None else vector("place", self.place)[:2]
        return astuple(self.strike), call_code(self.call, ids), place


@dataclass(kw_only=True, slots=True)
class Situation:
    """All that the rest of a game depends on. It is a copy: `Game.arrange` changes a game."""

    balls: dict[str, tuple[float, float]]
    """Where the balls on the table are."""
    player: int
    cue: str
    """The ball that the player strikes."""
    in_hand: str | None
    """Where they may put it: "anywhere", "behind_head_string" or "in_the_d"."""
    choices: list[str]
    """What they may do instead of playing the balls as they lie."""
    is_break: bool
    may_push_out: bool
    group: str | None
    """In 8-ball, player 0's: "solids" or "stripes". `None` is an open table."""
    on_colour: bool
    """In snooker, whether a red has just been potted."""
    free_ball: bool
    score: list[int]
    points_to_win: int | None
    """In three-cushion."""
    fouls_in_a_row: list[int]
    winner: int | None
    shots: int
    visits: int
    fouls: int
    _kept: dict[str, Any] = field(repr=False)
    _spotted: list[str] = field(default_factory=list, repr=False)

    def pass_turn(self) -> None:
        """Makes it the other player's turn."""
        self.player = 1 - self.player

    def spot(self, ball: str) -> None:
        """In `Rules.judge`, has a ball put on the foot spot, or as near behind it as it fits."""
        self._spotted.append(ball)

    @classmethod
    def _read(cls, text: str, ids: tuple[str, ...]) -> Self:
        fields = json.loads(text)
        places = zip(ids, fields.pop("position"), strict=True)
        balls = {id: tuple(at) for id, at in places if at is not None}
        kept = {name: fields.pop(name) for name in ("is_mid_visit", "clock")}
        return cls(balls=balls, cue=ids[fields.pop("cue")], _kept=kept, **fields)

    def _write(self, ids: tuple[str, ...]) -> str:
        fields = {name: getattr(self, name) for name in self.__slots__ if name[0] != "_"}
        names = Named(ids=ids)
        position: list[list[float] | None] = [None] * len(ids)
        for id, at in fields.pop("balls").items():
            position[names.index(id)] = place = vector(f"the place of ball {id!r}", at)[:2]
            if not np.isfinite(place).all():
                raise Error(f"the place of ball {id!r} must be finite, not {place}")
        fields |= {"position": position, "cue": names.index(self.cue), **self._kept}
        return json.dumps(fields, default=lambda value: np.asarray(value).tolist())
