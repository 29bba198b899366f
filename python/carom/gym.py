"""A Gymnasium environment for potting. Importing this module registers `carom/Potting-v0`."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native, _strike
from ._errors import Error, whole
from ._run import Run
from ._shots import Shooter
from ._simulation import Simulation
from ._state import Floats, State
from ._strike import Strike
from ._world import World

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "carom.gym needs Gymnasium: pip install gymnasium", name=error.name
    ) from None

__all__ = ["PottingEnv"]

_Numbers: TypeAlias = NDArray[np.float32]

# Of the cue in m/s, at the two ends of the action's range.
_SPEEDS = (0.3, 6.0)
# The tip's largest offset each way, in radii. Both at once stay within the miscue limit.
_OFFSET = 0.38
# The aim reaches this many times as far to each side as the thinnest hit.
_REACH = 1.1
_MOST_BALLS = 15
_MOST_STEPS = 30
_WIDTH = 640


class PottingEnv(gymnasium.Env[_Numbers, _Numbers]):
    """Clear a table of randomly placed balls, one stroke a step.

    The observation has three numbers for the cue ball and for each of the balls "1", "2", ...:
    x and y, from -1 to 1 between the cushions, and 1 if it is on the table. A ball that has gone
    is all zeros.

    The action is aim, speed, side and top, each from -1 to 1. The aim counts from the centre of
    the lowest ball on the table, and its ends pass just to the right and the left of that ball.
    The cue is raised just enough to clear the rails and the balls.

    The reward is the number of balls potted, or -1 for a scratch. An episode terminates on a
    scratch, or when no ball is left.

    >>> env = gymnasium.make("carom/Potting-v0", balls=2)
    >>> observation, info = env.reset(seed=1)
    >>> observation.shape
    (9,)
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        balls: int = 1,
        table: str = "american-9ft",
        physics: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
    ) -> None:
        """`table` is a table's preset, and `physics` holds the keys of a scenario's section."""
        if whole("balls", balls, 1) > _MOST_BALLS:
            raise Error(f"balls must be from 1 to {_MOST_BALLS}, not {balls}")
        if render_mode not in (None, "rgb_array"):
            raise Error(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
        self.render_mode = render_mode
        self._ids = ["cue", *map(str, range(1, balls + 1))]
        self._keys = {"table": {"preset": table}, "physics": physics or {"preset": "realistic"}}
        sample = World(self._keys, ball=[{"position": [0.5, 0.5]}])
        if not len(sample.pockets):
            raise Error(f"a {table} table has no pockets")
        self._size, self._radius = np.array(sample.size), float(sample.state.radius[0])
        self._last: Run | None = None
        self._struck_at = 0.0
        self._simulation: Simulation | None = None
        self.observation_space = gymnasium.spaces.Box(-1, 1, (3 * len(self._ids),), np.float32)
        self.action_space = gymnasium.spaces.Box(-1, 1, (4,), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Numbers, dict[str, Any]]:
        """Scatters the balls, or puts them at `options["positions"]`, the cue ball first."""
        super().reset(seed=seed)
        positions = (options or {}).get("positions")
        if positions is None:
            positions = self._scatter()
        elif len(positions) != len(self._ids):
            raise Error(f"give {len(self._ids)} positions, not {len(positions)}")
        balls = [{"id": id, "position": at} for id, at in zip(self._ids, positions, strict=True)]
        self._simulation = Simulation(World(self._keys, ball=balls))
        self._last, self._struck_at = self._simulation.run(), 0.0
        return self._observe(self._last.state), {}

    def step(self, action: _Numbers) -> tuple[_Numbers, float, bool, bool, dict[str, Any]]:
        simulation, before = self._running(), self._state()
        if _is_over(before):
            return self._observe(before), 0.0, True, False, {"potted": 0, "scratch": False}
        simulation.strike("cue", self.strike(action))
        self._last, self._struck_at = simulation.run(), before.time
        after = self._last.state
        potted = int(np.sum(before.in_play[1:] & (after.motion[1:] == "pocketed")))
        scratch = not after.in_play[0]
        info = {"potted": potted, "scratch": scratch}
        return (
            self._observe(after),
            -1.0 if scratch else float(potted),
            _is_over(after),
            False,
            info,
        )

    def shooter(self) -> Shooter:
        """The present position, for an agent that looks ahead."""
        return Shooter(self._running(), playable=True)

    def strike(self, action: _Numbers) -> Strike:
        """The stroke that an action stands for in the present position."""
        numbers = np.asarray(action, np.float64)
        if numbers.shape != (4,):
            raise Error(f"an action is 4 numbers (aim, speed, side, top), not {action!r}")
        aim, speed, side, top = numbers.clip(-1, 1).tolist()
        line, reach = self._sight()
        speed = _SPEEDS[0] + (_SPEEDS[1] - _SPEEDS[0]) * (speed + 1) / 2
        level = Strike(speed, line + aim * reach, side=side * _OFFSET, top=top * _OFFSET)
        return replace(level, elevation=self._least_elevation(level))

    def action(self, strike: Strike) -> _Numbers:
        """The action for a stroke, such as one that the shooter has aimed.

        It raises `Error` for a stroke that no action stands for.
        """
        line, reach = self._sight()
        aim = math.remainder(strike.aim - line, math.tau) / reach
        speed = 2 * (strike.speed - _SPEEDS[0]) / (_SPEEDS[1] - _SPEEDS[0]) - 1
        action = np.array([aim, speed, strike.side / _OFFSET, strike.top / _OFFSET], np.float32)
        ranges = [
            f"within {reach:.4f} rad of the lowest ball, at {line:.4f} rad",
            f"from {_SPEEDS[0]} to {_SPEEDS[1]} m/s",
            *[f"from {-_OFFSET} to {_OFFSET}"] * 2,
        ]
        for name, number, span in zip(("aim", "speed", "side", "top"), action, ranges, strict=True):
            if not abs(number) <= 1:
                raise Error(f"an action's {name} is {span}, and not {getattr(strike, name):g}")
        if strike.elevation > self._least_elevation(strike) + 1e-9:
            raise Error("an action cannot raise the cue above its least elevation")
        if strike != Strike(strike.speed, strike.aim, strike.elevation, strike.side, strike.top):
            raise Error("an action is always played with the usual cue")
        return action

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, the table with the paths of the last shot."""
        if self.render_mode is None or self._last is None:
            return None
        shot = self._last.resume(self._struck_at).run()
        height, pixels = _native.pixels(shot.render(width=_WIDTH))
        # Video encoders take only even sizes.
        return pixels.reshape(height, _WIDTH, 4)[: height - height % 2, :, :3].copy()

    def _running(self) -> Simulation:
        if self._simulation is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._simulation

    def _state(self) -> State:
        """The last run has the balls already, which saves reading them from the simulation."""
        return self._running().state if self._last is None else self._last.state

    def _least_elevation(self, strike: Strike) -> float:
        # A batch's broadcasting would take longer than the shot does.
        return float(
            self.shooter()._shooter.least_elevations(np.array(_strike.numbers(strike, {})))[0]
        )

    def _scatter(self) -> list[Floats]:
        positions: list[Floats] = []
        for _ in range(1000 * len(self._ids)):
            at = self.np_random.uniform(2 * self._radius, self._size - 2 * self._radius)
            if all(math.dist(at, other) > 2.5 * self._radius for other in positions):
                positions.append(at)
            if len(positions) == len(self._ids):
                return positions
        raise Error("the table has no room for so many balls of that radius")

    def _sight(self) -> tuple[float, float]:
        """The direction of the lowest ball, and the angle to each side of it that the aim spans."""
        state = self._state()
        x, y, _ = state.position[1 + np.argmax(state.in_play[1:])] - state.position[0]
        return math.atan2(y, x), _REACH * math.asin(min(1, 2 * self._radius / math.hypot(x, y)))

    def _observe(self, state: State) -> _Numbers:
        places = (2 * state.position[:, :2] / self._size - 1).clip(-1, 1)
        rows = np.column_stack([places, np.ones(len(places))]) * state.in_play[:, None]
        return rows.astype(np.float32).ravel()


def _is_over(state: State) -> bool:
    return not (state.in_play[0] and state.in_play[1:].any())


gymnasium.register(
    "carom/Potting-v0",
    entry_point="carom.gym:PottingEnv",
    vector_entry_point="carom.gym_vector:PottingVectorEnv",
    max_episode_steps=_MOST_STEPS,
)
