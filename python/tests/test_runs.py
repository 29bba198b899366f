import struct
from xml.etree import ElementTree

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

import carom


@pytest.fixture(scope="module")
def run():
    return carom.load("nine-ball").run()


def test_samples_are_the_states_at_their_times(run):
    times = np.array([[2.0, 0.0], [run.time, 0.5]])
    path = run.sample(times)
    assert path.position.shape == (2, 2, 10, 3)
    for place in np.ndindex(2, 2):
        straight = carom.load("nine-ball").run(times[place]).state
        assert run.at(times[place]).digest == straight.digest
        assert np.array_equal(path.position[place], straight.position)
        assert np.array_equal(path.motion[place], straight.motion)
    assert run.sample([]).spin.shape == (0, 10, 3)
    for time in (-1, np.nan):
        with pytest.raises(carom.Error, match="time"):
            run.sample([1, time])


def test_nothing_is_known_past_the_end_of_a_run_that_was_stopped(gas):
    with pytest.raises(carom.Error, match="time"):
        gas.run(1).at(2)


def test_a_ball_is_nan_while_it_does_not_exist():
    path = carom.load("command-add-remove").run().sample([0, 1, 4])
    assert path.ids == ("a", "early", "late")
    np.testing.assert_array_equal(
        path.position[..., 0], [[0, 1.25, np.nan], [1, np.nan, np.nan], [3, np.nan, 4.25]]
    )


def test_a_resumed_run_ends_the_same(run, tmp_path):
    run.record(tmp_path / "run.carom")
    for source in (run, carom.replay(tmp_path / "run.carom")):
        resumed = source.resume(1.0).run()
        assert resumed.digest == run.digest
        assert np.array_equal(resumed.events, run.events[run.events["time"] > 1])
        assert resumed.audit()


def test_the_audit_accounts_for_the_energy(run):
    audit = run.audit()
    assert audit and audit.findings["ball_overlap"].value <= audit.findings["ball_overlap"].limit
    assert "overlap" in repr(audit)
    given = 0.5 * 0.17 * (1.73 * 7 / (1 + 0.17 / 0.567)) ** 2
    lost = sum(joules for name, joules in audit.energy.items() if name.startswith("lost_"))
    assert audit.energy["input"] == pytest.approx(given) == lost


def test_the_audit_accounts_for_heat():
    balls = [{"position": [0.5, 0.5], "velocity": [1, 0], "mass": 2}]
    energy = carom.World(ball=balls, thermal={"radiation": False}).run().audit().energy
    assert 0.1 < energy["heat_made"] < 1.0001
    assert energy["heat_end"] - energy["heat_start"] == pytest.approx(energy["heat_made"])


def test_a_damaged_recording_says_so(tmp_path, gas):
    path, run = tmp_path / "run.carom", gas.run(200)
    run.record(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.warns(UserWarning, match="run.carom"):
        part = carom.replay(path)
    assert part.stop == "interrupted" and 0 < len(part.events) < len(run.events)
    assert np.array_equal(part.events, run.events[: len(part.events)])
    path.write_text("not one")
    with pytest.raises(carom.RecordingError, match=r"run\.carom"):
        carom.replay(path)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        run.record(tmp_path / "nowhere" / "run.carom")


def png_width(picture):
    assert picture.startswith(b"\x89PNG")
    return struct.unpack(">I", picture[16:20])[0]


def test_pictures_come_in_three_formats(run, tmp_path):
    assert png_width(run.render(width=300)) == 300
    assert run.render(width=300, at=0.5) != run.render(width=300)
    assert run.render(format="gif", width=100, duration=0.2).startswith(b"GIF89a")
    run.render(tmp_path / "run.svg", title="<b> & co")
    assert "<b> & co" in ElementTree.parse(tmp_path / "run.svg").getroot().itertext()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"format": "jpg"}, "png"), ({"color": "sped"}, "speed"), ({"width": 1}, "64")],
)
def test_a_refused_picture_leaves_the_file(run, tmp_path, options, message):
    path = tmp_path / "run.png"
    path.write_text("earlier")
    with pytest.raises(carom.Error, match=message):
        run.render(path, **options)
    assert path.read_text() == "earlier"


def test_a_notebook_shows_the_picture(run, gas):
    for thing in (run, gas, run.resume(1.0)):
        shown, _ = DisplayFormatter().format(thing)
        assert png_width(shown["image/png"]) == 800
        assert shown["text/plain"].startswith("<carom.")


def test_a_notebook_shows_a_run_as_a_player_whose_title_stays_text(run):
    shown, _ = DisplayFormatter().format(run)
    frame = ElementTree.fromstring(shown["text/html"])
    assert frame.get("sandbox") == "allow-scripts"
    assert 'type="range"' in frame.get("srcdoc")
    assert b"<img" not in run.render(format="html", title="<img src=x>")


def test_a_run_can_be_seen_from_the_side(run):
    assert run.render(format="svg", view="side") != run.render(format="svg")
    with pytest.raises(carom.Error, match="side"):
        run.render(view="below")


def test_a_recording_of_other_physics_shows_its_checkpoints_and_goes_on_with_a_warning(root):
    path = root / "tests/record/samples/v1-gas-checkpoints.carom"
    with pytest.warns(UserWarning, match="only its `checkpoints`"):
        run = carom.replay(path)
    time = run.checkpoints[2]
    with pytest.warns(UserWarning, match="physics revision 1"):
        sim = run.resume(time)
    assert np.array_equal(sim.state.position, run.at(time).position)
    assert sim.run(time + 1).audit().passed
