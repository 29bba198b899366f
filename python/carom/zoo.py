"""Whole games for two agents, as a PettingZoo environment in which they take turns."""

import contextlib
import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import Error, whole
from ._game import Game
from ._situation import Shot
from ._strike import Strike

try:
    from gymnasium.spaces import Box
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "carom.zoo needs PettingZoo: pip install pettingzoo", name=error.name
    ) from None

__all__ = ["GameEnv", "env"]

_Numbers: TypeAlias = NDArray[np.float32]

# Of the cue in m/s, at the top of the action's range. The bottom is no speed at all.
_FASTEST = 8.0
# The tip's largest offset each way, in radii. Both at once stay within the miscue limit.
_OFFSET = 0.38
# A lead of so many points is seen as the largest.
_MOST_LEAD = 100
_WIDTH = 640


class GameEnv(AECEnv):  # type: ignore[misc]
    """One game between "player_0", who breaks, and "player_1". A step is a shot or a choice.

    The observation has five numbers for each ball of `game.ids`: x and y, from -1 to 1 between
    the cushions, and whether it is on the table, is on, and is the cue ball. Eight follow: whether
    it is the agent's turn, the break, and ball in hand; whether there is a choice, and a push
    out; the agent's lead, in hundreds; and its and the other's fouls in a row, in threes.

    The action is seven numbers from -1 to 1: aim, in half turns from +x; speed, side and top; x
    and y for a cue ball in hand, which stays where it lies if it may not go there; and an option.
    Above 0.5, that takes the first of the game's `choices`, or else pushes out if that is allowed.
    Nothing is called, so in 8-ball and 10-ball only obvious pots count.

    The winner's reward is 1, and the loser's -1. An agent's info has the `foul` of its last shot.
    """

    metadata = {  # noqa: RUF012
        "name": "carom_game_v0",
        "render_modes": ["rgb_array"],
        "render_fps": 1,
        "is_parallelizable": False,
    }

    def __init__(
        self, game: str = "9-ball", max_shots: int = 500, render_mode: str | None = None
    ) -> None:
        """A game that has no winner after `max_shots` is truncated."""
        super().__init__()
        if render_mode not in (None, "rgb_array"):
            raise Error(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
        self.render_mode, self._most_shots = render_mode, whole("max_shots", max_shots, 1)
        self.game = Game(game)
        """The game in progress. An agent may search in a copy of it."""
        self.possible_agents = ["player_0", "player_1"]
        self._size, self._random = np.array(self.game.world.size), np.random.default_rng()
        seen = (5 * len(self.game.ids) + 8,)
        self.observation_spaces = {a: Box(-1, 1, seen, np.float32) for a in self.possible_agents}
        self.action_spaces = {a: Box(-1, 1, (7,), np.float32) for a in self.possible_agents}

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.game = Game(self.game.name, seed=int(self._random.integers(1 << 63)))
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {"foul": None} for agent in self.agents}

    def observe(self, agent: str) -> _Numbers:
        now, on, own = self.game.situation, self.game.on, self.possible_agents.index(agent)
        rows = np.zeros((len(self.game.ids), 5))
        for row, id in zip(rows, self.game.ids, strict=True):
            if id in now.balls:
                row[:] = *(2 * np.array(now.balls[id]) / self._size - 1), 1, id in on, id == now.cue
        flags = [now.player == own, now.is_break, now.in_hand, now.choices, now.may_push_out]
        lead = (now.score[own] - now.score[1 - own]) / _MOST_LEAD
        fouls = [now.fouls_in_a_row[player] / 3 for player in (own, 1 - own)]
        return np.array([*rows.ravel(), *map(bool, flags), lead, *fouls], np.float32).clip(-1, 1)

    def decision(self, action: _Numbers) -> Shot | str:
        """The shot, or the choice, that an action stands for now."""
        numbers = np.asarray(action, np.float64)
        if numbers.shape != (7,) or not np.isfinite(numbers).all():
            raise Error(f"an action is 7 finite numbers, not {action!r}")
        aim, speed, side, top, x, y, option = numbers.clip(-1, 1).tolist()
        now, place = self.game.situation, None
        if option > 0.5 and now.choices:
            return now.choices[0]
        if now.in_hand:
            wanted = (np.array([x, y]) + 1) / 2 * self._size
            with contextlib.suppress(Error):
                self.game.copy().place(wanted)
                place = (float(wanted[0]), float(wanted[1]))
        strike = Strike(
            _FASTEST * (speed + 1) / 2, math.pi * aim, side=_OFFSET * side, top=_OFFSET * top
        )
        return Shot(strike, "push_out" if option > 0.5 and now.may_push_out else None, place)

    def step(self, action: _Numbers) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if isinstance(decision := self.decision(action), str):
            self.game.choose(decision)
        else:
            self.infos[agent] = {"foul": self.game.play(decision).foul}
        now = self.game.situation
        if now.winner is not None:
            self.rewards = {a: 1.0 if k == now.winner else -1.0 for k, a in enumerate(self.agents)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif now.shots >= self._most_shots:
            self.truncations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[now.player]

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, the table with the paths of the last shot."""
        if self.render_mode is None:
            return None
        run = self.game.run(-1 if self.game.situation.shots else None)
        height, pixels = _native.pixels(run.render(width=_WIDTH))
        # Video encoders take only even sizes.
        return pixels.reshape(height, _WIDTH, 4)[: height - height % 2, :, :3].copy()

    def close(self) -> None:
        """There is nothing to release."""


def env(game: str = "9-ball", max_shots: int = 500, render_mode: str | None = None) -> Any:
    """A `GameEnv`, wrapped so that it must be reset before it is used."""
    return OrderEnforcingWrapper(GameEnv(game, max_shots, render_mode))
