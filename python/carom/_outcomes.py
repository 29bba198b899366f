"""What came of one shot, and of a batch."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from . import _native, _state
from ._errors import Error
from ._run import Run
from ._state import Flags, Floats, Ints, Named, Words


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Outcomes(Named):
    """What came of a batch. Each array begins with the shape of the strikes, written `...`."""

    position: Floats
    """(..., balls, 3): where each ball ended, or left play."""
    pocket: Ints
    """(..., balls): the pocket that the shot put each ball in, or -1."""
    cushions: Ints
    """(..., balls): how often each ball hit a cushion."""
    hit: Flags
    """(..., balls): whether the struck ball hit each."""
    first_contact: Ints
    """(...): the index of the ball that it hit first, or -1."""
    cushions_after_contact: Ints
    """(...): how often any ball hit a cushion from then on."""
    miscue: Flags
    """(...): whether the tip slipped."""
    time: Floats
    """(...): the clock when the shot was over."""
    _motion: NDArray[np.uint8]
    _struck: Ints
    _success: Flags | None

    @classmethod
    def _of(
        cls,
        columns: "_native._Columns",
        ids: tuple[str, ...],
        shape: tuple[int, ...],
        struck: int | Ints,
        has_goal: bool = False,
    ) -> Self:
        each_ball = (*shape, len(ids))
        return cls(
            ids=ids,
            position=columns["position"].reshape(*each_ball, 3),
            pocket=columns["pocket"].reshape(each_ball),
            cushions=columns["cushions"].reshape(each_ball),
            hit=columns["hit"].reshape(each_ball),
            first_contact=columns["first_contact"].reshape(shape),
            cushions_after_contact=columns["cushions_after_contact"].reshape(shape),
            miscue=columns["miscue"].reshape(shape),
            time=columns["time"].reshape(shape),
            _motion=columns["motion"].reshape(each_ball),
            _struck=np.broadcast_to(np.asarray(struck, np.int32), shape),
            _success=columns["success"].reshape(shape) if has_goal else None,
        )

    @property
    def success(self) -> Flags:
        """(...): whether the shot met the batch's goal."""
        if self._success is None:
            raise Error("there is no success without a goal; give the batch goal=")
        return self._success

    @cached_property
    def pocketed(self) -> Flags:
        """(..., balls): whether the shot pocketed each ball."""
        return self.pocket >= 0

    @cached_property
    def in_play(self) -> Flags:
        """(..., balls): whether each ball ended on the table."""
        return _state.IN_PLAY[self._motion]

    @cached_property
    def motion(self) -> Words:
        """(..., balls): how each ball ended, such as "stationary" or "off_table"."""
        return _state.MOTIONS[self._motion]

    @property
    def scratch(self) -> Flags:
        """(...): whether the struck ball dropped or left the table."""
        gone = self.pocketed | ~self.in_play
        return np.take_along_axis(gone, self._struck[..., None], -1)[..., 0]

    @property
    def places(self) -> Floats:
        """(..., balls, 2): where each ball was left, or NaN. Another batch can start from these."""
        return np.where(self.in_play[..., None], self.position[..., :2], np.nan)

    def __repr__(self) -> str:
        return f"<carom.Outcomes of shape {self.time.shape}, with {len(self.ids)} balls>"


class Incident(NamedTuple):
    """A ball hit another, hit a cushion, or dropped."""

    time: float
    ball: str
    """Of two balls, the struck one if either is."""
    partner: str
    """What it met: "ball", "rail", "edge" or "pocket"."""
    other: str | int
    """The other ball's id, or the number of the rail, edge or pocket."""
    at: tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What came of one shot. Balls are named by their ids.

    >>> import carom
    >>> carom.Outcome.of(carom.load("nine-ball").run()).first_contact
    '1'
    """

    struck: str
    first_contact: str | None
    hit: tuple[str, ...]
    """The balls that the struck ball hit."""
    pocketed: dict[str, int]
    """The pocket of each ball that dropped."""
    off_table: tuple[str, ...]
    places: dict[str, tuple[float, float]]
    """Where the balls on the table were left."""
    cushions: dict[str, int]
    """How often each ball hit a cushion."""
    cushions_after_contact: int
    scratch: bool
    miscue: bool
    jumped: bool
    """Whether the struck ball passed over part of another before its first contact."""
    time: float
    incidents: tuple[Incident, ...]
    """What happened, in order."""

    @classmethod
    def of(cls, run: Run) -> Self:
        """What came of the last strike of a run."""
        shots = cls.all_of(run)
        if not shots:
            raise Error("this run has no strike, and so no outcome")
        return shots[-1]

    @classmethod
    def all_of(cls, run: Run) -> list[Self]:
        """What came of each strike of a run, such as a recorded game."""
        ids, shots = _native.outcomes(*run._playback.__getnewargs__())
        return [cls._read(shot, tuple(ids)) for shot in shots]

    @classmethod
    def _read(cls, shot: dict[str, Any], ids: tuple[str, ...]) -> Self:
        # A shot knows only the balls that had been made by its end.
        ids = ids[: len(shot["columns"]["hit"])]
        one = Outcomes._of(shot["columns"], ids, (), shot["struck"])

        def where(flags: Flags) -> dict[str, int]:
            return {ids[ball]: ball for ball in np.flatnonzero(flags).tolist()}

        places = one.position.tolist()
        return cls(
            struck=ids[shot["struck"]],
            first_contact=ids[one.first_contact] if one.first_contact >= 0 else None,
            hit=tuple(where(one.hit)),
            pocketed={id: int(one.pocket[ball]) for id, ball in where(one.pocketed).items()},
            off_table=tuple(where(one.motion == "off_table")),
            places={id: tuple(places[ball][:2]) for id, ball in where(one.in_play).items()},
            cushions=dict(zip(ids, one.cushions.tolist(), strict=True)),
            cushions_after_contact=int(one.cushions_after_contact),
            scratch=bool(one.scratch),
            miscue=bool(one.miscue),
            jumped=shot["jumped"],
            time=float(one.time),
            incidents=tuple(
                Incident(time, ids[ball], kind, ids[other] if kind == "ball" else other, tuple(at))
                for time, ball, kind, other, at in shot["incidents"]
            ),
        )
