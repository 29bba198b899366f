"""Times REBOUND's tree force pass on the bodies that `benches/peers` sends.

The one line of input is a JSON object with `theta`, the `size` of a box that holds all, and `bodies`
as rows of position, mass and exact acceleration, already sorted in space. One line goes back: the
least seconds that a pass took, and the root mean square of the bodies' relative errors.
"""

import ctypes
import json
import math
import sys
import time

import rebound

PASSES = 5


def main() -> None:
    world = json.loads(sys.stdin.readline())
    sim = rebound.Simulation()
    sim.root_size = world["size"]
    sim.gravity = "tree"
    sim.opening_angle2 = world["theta"] ** 2
    for (x, y, z), mass, _ in world["bodies"]:
        sim.add(x=x, y=y, z=z, m=mass)
    times = []
    for _ in range(PASSES):
        start = time.perf_counter()
        rebound.clibrebound.reb_simulation_update_acceleration(ctypes.byref(sim))
        times.append(time.perf_counter() - start)
    squares = [
        (math.dist((body.ax, body.ay, body.az), exact) / math.hypot(*exact)) ** 2
        for body, (_, _, exact) in zip(sim.particles, world["bodies"], strict=True)
    ]
    print(min(times), math.sqrt(sum(squares) / len(squares)), flush=True)


if __name__ == "__main__":
    main()
