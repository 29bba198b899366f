//! Snooker.

use std::f64::consts::FRAC_PI_2;

use carom::game::{Choice, Foul, Hand};

use super::*;

/// A ball here, with the cue ball at [`CUE`], lies straight into a middle pocket.
const OVER: [f64; 2] = [1.7845, 0.2];
const CUE: [f64; 2] = [1.7845, 0.6];

const ASIDE: [f64; 2] = [3.0, 1.4];
const BLACK: (&str, [f64; 2]) = ("black", [3.3, 0.4]);

fn frame(balls: &[(&str, [f64; 2])]) -> Game {
    set("snooker", &[&[("cue", CUE)], balls].concat())
}

fn on_colour(game: Game) -> Game {
    changed(game, |now| now.on_colour = true)
}

fn with_free_ball(game: Game) -> Game {
    changed(game, |now| now.free_ball = true)
}

fn spot(id: &str) -> [f64; 2] {
    let racked = place(&Game::new("snooker", 0).unwrap(), id);
    racked.unwrap()
}

#[track_caller]
fn assert_penalty(game: &Game, shot: Shot, foul: Foul, points: i32) -> Game {
    let mut game = game.clone();
    let ruling = game.play(shot).unwrap();
    assert_eq!(
        (ruling.foul, ruling.points, game.situation().score),
        (Some(foul), -points, [0, points])
    );
    game
}

#[test]
fn a_red_scores_one_and_then_a_colour_is_on() {
    let mut game = frame(&[("red-1", OVER), ("red-2", ASIDE), BLACK]);
    assert_eq!(on(&game), ["red-1", "red-2"]);
    assert_eq!(game.play(stop(&game, "red-1")).unwrap().points, 1);
    assert_eq!((on(&game), place(&game, "red-1")), (vec!["black"], None));
}

#[test]
fn two_reds_at_once_score_two() {
    let mut game = frame(&[("red-1", [1.7845, 0.3]), ("red-2", [1.7845, 0.01]), BLACK]);
    assert_eq!(game.play(stop(&game, "red-1")).unwrap().points, 2);
}

#[test]
fn a_colour_after_a_red_is_spotted_even_after_the_last_red() {
    for (other, next) in [("red-1", "red-1"), ("yellow", "yellow")] {
        let mut game = on_colour(frame(&[("pink", OVER), (other, ASIDE), BLACK]));
        assert_eq!(game.play(stop(&game, "pink")).unwrap().points, 6);
        assert_eq!((place(&game, "pink"), on(&game)), (Some(spot("pink")), vec![next]));
    }
}

#[test]
fn at_the_end_colours_go_in_order_and_stay_down() {
    let mut game = frame(&[("green", OVER), ("blue", ASIDE), BLACK]);
    let fouled = assert_penalty(&game, follow(&game, "green"), Foul::Scratch, 4);
    assert_eq!(place(&fouled, "green"), Some(spot("green")));
    assert_eq!(game.play(stop(&game, "green")).unwrap().points, 3);
    assert_eq!((place(&game, "green"), on(&game)), (None, vec!["blue"]));
}

#[test]
fn no_cushion_is_needed() {
    let mut game = frame(&[("red-1", OVER), BLACK]);
    let ruling = game.play(towards(&game, OVER, 0.38)).unwrap();
    assert_eq!((ruling.foul, ruling.keeps_turn), (None, false));
}

#[test]
fn a_penalty_is_the_highest_of_four_the_ball_on_and_the_ball_concerned() {
    let game = frame(&[("pink", OVER), ("red-1", ASIDE), BLACK]);
    assert_penalty(&game, miss(), Foul::NoContact, 4);
    let after = assert_penalty(&game, stop(&game, "pink"), Foul::WrongBallFirst, 6);
    assert_eq!(place(&after, "pink"), Some(spot("pink")));

    let planted = frame(&[("red-1", [1.7845, 0.3]), ("blue", [1.7845, 0.1]), BLACK]);
    assert_penalty(&planted, stop(&planted, "red-1"), Foul::WrongBallPotted, 5);
    assert_penalty(&frame(&[("blue", OVER), BLACK]), miss(), Foul::NoContact, 5);
}

#[test]
fn the_nominated_colour_must_be_hit() {
    let game = on_colour(frame(&[("yellow", OVER), ("blue", [3.0, 1.0]), ("red-1", ASIDE), BLACK]));
    let blue = Call::Nominate(index(&game, "blue"));
    let after = assert_penalty(&game, stop(&game, "yellow").calling(blue), Foul::WrongBallFirst, 5);
    assert_eq!(on(&after), ["red-1"]);
    assert_penalty(&game, miss(), Foul::NoContact, 7);
    assert_refused(
        game.clone().play(miss().calling(Call::Nominate(index(&game, "red-1")))),
        "is not on",
    );
}

#[test]
fn an_in_off_gives_ball_in_hand_in_the_d_and_the_red_stays_down() {
    let game = frame(&[("red-1", OVER), ("red-2", ASIDE), BLACK]);
    let mut game = assert_penalty(&game, follow(&game, "red-1"), Foul::Scratch, 4);
    assert_eq!((game.situation().in_hand, place(&game, "red-1")), (Some(Hand::InTheD), None));
    assert_refused(game.place([0.75, 0.9]), "in the D");
    assert_refused(game.place([0.5, 0.6]), "in the D");
    game.place([0.6, 0.7]).unwrap();
}

#[test]
fn a_colour_off_the_table_is_spotted() {
    let game = set("snooker", &[("cue", [0.6, 0.4]), ("blue", [0.6, 0.25]), BLACK]);
    let after = assert_penalty(&game, launch(&game, "blue"), Foul::OffTable, 5);
    assert_eq!(place(&after, "blue"), Some(spot("blue")));
}

#[test]
fn a_colour_whose_spot_is_taken_goes_on_the_highest_free_one() {
    let mut game =
        on_colour(frame(&[("green", OVER), ("red-1", spot("green")), ("black", spot("black"))]));
    game.play(stop(&game, "green")).unwrap();
    assert_eq!(place(&game, "green"), Some(spot("pink")));
}

#[test]
fn with_every_spot_taken_it_goes_behind_its_own() {
    let mut balls = ["yellow", "green", "brown", "blue", "black"].map(|id| (id, spot(id))).to_vec();
    balls.extend([("pink", OVER), ("red-1", spot("pink"))]);
    let mut game = on_colour(frame(&balls));
    game.play(towards(&game, OVER, 1.5).with_offset(0.0, -0.25)).unwrap();
    let ([x, y], own) = (place(&game, "pink").unwrap(), spot("pink"));
    assert!(y == own[1] && (0.0525..0.0527).contains(&(x - own[0])), "{x}");
}

#[test]
fn a_foul_that_leaves_a_snooker_gives_a_free_ball_unless_it_is_handed_back() {
    // The pink hides just one edge of the red.
    for (aside, is_free) in [(0.07, true), (0.1, false)] {
        let game = frame(&[("red-1", [2.8, 0.6]), ("pink", [2.3, 0.6 + aside]), BLACK]);
        let mut game = assert_penalty(&game, miss(), Foul::NoContact, 4);
        assert_eq!((game.situation().free_ball, on(&game).contains(&"black")), (is_free, is_free));
        game.choose(Choice::PassBack).unwrap();
        assert_eq!((game.situation().player, on(&game)), (0, vec!["red-1"]));
    }
}

#[test]
fn in_hand_a_free_ball_needs_a_snooker_from_all_of_the_d() {
    let hidden = [("red-1", [3.4, 0.889]), ("black", [3.3, 0.889])];
    let open = [("red-1", [3.4, 0.889]), ("black", [0.9, 0.889])];
    for (balls, is_free) in [(hidden, true), (open, false)] {
        let after =
            assert_penalty(&frame(&balls), Strike::new(1.0, -FRAC_PI_2).into(), Foul::Scratch, 4);
        assert_eq!(after.situation().free_ball, is_free);
    }
}

#[test]
fn a_free_ball_scores_as_the_ball_on_and_is_spotted() {
    for (ball_on, points, next) in
        [("red-1", 1, vec!["pink", "black"]), ("green", 3, vec!["green"])]
    {
        let mut game = with_free_ball(frame(&[("pink", OVER), (ball_on, ASIDE), BLACK]));
        assert_eq!(game.play(stop(&game, "pink")).unwrap().points, points);
        assert_eq!((place(&game, "pink"), on(&game)), (Some(spot("pink")), next));
    }
}

#[test]
fn hiding_behind_the_free_ball_is_a_foul_unless_only_pink_and_black_remain() {
    let roll_up = |game: &Game| Shot::from(towards(game, [2.1, 0.6], 0.32));
    let game = with_free_ball(frame(&[("pink", [2.1, 0.6]), ("red-1", [2.8, 0.6]), BLACK]));
    assert_penalty(&game, roll_up(&game), Foul::SnookeredByFreeBall, 4);
    let mut game = with_free_ball(frame(&[("black", [2.1, 0.6]), ("pink", [2.8, 0.6])]));
    assert_eq!(game.play(roll_up(&game)).unwrap().foul, None);
}

#[test]
fn a_touching_ball_must_be_played_away_from() {
    let game = frame(&[("red-1", [CUE[0] - 0.0525, CUE[1]]), BLACK]);
    assert_eq!(game.clone().play(Strike::new(0.3, FRAC_PI_2 - 0.3)).unwrap().foul, None);
    assert_penalty(&game, towards(&game, [1.0, 0.6], 0.3).into(), Foul::PushStroke, 4);
}

#[test]
fn a_jump_is_a_foul() {
    let game = frame(&[("yellow", [2.0, 0.6]), ("red-1", [2.9, 0.6]), BLACK]);
    assert_penalty(&game, Strike::new(3.0, 0.0).with_elevation(0.8).into(), Foul::Jump, 4);
}

#[test]
fn the_last_black_ends_the_frame_by_a_pot_or_a_foul() {
    let start = changed(frame(&[("black", OVER)]), |now| now.score = [50, 48]);
    for (shot, winner) in [
        (stop(&start, "black"), Some(0)),
        (miss(), Some(1)),
        (towards(&start, OVER, 0.38).into(), None),
    ] {
        let mut game = start.clone();
        game.play(shot).unwrap();
        assert_eq!(game.situation().winner, winner);
    }
}

#[test]
fn a_tie_is_settled_on_a_respotted_black() {
    let mut game = changed(frame(&[("black", OVER)]), |now| now.score = [40, 47]);
    game.play(stop(&game, "black")).unwrap();
    assert_eq!((game.situation().winner, game.situation().in_hand), (None, Some(Hand::InTheD)));
    assert_eq!(place(&game, "black"), Some(spot("black")));
    let other = game.situation().opponent();
    game.play(miss()).unwrap();
    assert_eq!(game.situation().winner, Some(other));
}
