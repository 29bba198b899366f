"""Times REBOUND's tree force pass on the bodies that `benches/peers` sends.

The one line of input is a JSON object with `theta`, and `bodies` as rows of x, y and mass, already
sorted in space. One line goes back: the least seconds that a pass took.
"""

import ctypes
import json
import sys
import time

import rebound

PASSES = 5


def main() -> None:
    world = json.loads(sys.stdin.readline())
    sim = rebound.Simulation()
    sim.root_size = 2.5
    sim.gravity = "tree"
    sim.opening_angle2 = world["theta"] ** 2
    for x, y, mass in world["bodies"]:
        sim.add(x=x, y=y, m=mass)
    times = []
    for _ in range(PASSES):
        start = time.perf_counter()
        rebound.clibrebound.reb_simulation_update_acceleration(ctypes.byref(sim))
        times.append(time.perf_counter() - start)
    assert sim.particles[0].ax != 0.0
    print(min(times), flush=True)


if __name__ == "__main__":
    main()
