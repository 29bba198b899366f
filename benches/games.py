"""Times batches over positions and the vector environment from Python, on one thread."""

import time
from collections.abc import Callable

import numpy as np

import carom
from carom.gym import PottingEnv
from carom.gym_vector import PottingVectorEnv

SHOTS = 10_000
TABLES = 1024


def timed(work: Callable[[], object]) -> float:
    """The least of five times, in seconds."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def positions() -> None:
    game = carom.Game("9-ball", seed=1)
    carom.Player().play(game)
    shooter, count = game.shooter(), np.arange(SHOTS)
    speed, aim = 1 + 0.3 * (count % 7), 0.618 * count
    places = np.tile(shooter.state.position[:, :2], (SHOTS, 1, 1))
    strikes = timed(lambda: shooter.batch(speed=speed, aim=aim, threads=1))
    over = timed(lambda: shooter.batch(position=places, speed=speed, aim=aim, threads=1))
    judged = timed(lambda: game.batch(speed=speed, aim=aim, threads=1))
    print(f"batch over strikes: {1e6 * strikes / SHOTS:.1f} µs a shot")
    print(f"  over positions: {over / strikes:.2f} times that")
    print(f"  over games, with their rules: {judged / strikes:.2f} times that")


def environments() -> None:
    envs, env = PottingVectorEnv(TABLES, threads=1), PottingEnv()
    envs.reset(seed=0)
    env.reset(seed=0)
    actions = np.random.default_rng(0).uniform(-1, 1, (10, TABLES, 4)).astype(np.float32)
    vector = timed(lambda: [envs.step(each) for each in actions])
    single = timed(lambda: [env.step(each)[2] and env.reset() for each in actions[0]])
    print(f"vector of {TABLES} tables: {10 * TABLES / vector:,.0f} steps a second")
    print(f"one table: {TABLES / single:,.0f} steps a second")


if __name__ == "__main__":
    positions()
    environments()
