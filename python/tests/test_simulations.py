import copy
import pickle
import random

import numpy as np
import pytest

import carom


def test_a_stun_shot_rolls_at_five_sevenths_of_its_speed(table):
    simulation = carom.Simulation(table)
    simulation.set_velocity("cue", [1, 0])
    assert simulation.energy == pytest.approx(0.5 * 0.17)
    event = simulation.step()
    assert (event["kind"], event["ball"], event["other"]) == ("transition", 0, -1)
    assert event["time"] == simulation.time == pytest.approx(2 / (7 * 0.2 * 9.81))
    assert simulation.state.motion.tolist() == ["rolling", "stationary"]
    np.testing.assert_allclose(simulation.state.velocity[0], [5 / 7, 0, 0])
    assert not simulation.at_rest


def test_a_strike_is_a_scenarios_strike():
    keys = {"table": {"preset": "american-9ft"}, "rack": {"game": "9-ball"}}
    stroke = {"speed": 5, "aim": 0.01, "elevation": 0.1, "side": 0.3, "top": -0.2}
    cue = {"cue_mass": 0.5, "end_mass": 0.01, "e_tip": 0.7, "miscue_limit": 0.3}
    # Without `cue`, this compares the two sets of defaults.
    for fields in (stroke, stroke | cue):
        simulation = carom.Simulation(carom.World(keys))
        simulation.strike("cue", carom.Strike(**fields))
        written = carom.World(keys, strike=[{"ball": "cue", **fields}])
        assert simulation.run().digest == written.run().digest


def test_stepping_gives_the_events_of_a_run():
    world = carom.load("nine-ball")
    simulation, run = carom.Simulation(world), world.run()
    steps = []
    while (event := simulation.step()) is not None:
        steps.append(event)
    assert np.array_equal(steps, run.events)
    assert simulation.at_rest and simulation.state.digest == run.digest


def test_seeking_gives_the_bits_of_a_straight_run():
    world = carom.load("break")
    simulation = carom.Simulation(world)
    for time in (3, 0.2, 0, 50, 0.17, 1):
        simulation.seek(time)
        assert simulation.state.digest == world.run(time).digest
    assert simulation.run().digest == world.run().digest


def test_commands_do_what_they_say(table):
    simulation = carom.Simulation(table)
    simulation.add("1", [1, 1], velocity=[0, -0.1], spin=[0, 0, 3], mass=0.2)
    simulation.move("cue", [0.3, 0.4])
    simulation.remove("9")
    simulation.set("mu_sliding", 0.4, ball="1")
    state = simulation.state
    assert state.ids == ("cue", "9", "1") and state.in_play.tolist() == [True, False, True]
    assert state.position[0].tolist() == [0.3, 0.4, state.radius[0]]
    assert np.isnan(state.position[1]).all()
    assert (state.mass[2], state.radius[2], state.spin[2, 2]) == (0.2, state.radius[0], 3)
    np.testing.assert_allclose(state.acceleration[2], [0, 0.4 * 9.81, 0])


def test_a_command_in_the_past_replaces_later_ones(table):
    simulation = carom.Simulation(table)
    simulation.strike("cue", speed=1)
    simulation.seek(2)
    simulation.remove("9")
    first = simulation.run()
    simulation.seek(1)
    assert simulation.copy().run().digest == first.digest
    simulation.set("mu_rolling", 0.05)
    assert simulation.run().state.in_play.all()
    assert first.at(3).in_play.tolist() == [True, False]


@pytest.mark.parametrize("seed", range(40))
def test_any_history_survives_pickling_and_recording(seed, tmp_path):
    chance = random.Random(seed)
    simulation = carom.Simulation(carom.load(chance.choice(["nine-ball", "second-strike"])))
    moves = [
        lambda s: s.step(),
        lambda s: s.seek(s.time * chance.choice([0, 0.5, 1])),
        lambda s: s.seek(s.time + chance.random()),
        lambda s: s.run(),
        lambda s: s.run(max_events=chance.randrange(60)),
        lambda s: s.set("mu_rolling", chance.uniform(0.01, 0.02)),
        lambda s: s.state.in_play[0] and s.strike(s.state.ids[0], speed=2, aim=chance.random()),
    ]
    for _ in range(12):
        chance.choice(moves)(simulation)
        twins = [pickle.loads(pickle.dumps(simulation)), copy.deepcopy(simulation)]
        assert {twin.state.digest for twin in twins} == {simulation.state.digest}
        run = copy.copy(simulation).run()
        assert twins[0].run().digest == run.digest
    run.record(tmp_path / "run.carom")
    replayed = carom.replay(tmp_path / "run.carom")
    assert (replayed.digest, replayed.stop) == (run.digest, run.stop)
    assert len(run.events) == sum(run.counts.values())


@pytest.mark.parametrize(
    ("act", "error", "message"),
    [
        (lambda s: s.strike("8", speed=1), carom.Error, "8"),
        (lambda s: s.strike("cue", speed=-1), carom.Error, "speed"),
        (lambda s: s.strike("cue", speed=float("nan")), carom.Error, "speed"),
        (lambda s: s.strike("cue", aim=1), TypeError, "speed="),
        (lambda s: s.strike("cue", speed=1, spin=1), TypeError, "no 'spin'"),
        (lambda s: s.strike("cue", 3.0), TypeError, "not float"),
        (lambda s: s.move("cue", [1.9, 0.9]), carom.Error, "9"),
        (lambda s: s.move("cue", [1]), carom.Error, "2 or 3 numbers"),
        (lambda s: s.set_velocity("cue", [np.inf, 0]), carom.Error, "velocity"),
        (lambda s: s.add("9", [1, 1]), carom.Error, "9"),
        (lambda s: s.add("1", [1, 1], radius=-np.inf), carom.Error, "radius"),
        (lambda s: s.set("mu_roling", 0.1), carom.Error, "mu_rolling"),
        (lambda s: s.set("e_ball", 2), carom.Error, "e_ball"),
        (lambda s: s.seek(-1), carom.Error, "-1"),
        (lambda s: s.seek(float("nan")), carom.Error, "NaN"),
        (lambda s: s.seek(float("inf")), carom.Error, "inf"),
        (lambda s: s.run(-1), carom.Error, "-1"),
        (lambda s: s.run(max_events=-1), carom.Error, "max_events"),
        (lambda s: s.run(threads=0), carom.Error, "threads"),
    ],
)
def test_what_is_refused_changes_nothing(table, act, error, message):
    simulation = carom.Simulation(table)
    with pytest.raises(error, match=message):
        act(simulation)
    assert simulation.state.digest == table.state.digest
    assert simulation.step() is None


def test_an_endless_world_needs_an_end(gas):
    with pytest.raises(carom.EndlessError, match="until"):
        gas.run()
    assert gas.run(2).stop == "time"


def test_a_commanded_wall_sends_a_growing_ball_off_at_twice_their_closing_speed():
    world = carom.World(
        profile="simple3d",
        table={"size": [4, 4, 4]},
        obstacle=[{"id": "piston", "side": "x_min", "motion": {}}],
        ball=[{"position": [1, 2, 2], "radius": 0.1, "growth": 0.05}],
    )
    assert world.table.depth == 4
    sim = carom.Simulation(world)
    sim.move_wall("piston", (0.85, 0, 0))
    sim.run(1.2)
    assert sim.state.velocity[0] == pytest.approx([1.8, 0, 0])
    assert sim.state.radius[0] == pytest.approx(0.16)
