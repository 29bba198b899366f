//! Three-cushion.

use std::f64::consts::PI;

use carom::game::Foul;

use super::*;

fn open() -> Game {
    set("three-cushion", &[("cue", [0.9, 0.5]), ("red", [1.5, 0.3]), ("yellow", [0.3, 0.25])])
}

/// A stroke of a sweep round the table that meets a goal.
fn meeting(game: &Game, goal: &str) -> Strike {
    let shooter = game.shooter().unwrap();
    let goal = shooter.goal(goal).unwrap();
    let mut strikes = (0..4000).map(|k| Strike::new(2.8, 2.399_963 * f64::from(k)));
    strikes.find(|&strike| goal.met(&shooter.play(strike).unwrap())).unwrap()
}

#[test]
fn three_cushions_before_the_second_ball_score_and_keep_the_turn() {
    for goal in [
        "hit red then 3 cushions then hit yellow, 3 cushions before hit yellow",
        "3 cushions before hit any, hit 2 balls",
    ] {
        let mut game = open();
        let ruling = game.play(meeting(&game, goal)).unwrap();
        assert_eq!((ruling.points, ruling.keeps_turn, on(&game)), (1, true, vec!["red", "yellow"]));
    }
}

#[test]
fn a_third_cushion_after_the_second_ball_is_too_late_and_the_yellow_is_struck_next() {
    let mut game = open();
    let ruling = game.play(meeting(&game, "hit 2 balls before 3 cushions")).unwrap();
    assert_eq!((ruling.foul, ruling.points, game.situation().player), (None, 0, 1));
    assert_eq!(game.situation().cue, index(&game, "yellow"));
    assert_eq!(game.play(miss()).unwrap().foul, None);
    assert_eq!((game.situation().player, game.situation().cue), (0, index(&game, "cue")));
}

#[test]
fn the_last_point_wins() {
    let mut game = changed(open(), |now| now.score = [14, 3]);
    game.play(meeting(&game, "3 cushions before hit 2 balls")).unwrap();
    assert_eq!(game.situation().winner, Some(0));
}

#[test]
fn the_opening_shot_goes_straight_to_the_red() {
    let game = Game::new("three-cushion", 0).unwrap();
    assert_eq!(on(&game), ["red"]);
    for (shot, foul) in [
        (stop(&game, "red"), None),
        (stop(&game, "yellow"), Some(Foul::WrongBallFirst)),
        (Strike::new(2.0, PI).into(), Some(Foul::WrongBallFirst)),
    ] {
        assert_eq!(game.clone().play(shot).unwrap().foul, foul);
    }
}

#[test]
fn playing_into_a_touching_ball_is_a_foul() {
    let mut game =
        set("three-cushion", &[("cue", [1.0, 0.5]), ("red", [1.0615, 0.5]), ("yellow", FAR)]);
    assert_eq!(game.play(Strike::new(1.0, 0.2)).unwrap().foul, Some(Foul::PushStroke));
}

#[test]
fn a_ball_off_the_table_is_spotted_or_takes_the_spot_of_the_ball_in_its_way() {
    for (yellow, spot) in [([2.6, 1.3], [2.13, 0.71]), ([2.13, 0.71], [0.71, 0.71])] {
        let mut game =
            set("three-cushion", &[("cue", [1.2, 0.4]), ("red", [1.2, 0.25]), ("yellow", yellow)]);
        assert_eq!(game.play(launch(&game, "red")).unwrap().foul, Some(Foul::OffTable));
        assert_eq!(place(&game, "red"), Some(spot));
    }
}
