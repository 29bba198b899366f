//! `carom play`.

use std::process::Command;

/// The exit status, standard output and standard error.
fn carom(arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_carom")).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn results_do_not_depend_on_threads_and_each_game_takes_the_next_seed() {
    let play = |more: &[&str]| {
        let usual = ["play", "9-ball", "--effort=20", "--noise=aim=0.125deg,speed=2%", "--json"];
        let (status, out, _) = carom(&[&usual, more].concat());
        assert_eq!(status, 0);
        serde_json::from_str::<serde_json::Value>(&out).unwrap()["games"].clone()
    };
    let games = play(&["--games=3", "--threads=1"]);
    assert_eq!(games, play(&["--games=3", "--threads=3", "--audit"]));
    assert_eq!(games[2], play(&["--seed=2"])[0]);
    let keys: Vec<_> = games[0].as_object().unwrap().keys().collect();
    assert_eq!(keys, ["fouls", "shots", "visits", "winner"]);
}

#[test]
fn a_recorded_game_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.carom");
    let (status, out, _) =
        carom(&["play", "8-ball", "--effort=20", "--record", path.to_str().unwrap()]);
    assert!(status == 0 && out.contains("Player 0 won"), "{out}");
    assert_eq!(carom(&["replay", path.to_str().unwrap(), "--verify"]).0, 0);
}

#[test]
fn bad_options_are_named() {
    for (arguments, words) in [
        (&["play", "snoker"][..], "did you mean `snooker`"),
        (&["play", "9-ball", "--noise=aim=-1"], "standard deviation"),
        (&["play", "9-ball", "--noise=sped=1"], "did you mean `speed`"),
        (&["play", "9-ball", "--effort=0"], "effort must be"),
    ] {
        let (status, _, error) = carom(arguments);
        assert!(status == 2 && error.contains(words), "{error}");
    }
}
