"""The built-in player."""

from dataclasses import dataclass, field

from . import _native
from ._errors import whole
from ._game import Game, Ruling
from ._shots import Noise
from ._situation import Shot


@dataclass(frozen=True, kw_only=True)
class Player:
    """Decides and plays shots in any game. The same game always gives the same decision.

    >>> import carom
    >>> game = carom.Game("9-ball", balls={"cue": (0.6, 0.6), "9": (1.9, 0.9)})
    >>> carom.Player().play(game).outcome.pocketed.keys()
    dict_keys(['9'])
    """

    effort: int = 1000
    """How many shots it tries for one decision."""
    noise: Noise = field(default_factory=Noise)
    """The errors with which it plays, and which it allows for."""
    seed: int = 0
    """Picks the errors."""
    easiest_pot: bool = False
    """Whether it takes the easiest pot, and thinks neither of position nor of safety."""

    def decide(self, game: Game) -> Shot | str:
        """The shot that it means to play, without errors; or one of the game's `choices`."""
        choice, shot = _native_game(game).decision(self._parts())
        return str(choice) if shot is None else Shot._read(shot, game.ids)

    def play(self, game: Game) -> Ruling | None:
        """Decides, and does it: a shot with its errors, or a choice, which has no ruling."""
        game._game, ruling = _native_game(game).played_by(self._parts())
        return None if ruling is None else Ruling._read(ruling, game.ids)

    def finish(self, game: Game, opponent: "Player | None" = None) -> int:
        """Plays the game out as player 0, against `opponent` or itself. Returns the winner."""
        if not isinstance(opponent, Player | None):
            raise TypeError(f"opponent must be a carom.Player, not {type(opponent).__name__}")
        game._game = _native_game(game).finished_by([self._parts(), (opponent or self)._parts()])
        winner = game.winner
        assert winner is not None
        return winner

    def _parts(self) -> "_native._Player":
        if not isinstance(self.noise, Noise):
            raise TypeError(f"noise must be such as carom.Noise(aim=0.002), not {self.noise!r}")
        return whole("effort", self.effort, 1), self.noise._errors(1, self.seed), self.easiest_pot


def _native_game(game: Game) -> _native.Game:
    if not isinstance(game, Game):
        raise TypeError(f'give a game, such as carom.Game("9-ball"), not {type(game).__name__}')
    return game._game
