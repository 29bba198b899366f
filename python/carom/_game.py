"""A whole game."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self, Unpack

from numpy.typing import ArrayLike

from . import _native
from ._candidates import Candidate
from ._errors import Error, whole
from ._history import History
from ._outcomes import Outcome
from ._rules import Referee, Rules
from ._run import Run
from ._shots import Shooter
from ._simulation import Simulation
from ._situation import Call, Shot, Situation, call_code
from ._state import state, vector
from ._strike import Strike, Stroke, Strokes, numbers
from ._world import World

if TYPE_CHECKING:
    from ._games import Calls, Rulings


@dataclass(frozen=True, kw_only=True)
class Ruling:
    """What came of a shot of a game."""

    shot: Shot
    """As it was played, with its cue raised."""
    foul: str | None
    """Such as "scratch" or "no_rail"."""
    reason: str | None
    """The foul in words."""
    keeps_turn: bool
    """Whether the same player shoots next. It is false once the game is over."""
    points: int
    """What the shot added to its player's lead. A penalty is negative."""
    outcome: Outcome
    """What the balls did, before any was spotted."""

    @classmethod
    def _read(cls, parts: "_native._Ruling", ids: tuple[str, ...]) -> Self:
        shot, foul, keeps_turn, points, outcome = parts
        name, reason = foul or (None, None)
        return cls(
            shot=Shot._read(shot, ids),
            foul=name,
            reason=reason,
            keeps_turn=keeps_turn,
            points=points,
            outcome=Outcome._read(outcome, ids),
        )


@dataclass(frozen=True, kw_only=True)
class PastShot:
    """A shot that has been played."""

    before: Situation
    shot: Shot
    foul: str | None


class Game:
    """A game between players 0 and 1, of whom 0 breaks. It copies cheaply, and pickles.

    `rules` is "8-ball", "9-ball", "10-ball", "snooker", "three-cushion", or `Rules` of your own.
    `seed` shuffles the rack. A `world` gives another table, physics and rack. `balls` sets up a
    position with the break over. A method that raises changes nothing.

    >>> import carom
    >>> game = carom.Game("9-ball", seed=1)
    >>> game.play(speed=0.5).foul
    'illegal_break'
    >>> game.player, game.in_hand, game.on
    (1, 'anywhere', ('1',))
    """

    def __init__(
        self,
        rules: str | Rules,
        *,
        seed: int = 0,
        world: World | None = None,
        balls: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        if not isinstance(rules, str | Rules):
            raise TypeError(f'give a name such as "9-ball", or a carom.Rules, not {rules!r}')
        if not isinstance(world, World | None):
            raise TypeError(f"world must be a carom.World, not {type(world).__name__}")
        if world is None and isinstance(rules, Rules):
            raise TypeError("rules of your own need a world=, which has the table and the rack")
        if world is not None and seed:
            raise TypeError("a world is racked already; give it the seed")
        self._rules = rules if isinstance(rules, Rules) else None
        self._game = _native.Game(
            rules if isinstance(rules, str) else rules.name,
            whole("seed", seed, bits=64),
            None if world is None else world._position,
            self._rules and Referee(self._rules),
        )
        self.ids: tuple[str, ...] = tuple(self._game.ids())
        """Every ball of the game, in the order of a batch's arrays."""
        if balls is not None:
            self.arrange(balls=dict(balls), is_break=False, in_hand=None)

    @classmethod
    def _from(cls, native: _native.Game, rules: Rules | None) -> Self:
        game = cls.__new__(cls)
        game._game, game._rules, game.ids = native, rules, tuple(native.ids())
        return game

    @property
    def name(self) -> str:
        return self._game.name()

    @property
    def world(self) -> World:
        """The table, the physics and the rack."""
        return World._from((self._game.world(), ""))

    @property
    def situation(self) -> Situation:
        """Where the game stands."""
        return Situation._read(self._game.situation(), self.ids)

    @property
    def player(self) -> int:
        """Whose turn it is."""
        return self.situation.player

    @property
    def winner(self) -> int | None:
        """Who has won, once the game is over."""
        return self.situation.winner

    @property
    def score(self) -> list[int]:
        return self.situation.score

    @property
    def balls(self) -> dict[str, tuple[float, float]]:
        """Where the balls on the table are."""
        return self.situation.balls

    @property
    def in_hand(self) -> str | None:
        """Where the player may put the cue ball, if it is in hand."""
        return self.situation.in_hand

    @property
    def choices(self) -> list[str]:
        """What the player may `choose` instead of playing the balls as they lie."""
        return self.situation.choices

    @property
    def on(self) -> tuple[str, ...]:
        """The balls that the cue ball may hit first."""
        return tuple(self.ids[ball] for ball in self._game.on())

    @property
    def history(self) -> list[PastShot]:
        """The shots so far, in order."""
        return [
            PastShot(
                before=Situation._read(before, self.ids),
                shot=Shot._read(shot, self.ids),
                foul=foul[0] if foul else None,
            )
            for before, shot, foul in self._game.history()
        ]

    def play(
        self,
        strike: Strike | Shot | None = None,
        *,
        call: Call = None,
        place: ArrayLike | None = None,
        **changes: Unpack[Stroke],
    ) -> Ruling:
        """Plays a shot and judges it. The stroke is first raised to its least elevation.

        `call` is a ball and a pocket, snooker's nominated ball, "safety" or "push_out". `place`
        is where to put a cue ball that is in hand.
        """
        if isinstance(strike, Shot):
            call = strike.call if call is None else call
            place = strike.place if place is None else place
            strike = strike.strike
        at = None if place is None else vector("place", place)[:2]
        self._game, ruling = self._game.played(
            (numbers(strike, changes), call_code(call, self.ids), at)
        )
        return Ruling._read(ruling, self.ids)

    def place(self, at: ArrayLike) -> None:
        """Puts down a cue ball that is in hand. It stays in hand until the shot."""
        self._game = self._game.placed(vector("place", at)[:2])

    def choose(self, choice: str) -> None:
        """Takes one of the `choices`. Playing a shot declines them all."""
        self._game = self._game.chosen(choice)

    def arrange(self, situation: Situation | None = None, **changes: Any) -> None:
        """Puts the game in another situation: a whole one, or changed fields, or both."""
        situation = replace(situation or self.situation, **changes)
        self._game = self._game.arranged(situation._write(self.ids))

    def batch(
        self,
        strike: Strike | Sequence[Strike] | None = None,
        *,
        call: "Calls" = None,
        place: ArrayLike | None = None,
        threads: int | None = None,
        **changes: Unpack[Strokes],
    ) -> "Rulings":
        """Plays and judges many shots from here, as `Games.batch` does. The game is unchanged."""
        from ._games import Games

        return Games([self])[0, ...].batch(
            strike, call=call, place=place, threads=threads, **changes
        )

    def candidates(self, *, indirect: bool = True) -> list[Candidate]:
        """The pots that begin with a ball that is on, the widest margin first."""
        return [Candidate._read(row, self.ids) for row in self._game.candidates(indirect)]

    def shooter(self) -> Shooter:
        """A playable shooter of the cue ball. It has only the balls that are on the table."""
        situation = self.situation
        return Shooter(self._simulation(situation), situation.cue, playable=True)

    def run(self, shot: int | None = None) -> Run:
        """The game so far as one run, to draw, audit or sample; or just the shot of this index."""
        if shot is None:
            playback = _native.Playback(self._game.recording())
            return Run(playback, state(playback.state(None)), "rest", self.name)
        history = self.history
        if not -len(history) <= shot < len(history):
            raise Error(f"there is no shot {shot}; the game has had {len(history)}")
        simulation = self._simulation(history[shot].before)
        simulation.strike(history[shot].before.cue, history[shot].shot.strike)
        return simulation.run()

    def record(self, path: str | os.PathLike[str]) -> None:
        """Writes the game so far as a .carom recording."""
        _native.save(path, self._game.recording())

    def to_json(self) -> str:
        """The whole game as text."""
        return self._game.to_json()

    @classmethod
    def from_json(cls, text: str, rules: Rules | None = None) -> Self:
        """The game that gave this text. Give the `rules` unless they are built in."""
        name, referee = (rules.name, Referee(rules)) if rules else ("", None)
        return cls._from(_native.Game.from_json(text, name, referee), rules)

    def copy(self) -> Self:
        """An independent game with the same past."""
        return self._from(self._game, self._rules)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_json, (self.to_json(), self._rules)

    def _simulation(self, situation: Situation) -> Simulation:
        return Simulation._from(History(self._game.position(situation._write(self.ids))), self.name)

    def _repr_png_(self) -> bytes:
        return self._simulation(self.situation)._repr_png_()

    def __repr__(self) -> str:
        now = self.situation
        turn = f"player {now.player} to shoot" if now.winner is None else f"won by {now.winner}"
        return f"<carom.Game of {self.name} after {now.shots} shots, {turn}>"
