"""Arrays of games, and batches of shots that their rules judge."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import Error
from ._game import Game
from ._outcomes import Outcomes
from ._shots import thread_count
from ._situation import Call, call_code
from ._state import Flags, Floats, Ints, Words
from ._strike import Strike, Strokes, strike_rows

Calls: TypeAlias = Call | list[Call]


class Games:
    """An array of games with the same rules and balls. It is indexed as NumPy's arrays are.

    Its own arrays begin with its shape, written `...`.
    """

    def __init__(self, games: Iterable[Game]) -> None:
        listed = list(games)
        if not all(isinstance(game, Game) for game in listed):
            raise TypeError("Games takes a list of carom.Game")
        if not listed:
            raise Error("Games needs at least one game")
        self.ids: tuple[str, ...] = listed[0].ids
        """The balls, in the order of the arrays."""
        if any((game.name, game.ids) != (listed[0].name, self.ids) for game in listed):
            raise Error("these games do not all have the same rules and balls")
        self._rules = listed[0]._rules
        self._games = _native.Games([game._game for game in listed])
        self._index: NDArray[np.int64] = np.arange(len(listed), dtype=np.int64)

    def _with(self, games: _native.Games, index: ArrayLike) -> Self:
        other = type(self).__new__(type(self))
        other.ids, other._rules = self.ids, self._rules
        other._games, other._index = games, np.asarray(index, np.int64)
        return other

    @property
    def shape(self) -> tuple[int, ...]:
        return self._index.shape

    def __len__(self) -> int:
        return len(self._index)

    def __getitem__(self, index: Any) -> Self:
        return self._with(self._games, self._index[index])

    def game(self, *index: int) -> Game:
        """The game at this index, to go on with."""
        if len(index) != len(self.shape):
            raise IndexError(f"pick one of these games, whose shape is {self.shape}")
        return Game._from(self._games.game(self._index[index].item()), self._rules)

    @cached_property
    def _standings(self) -> "_native._Columns":
        return self._games.standings()

    def _column(self, name: str, *row: int) -> NDArray[Any]:
        return np.asarray(self._standings[name].reshape(-1, *row)[self._index])

    @property
    def player(self) -> Ints:
        """(...): whose turn it is."""
        return self._column("player")

    @property
    def winner(self) -> Ints:
        """(...): who has won, or -1."""
        return self._column("winner")

    @property
    def in_hand(self) -> Flags:
        """(...): whether the cue ball is in hand."""
        return self._column("in_hand")

    @property
    def score(self) -> Ints:
        """(..., 2): each player's points."""
        return self._column("score", 2)

    @property
    def places(self) -> Floats:
        """(..., balls, 2): where each ball is, or NaN."""
        return self._column("position", len(self.ids), 2)

    @property
    def on(self) -> Flags:
        """(..., balls): whether each ball may be hit first."""
        return self._column("on", len(self.ids))

    def batch(
        self,
        strike: Strike | Sequence[Strike] | None = None,
        *,
        call: Calls = None,
        place: ArrayLike | None = None,
        threads: int | None = None,
        **changes: Unpack[Strokes],
    ) -> "Rulings":
        """Plays and judges shots on all cores, in copies of the games, which must not be over.

        The games and the keywords broadcast together. `call` is one, or a list. `place` is shaped
        (..., 2), with NaN to play a cue ball from where it lies.
        """
        if isinstance(call, list):
            calls = np.array([call_code(each, self.ids) for each in call], np.int64).reshape(-1, 2)
        else:
            calls = np.array(call_code(call, self.ids), np.int64)
        places = np.asarray((np.nan, np.nan) if place is None else place, np.float64)
        if places.shape[-1:] != (2,):
            raise Error(f"place must have the shape (..., 2), not {places.shape}")
        shapes = {"games": self.shape, "call": calls.shape[:-1], "place": places.shape[:-1]}
        shape, rows = strike_rows(strike, changes, **shapes)
        games, columns = self._games.batch(
            np.broadcast_to(self._index, shape).ravel(),
            rows,
            np.broadcast_to(calls, (*shape, 2)).ravel(),
            np.broadcast_to(places, (*shape, 2)).ravel(),
            thread_count(threads),
        )
        struck = columns["struck"].reshape(shape)
        return Rulings(
            games=self._with(games, np.arange(struck.size).reshape(shape)),
            foul=np.array(columns["fouls"])[columns["foul"]].reshape(shape),
            keeps_turn=columns["keeps_turn"].reshape(shape),
            points=columns["points"].reshape(shape),
            elevation=columns["elevation"].reshape(shape),
            outcomes=Outcomes._of(columns["outcomes"], self.ids, shape, struck),
        )

    def __getstate__(self) -> tuple[Any, ...]:
        games = [self.game(*index) for index in np.ndindex(self.shape)]
        return self.ids, self._rules, self.shape, games

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.ids, self._rules, shape, games = state
        self._games = _native.Games([game._game for game in games])
        self._index = np.arange(len(games), dtype=np.int64).reshape(shape)

    def __repr__(self) -> str:
        return f"<carom.Games of shape {self.shape}>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rulings:
    """What came of a batch of shots in games. Each array has the shape of the batch."""

    games: Games
    """The game after each shot. Another batch can start from these."""
    foul: Words
    """Such as "scratch", or empty for a fair shot."""
    keeps_turn: Flags
    points: Ints
    """What each shot added to its player's lead."""
    elevation: Floats
    """Of each cue, once it was raised."""
    outcomes: Outcomes
    """What the balls did, before any was spotted."""

    def __repr__(self) -> str:
        return f"<carom.Rulings of shape {self.foul.shape}>"
