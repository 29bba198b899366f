"""`from_pooltool`, without pooltool itself.

samples/pooltool.json holds the attributes of one system of pooltool 0.6.0 (Evan Kiefl, Apache-2.0)
on its default table, and where pooltool left the balls after a ball and three cushions were hit.
"""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import carom


class Attributes(dict):
    """Both an object and a mapping, as the parts of a system are one or the other."""

    def __getattr__(self, name):
        if name not in self:
            raise AttributeError(name)
        return self[name]


@pytest.fixture
def sample():
    text = (Path(__file__).parent / "samples/pooltool.json").read_text(encoding="utf-8")
    return json.loads(text, object_hook=Attributes)


def test_a_shot_ends_where_pooltools_does(sample):
    end = carom.from_pooltool(sample.system).run().state
    for id, (x, y, _) in sample.final.items():
        assert math.dist(end.position[end.index(id), :2], (y, sample.system.table.w - x)) < 0.002


def test_the_pockets_are_pooltools(sample):
    world, table = carom.from_pooltool(sample.system, strike=False), sample.system.table
    centres = [table.pockets[name].center for name in ("rb", "rc", "rt", "lt", "lc", "lb")]
    np.testing.assert_allclose(world.pockets, [(y, table.w - x) for x, y, _ in centres], atol=1e-9)
    corner = world.table.corner
    assert (corner.mouth, math.degrees(corner.jaw_angle)) == pytest.approx((0.118, 140.3))
    assert sum(world.run().counts.values()) == 0


def test_a_pocketed_ball_is_left_out_and_other_things_are_refused(sample):
    sample.system.balls["1"].state["s"] = 4
    assert carom.from_pooltool(sample.system).state.ids == ("cue",)
    with pytest.raises(TypeError, match="System"):
        carom.from_pooltool("break")
