"""Times pooltool on the worlds that `benches/peers` sends to standard input.

Each line is a JSON object with the `params` of a ball, the `cushion`, and each ball's position and
velocity on a 7 ft table. One line goes back for each: the seconds that `simulate` took.
"""

import json
import sys
import time
from typing import Any

import numpy as np
import pooltool as pt
from pooltool.physics.resolve.ball_cushion.han_2005 import Han2005Circular, Han2005Linear


def system(world: dict[str, Any]) -> pt.System:
    table = pt.Table.default()
    balls = {}
    for ball in world["balls"]:
        # pooltool's long side lies along y.
        (x, y), (vx, vy) = ball["position"], ball["velocity"]
        made = pt.Ball.create(ball["id"], xy=(table.w - y, x), **world["params"])
        if vx or vy:
            made.state.rvw[1] = np.array([-vy, vx, 0.0])
            made.state.s = pt.constants.sliding
        balls[made.id] = made
    return pt.System(table=table, balls=balls, cue=pt.Cue(cue_ball_id="cue"))


def main() -> None:
    engines = {"Han": pt.physics.PhysicsEngine(), "Stronge": pt.physics.PhysicsEngine()}
    engines["Han"].resolver.ball_linear_cushion = Han2005Linear()
    engines["Han"].resolver.ball_circular_cushion = Han2005Circular()
    for line in sys.stdin:
        world = json.loads(line)
        shot, engine = system(world), engines[world["cushion"]]
        start = time.perf_counter()
        pt.simulate(shot, engine=engine, inplace=True, max_events=20_000)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
