"""Many tables of `carom/Potting-v0` at once, for `gymnasium.make_vec`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error, whole
from ._shots import Shooter
from ._state import Flags, Floats
from ._world import World
from .gym import _MOST_STEPS, _OFFSET, _REACH, _SPEEDS, PottingEnv, _Numbers

# isort: split
# `carom.gym` has by now explained a missing Gymnasium.
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

__all__ = ["PottingVectorEnv"]

# How often a ball is thrown on the table before it is taken that there is no room.
_MOST_THROWS = 1000


class PottingVectorEnv(VectorEnv[_Numbers, _Numbers, NDArray[Any]]):
    """`PottingEnv` on many tables, whose shots are one batch. A table resets on its next step."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        balls: int = 1,
        table: str = "american-9ft",
        physics: Mapping[str, Any] | None = None,
        max_episode_steps: int = _MOST_STEPS,
        threads: int | None = None,
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:
            raise Error("a vector of tables does not render; use gymnasium.make for one table")
        one = PottingEnv(balls, table, physics)
        one.reset(seed=0)
        self.num_envs = whole("num_envs", num_envs, 1)
        self.single_observation_space = one.observation_space
        self.single_action_space = one.action_space
        self.observation_space = batch_space(one.observation_space, num_envs)
        self.action_space = batch_space(one.action_space, num_envs)
        rack = [{"id": id, "position": at} for id, at in zip(one._ids, one._scatter(), strict=True)]
        self._shooter = Shooter(World(one._keys, ball=rack), playable=True)
        self._size, self._radius, self._threads = one._size, one._radius, threads
        self._most_steps = whole("max_episode_steps", max_episode_steps, 1)
        self._places: Floats | None = None
        self._steps = np.zeros(num_envs, np.int64)
        self._ended = np.zeros(num_envs, np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Numbers, dict[str, Any]]:
        """Scatters the balls, or puts them at `options["positions"]`: (tables, balls, 2)."""
        super().reset(seed=seed)
        if (given := (options or {}).get("positions")) is None:
            places = self._scatter(self.num_envs)
        else:
            places = np.array(given, np.float64)
            shape = (self.num_envs, len(self._shooter.state.ids), 2)
            if places.shape != shape or not np.isfinite(places).all():
                raise Error(f"positions must be finite, with the shape {shape}")
            # A stroke of no speed has every place checked.
            self._shooter.batch(position=places, speed=0.0, threads=self._threads)
        self._places, self._steps[:], self._ended[:] = places, 0, False
        return self._observe(places), {}

    def step(self, actions: _Numbers) -> tuple[_Numbers, Floats, Flags, Flags, dict[str, Any]]:
        if self._places is None:
            raise ResetNeeded("call reset first")
        numbers = np.asarray(actions, np.float64)
        if numbers.shape != (self.num_envs, 4):
            raise Error(f"actions must have the shape ({self.num_envs}, 4), not {numbers.shape}")
        live = ~self._ended
        before, (aim, speed, side, top) = self._places[live], numbers[live].clip(-1, 1).T
        lowest = 1 + np.argmax(~np.isnan(before[:, 1:, 0]), axis=1)
        x, y = (before[np.arange(len(before)), lowest] - before[:, 0]).T
        reach = _REACH * np.arcsin(np.minimum(1, 2 * self._radius / np.hypot(x, y)))
        outcomes = self._shooter.batch(
            position=before,
            speed=_SPEEDS[0] + (_SPEEDS[1] - _SPEEDS[0]) * (speed + 1) / 2,
            aim=np.arctan2(y, x) + aim * reach,
            side=side * _OFFSET,
            top=top * _OFFSET,
            threads=self._threads,
        )
        self._places[live] = outcomes.places
        self._places[~live] = self._scatter(self.num_envs - len(before))
        self._steps = np.where(live, self._steps + 1, 0)

        potted = np.zeros(self.num_envs, np.int64)
        potted[live] = outcomes.pocketed[:, 1:].sum(axis=1)
        gone = np.isnan(self._places[..., 0])
        scratch = gone[:, 0]
        terminated, truncated = scratch | gone[:, 1:].all(axis=1), self._steps >= self._most_steps
        self._ended = terminated | truncated
        info = {"potted": potted, "_potted": live, "scratch": scratch, "_scratch": live.copy()}
        rewards = np.where(scratch, -1.0, potted)
        return self._observe(self._places), rewards, terminated, truncated, info

    def _scatter(self, tables: int) -> Floats:
        places = np.empty((tables, len(self._shooter.state.ids), 2))
        low, high = 2 * self._radius, self._size - 2 * self._radius
        for ball in range(places.shape[1]):
            waiting = np.arange(tables)
            for _ in range(_MOST_THROWS):
                places[waiting, ball] = self.np_random.uniform(low, high, (len(waiting), 2))
                gaps = np.linalg.norm(places[waiting, :ball] - places[waiting, ball, None], axis=-1)
                waiting = waiting[(gaps <= 2.5 * self._radius).any(axis=1)]
                if not len(waiting):
                    break
            else:
                raise Error("the table has no room for so many balls of that radius")
        return places

    def _observe(self, places: Floats) -> _Numbers:
        rows = np.ones((*places.shape[:2], 3), np.float32)
        rows[..., :2] = (2 * places / self._size - 1).clip(-1, 1)
        rows[np.isnan(places[..., 0])] = 0
        return rows.reshape(self.num_envs, -1)
