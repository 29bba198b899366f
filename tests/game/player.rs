//! The built-in player. `benches/games.rs` measures its strength over many more games.

use carom::game::{Choice, Decision, Discipline, Player};
use carom::shot::Noise;

use super::*;

fn human(seed: u64) -> Noise {
    Noise::new(1, seed).with_aim(0.125_f64.to_radians()).with_relative_speed(0.02)
}

#[test]
fn every_game_finishes_and_passes_the_audit() {
    for discipline in Discipline::ALL {
        let mut game = Game::new(discipline.name(), 2).unwrap();
        Player::finish(&[Player::default().with_effort(50).with_noise(human(2)); 2], &mut game)
            .unwrap();
        assert!(
            game.situation().winner.is_some() && game.audit().unwrap().passed(),
            "{discipline:?}"
        );
    }
}

#[test]
fn it_plays_position_to_run_out() {
    let balls = [
        ("cue", BEHIND),
        ("6", [1.4, 0.3]),
        ("7", [0.3, 1.1]),
        ("8", [2.3, 0.1]),
        ("9", [0.1, 0.6]),
    ];
    let mut game = set("9-ball", &balls);
    Player::finish(&[Player::default().with_effort(200); 2], &mut game).unwrap();
    assert_eq!((game.situation().winner, game.situation().visits), (Some(0), 1));
}

#[test]
fn it_escapes_from_a_snooker() {
    let mut game = set("9-ball", &[("cue", [0.5, 0.6]), ("9", [0.62, 0.6]), ("1", [1.6, 0.6])]);
    let ruling = Player::default().with_effort(200).play(&mut game).unwrap().unwrap();
    assert!(ruling.foul.is_none() && ruling.outcome.balls[0].cushions > 0);
}

#[test]
fn with_no_easy_pot_it_leaves_none() {
    let balls = [("cue", [0.4, 0.635]), ("1", [2.49, 0.635]), ("5", [1.9, 0.4]), ("9", [2.0, 0.9])];
    let mut game = set("9-ball", &balls);
    let Decision::Shoot(shot) =
        Player::default().with_effort(400).with_noise(human(0)).decide(&game).unwrap()
    else {
        panic!()
    };
    let ruling = game.play(shot).unwrap();
    assert_eq!((ruling.foul, ruling.keeps_turn), (None, false));
    assert!(game.candidates(false).iter().all(|pot| pot.margin < 0.002));
}

#[test]
fn with_ball_in_hand_it_goes_to_the_ball() {
    let mut game = set("9-ball", &[("cue", [0.5, 0.6]), ("9", [0.62, 0.6]), ("1", [2.2, 0.3])]);
    game.play(miss()).unwrap();
    let ruling =
        Player::default().with_effort(200).with_noise(human(0)).play(&mut game).unwrap().unwrap();
    assert!(ruling.keeps_turn && ruling.shot.place.unwrap()[0] > 1.8);
}

#[test]
fn it_hands_back_only_a_bad_position() {
    for (nine, is_handed_back) in [([1.27, 0.45], true), (FAR, false)] {
        let game = set("9-ball", &[("cue", BEHIND), ("1", NEAR), ("9", nine)]);
        let game = changed(game, |now| now.choices = vec![Choice::PassBack]);
        let decision = Player::default().with_effort(20).decide(&game).unwrap();
        assert_eq!(decision == Decision::Choose(Choice::PassBack), is_handed_back);
    }
}

#[test]
fn the_least_effort_still_gives_a_shot_and_none_is_refused() {
    let game = set("9-ball", &[("cue", BEHIND), ("9", NEAR)]);
    for player in [Player::default(), Player::default().with_noise(human(0)), Player::easiest_pot()]
    {
        for effort in 1..12 {
            assert!(player.with_effort(effort).play(&mut game.clone()).unwrap().is_some());
        }
        assert_refused(player.with_effort(0).decide(&game), "effort must be");
    }
}

#[test]
fn it_can_be_written_with_the_public_interface_alone() {
    let game = set("9-ball", &[("cue", BEHIND), ("1", NEAR), ("9", FAR)]);
    let outside = public_player::Player::default().with_effort(30).play(&mut game.clone());
    assert_eq!(outside, Player::default().with_effort(30).play(&mut game.clone()));
}
