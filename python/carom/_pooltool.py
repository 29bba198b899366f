"""A world from one of pooltool's systems. It reads attributes only, and never imports pooltool.

pooltool's long side lies along y, and Carom's along x, so everything turns a right angle clockwise.
"""

import math
from typing import Any

import numpy as np

from ._errors import Error
from ._world import World

_PRESETS = {"pocket": "american-7ft", "snooker": "snooker", "billiard": "carom"}

# The value of a ball's `state.s` once it has dropped.
_POCKETED = 4


def from_pooltool(system: Any, *, strike: bool = True) -> World:
    """The table, the balls and the stroke of a `pooltool.System`, under pooltool's default laws.

    A system that has been simulated gives the start of its shot. `strike=False` leaves the
    stroke out.
    """
    if not all(hasattr(system, name) for name in ("table", "balls", "cue")):
        raise TypeError(f"give a pooltool.System, not {type(system).__name__}")
    table, cue = system.table, system.cue
    if table.table_type not in _PRESETS:
        raise Error(f"Carom has no table like pooltool's {str(table.table_type)!r}")
    nose = max(segment.height for segment in table.cushion_segments.linear.values())
    balls = []
    for id, ball in system.balls.items():
        state = ball.history[0] if len(ball.history) else ball.state
        if state.s != _POCKETED:
            balls.append({"id": id, **_motion(state.rvw, table.w), **_properties(ball.params)})
    stroke = {
        "ball": cue.cue_ball_id,
        "speed": cue.V0,
        "aim": math.radians(cue.phi - 90),
        "elevation": math.radians(cue.theta),
        "side": -cue.a,
        "top": cue.b,
        "cue_mass": cue.specs.M,
        "end_mass": cue.specs.end_mass,
        # pooltool's tip is elastic, and never slips.
        "e_tip": 1.0,
        "miscue_limit": 1.0,
    }
    return World(
        table={"preset": _PRESETS[table.table_type], "size": [table.l, table.w], **_pockets(table)},
        physics={
            "preset": "pool",
            "hop": False,
            "ball_model": "slip-dependent",
            "cushion_model": "stronge",
            "cushion_height": nose,
        },
        ball=balls,
        strike=[stroke] if strike else [],
    )


def _motion(rvw: Any, width: float) -> dict[str, list[float]]:
    (x, y, _), (vx, vy, _), (wx, wy, wz) = np.asarray(rvw).tolist()
    return {"position": [y, width - x], "velocity": [vy, -vx], "spin": [wy, -wx, wz]}


def _properties(params: Any) -> dict[str, float]:
    return {
        "radius": params.R,
        "mass": params.m,
        "gravity": params.g,
        "mu_sliding": params.u_s,
        "mu_rolling": params.u_r,
        "mu_spinning": params.u_sp,
        "e_ball": params.e_b,
        "e_cushion": params.e_c,
        "mu_cushion": params.f_c,
    }


def _pockets(table: Any) -> dict[str, dict[str, float]]:
    """The shapes of the pockets, measured at the two ends of the first half of the left cushion."""
    if not table.pockets:
        return {}
    shapes = {}
    for kind, jaw, pocket in [("corner", "2", "lb"), ("side", "4", "lc")]:
        arc, hole = table.cushion_segments.circular[f"{jaw}t"], table.pockets[pocket]
        x, y, _ = table.cushion_segments.linear[jaw].p2
        # The chord of the arc from the nose to the jaw makes half of their angle with the nose.
        half_turn = math.atan2(abs(x), abs(y - arc.center[1]))
        rounded = arc.radius * math.tan(half_turn)
        if kind == "corner":
            mouth = math.sqrt(2) * (arc.center[1] - rounded)
            depth, parallel = math.hypot(*hole.center[:2]) + mouth / 2, math.radians(135)
        else:
            mouth = table.l - 2 * (arc.center[1] + rounded)
            depth, parallel = -hole.center[0], math.radians(90)
        shapes[kind] = {
            "mouth": mouth,
            "jaw_angle": max(parallel, math.pi - 2 * half_turn),
            "jaw_radius": arc.radius,
            "shelf": max(0.0, depth - hole.radius),
            "hole_radius": min(hole.radius, mouth),
        }
    return shapes
