"""Spreads a round robin of 9-ball over Dask workers, and prints each player's wins.

    pip install "dask[distributed]"
    python examples/dask_tournament.py                      # two processes on this machine
    python examples/dask_tournament.py --scheduler ADDRESS  # a cluster whose workers have Carom

A game depends on nothing but its players and its seed, so the result is that of one process.
"""

import argparse
import itertools
import math
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace

from dask.distributed import Client, LocalCluster

import carom

NOISE = carom.Noise(aim=math.radians(0.125), relative_speed=0.02)
PLAYERS = {
    "careful": carom.Player(effort=400, noise=NOISE),
    "hasty": carom.Player(effort=40, noise=NOISE),
    "easiest pot": carom.Player(easiest_pot=True, noise=NOISE),
}

Fixture = tuple[tuple[str, ...], int]


def fixtures(rounds: int) -> list[Fixture]:
    """In each round, each player breaks once against each other."""
    return list(itertools.product(itertools.permutations(PLAYERS, 2), range(rounds)))


def winner(fixture: Fixture) -> str:
    """One task: a whole game."""
    names, seed = fixture
    breaker, other = (replace(PLAYERS[name], seed=seed) for name in names)
    return names[breaker.finish(carom.Game("9-ball", seed=seed), other)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Play a 9-ball tournament on Dask workers.")
    parser.add_argument("--scheduler", help="its address [default: start two local workers]")
    parser.add_argument("--rounds", type=int, default=10, help="of six games each")
    options = parser.parse_args()

    with ExitStack() as stack:
        cluster = options.scheduler or stack.enter_context(
            LocalCluster(
                n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
            )
        )
        client = stack.enter_context(Client(cluster))
        wins = Counter(client.gather(client.map(winner, fixtures(options.rounds))))
    for name in PLAYERS:
        print(f"{name}: {wins[name]}")


if __name__ == "__main__":
    main()
