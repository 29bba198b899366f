"""Candidates, aims in batches, batches over positions, and playable strokes."""

import pickle

import numpy as np
import pytest

import carom


def test_aims_broadcast_and_pot(table):
    shooter = carom.Shooter(table)
    candidates = shooter.candidates()
    assert (candidates[0].ball, candidates[0].pocket, candidates[0].route) == ("9", 3, "direct")
    assert {each.route for each in candidates} == {"direct", "bank", "kick"}
    aims = shooter.aim(candidates, speed=[[0.1], [3.5]], threads=2)
    assert not aims.found[0].any() and aims.found[1].sum() > 3 and aims[0, 0] is None
    pockets = shooter.batch(**aims.strokes).pocket[1, :, 1]
    assert (pockets == [each.pocket for each in candidates])[aims.found[1]].all()
    assert shooter.aim(candidates[0], speed=3.5).strike == aims[1, 0]
    assert shooter.aim(candidates[0]).found and shooter.aim([]).found.shape == (0,)


def test_a_batch_starts_from_arrays_or_from_outcomes(table):
    shooter = carom.Shooter(table)
    first = shooter.batch(speed=[[1.0], [1.5]], aim=0.25)
    second = shooter.batch(position=first, speed=1.0, aim=[0.0, 1.0, 2.0])
    balls = [
        {"id": id, "position": at} for id, at in zip(first.ids, first.places[1, 0], strict=True)
    ]
    alone = carom.Shooter(carom.World(table={"preset": "american-9ft"}, ball=balls))
    assert np.array_equal(second.position[1, 2], alone.batch(speed=1.0, aim=2.0).position)

    gone = shooter.batch(position=[[0.6, 0.6], [np.nan, np.nan]], speed=1.0, aim=0.227)
    assert gone.first_contact == -1 and gone.in_play.tolist() == [True, False]
    with pytest.raises(carom.Error, match=r"\(\.\.\., 2, 2\)"):
        shooter.batch(position=np.zeros((5, 2)), speed=1.0)
    with pytest.raises(carom.Error, match=r"shot 1: .* overlaps"):
        shooter.batch(position=[[[1, 1], [2, 1]], [[1, 1], [1, 1.01]]], speed=1.0)


def test_successes_are_those_of_whole_shots(table):
    shooter, aims = carom.Shooter(table), np.linspace(0.18, 0.28, 200)
    goal = "hit 9 before cushion, pot 9 or scratch"
    whole = shooter.batch(speed=2.0, aim=aims, goal=goal).success
    assert np.array_equal(shooter.successes(speed=2.0, aim=aims, goal=goal), whole) and whole.any()


def test_a_playable_shooter_raises_the_cue(table):
    level = carom.Shooter(table)
    playable = pickle.loads(pickle.dumps(carom.Shooter(table, playable=True)))
    draw, follow = level.least_elevation(top=[-0.4, 0.4])
    assert draw > follow > 0
    raised = level.run(speed=2.0, top=-0.4, elevation=draw)
    assert playable.run(speed=2.0, top=-0.4).digest == raised.digest
    assert np.array_equal(playable.batch(speed=2.0, top=-0.4).position, raised.state.position)
