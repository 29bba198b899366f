//! `run`, `list`, `bench` and `schema`: what they print, and how they exit.

use carom::{Scenario, Simulation, World};
use serde_json::json;

use crate::Folder;

#[test]
fn the_summary_is_readable() {
    let outcome = Folder::new().carom("run break");
    assert_eq!((outcome.status, outcome.err.as_str()), (0, ""));
    for part in
        ["15-ball break", "At rest after", "ball_ball", "\ncue ", "Expectations met: 4 of 4"]
    {
        assert!(outcome.out.contains(part), "{}", outcome.out);
    }
    assert!(Folder::new().carom("run command-refused").out.contains("Note: 1 × refused"));
    assert!(Folder::new().carom("run random-150").out.contains("and 120 more"));
}

#[test]
fn json_has_the_bits_of_the_library() {
    let mut sim = Simulation::new(&World::load("break").unwrap());
    sim.run().unwrap();
    let (state, printed) = (sim.state(), Folder::new().json("run break --threads 2"));
    assert_eq!((&printed["stop"], &printed["time"]), (&json!("rest"), &json!(state.time)));
    assert_eq!(printed["digest"], state.digest());
    assert_eq!(printed["balls"][3]["position"], json!(state.balls[3].position.as_slice()));

    let still = Folder::new().json("run at-rest");
    assert_eq!(still["counts"], json!({"ball_ball": 0, "cushion": 0, "transition": 0}));
    let ball = json!({"id": "cue", "state": "stationary", "radius": 0.0375, "mass": 0.17, "temperature": 293.0, "charge": 0.0, "moment": 0.0, "growth": 0.0,
        "position": [1.0, 0.5, 0.0375], "velocity": [0.0, 0.0, 0.0], "acceleration": [0.0, 0.0, 0.0], "spin": [0.0, 0.0, 0.0]});
    assert_eq!(still["balls"], json!([ball]));
}

#[test]
fn flags_end_a_run_and_skip_its_expectations() {
    let folder = Folder::new();
    let timed = folder.json("run break --until 250ms");
    assert_eq!((&timed["stop"], &timed["time"]), (&json!("time"), &json!(0.25)));
    assert_eq!(folder.json("run swap --until 50")["time"], 50.0);
    let counted = folder.json("run galperin --max-events 5");
    assert_eq!(counted["stop"], "events");
    assert_eq!(counted["counts"], json!({"ball_ball": 3, "cushion": 2, "transition": 0}));
    assert_eq!(folder.json("run draw --until 0")["balls"][0]["state"], "sliding");
}

#[test]
fn a_failed_expectation_exits_with_1() {
    let folder = Folder::new();
    folder.write("a.toml", "[[ball]]\nposition = [1, 1]\n[[expect]]\nx = 2");
    for flags in ["", "--json", "--max-events 100"] {
        let outcome = folder.carom(&format!("run a.toml {flags}"));
        assert!(
            outcome.status == 1 && outcome.err.contains("a.toml, line 3: position x"),
            "{}",
            outcome.err
        );
        assert!(outcome.out.contains("stationary"));
    }
}

#[test]
fn bad_input_and_usage_exit_with_2() {
    let folder = Folder::new();
    folder.write("bad.toml", "[[ball]]\nposition = [1, 1]\nmass = -1");
    folder.write("empty.toml", "");
    folder.write(
        "endless.toml",
        "profile = 'simple2d'\n[[ball]]\nposition = [1, 1]\nvelocity = [1, 0]",
    );
    folder.refuses("run bad.toml", "bad.toml:3: ");
    folder.refuses("run empty.toml", "empty");
    folder.refuses("run missing.toml", "missing.toml: cannot be read");
    folder.refuses("run .", "folder");
    folder.refuses("run braek", "did you mean `break`");
    folder.refuses("run endless.toml", "--until");
    folder.refuses("bench endless.toml", "never comes to rest");
    folder.refuses("run break --until -1", "zero or more");
    folder.refuses("run break --until NaN", "not a number");
    folder.refuses("run break --until 3kg", "a time is needed");
    folder.refuses("run break --threads 0", "--threads");
    folder.refuses("bench break --repeat 0", "--repeat");
    assert_eq!(folder.json("run endless.toml --max-events 3")["counts"]["cushion"], 3);
}

#[test]
fn text_from_a_scenario_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write(
        "a.json",
        r#"{"description": "\u001b[2J", "ball": [{"id": "a\u001b[2J\n", "position": [1, 1]}]}"#,
    );
    let out = folder.carom("run a.json").out;
    assert!(!out.contains('\u{1b}') && out.contains("a\\u{1b}[2J\\n"), "{out}");
    assert_eq!(folder.json("run a.json")["balls"][0]["id"], "a\u{1b}[2J\n");
}

#[test]
fn list_schema_and_help() {
    let folder = Folder::new();
    let list = folder.carom("list").out;
    assert!(list.lines().map(|line| line.split(' ').next().unwrap()).eq(Scenario::built_in()));
    assert_eq!(folder.carom("schema").out, Scenario::json_schema());
    let help = folder.carom("--help");
    assert!(help.status == 0 && help.out.contains("Usage: carom"));
}

#[test]
fn bench_times_the_same_run() {
    let folder = Folder::new();
    let timing = folder.json("bench break --repeat 3 --until 1");
    assert_eq!(timing["counts"], folder.json("run break --until 1")["counts"]);
    assert_eq!(timing["repeat"], 3);
    assert!(timing["median_seconds"].as_f64().unwrap() > 0.0);
}
