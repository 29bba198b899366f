//! 9-ball and 10-ball, and the fouls that every pool game has.

use std::f64::consts::{FRAC_PI_2, PI};

use carom::game::{Choice, Foul, Hand};

use super::*;

fn one_and_nine() -> Game {
    set("9-ball", &[("cue", BEHIND), ("1", NEAR), ("9", FAR)])
}

#[track_caller]
fn assert_foul(game: &mut Game, shot: Shot, foul: Foul) {
    let opponent = game.situation().opponent();
    assert_eq!(game.play(shot).unwrap().foul, Some(foul));
    assert_eq!(
        (game.situation().player, game.situation().in_hand),
        (opponent, Some(Hand::Anywhere))
    );
    assert!(place(game, "cue").is_some());
}

#[test]
fn a_pot_keeps_the_turn_and_the_next_ball_is_on() {
    let mut game = one_and_nine();
    assert_eq!(on(&game), ["1"]);
    let ruling = game.play(stop(&game, "1")).unwrap();
    assert_eq!((ruling.foul, ruling.keeps_turn, on(&game)), (None, true, vec!["9"]));
    assert_eq!((game.situation().shots, game.situation().visits), (1, 1));
}

#[test]
fn a_legal_miss_passes_the_turn_with_the_balls_as_they_lie() {
    let mut game = set("9-ball", &[("cue", [0.6, 0.6]), ("1", [0.6, 0.2]), ("9", FAR)]);
    let ruling = game.play(towards(&game, [0.62, 0.2], 1.0)).unwrap();
    assert_eq!((ruling.foul, game.situation().player, game.situation().in_hand), (None, 1, None));
    assert_refused(game.place([1.0, 1.0]), "not in hand");
}

#[test]
fn each_standard_foul_gives_ball_in_hand() {
    let game = one_and_nine();
    assert_foul(&mut game.clone(), miss(), Foul::NoContact);
    assert_foul(&mut game.clone(), stop(&game, "9"), Foul::WrongBallFirst);
    assert_foul(&mut game.clone(), nudge(&game, "1"), Foul::NoRail);
    let mut scratched = game.clone();
    assert_foul(&mut scratched, follow(&game, "1"), Foul::Scratch);
    assert_eq!(on(&scratched), ["9"], "the 1 stays down");
}

#[test]
fn a_rail_before_the_contact_does_not_count() {
    let mut game = set("9-ball", &[("cue", [0.6, 0.2]), ("1", [0.6, 0.5]), ("9", FAR)]);
    assert_foul(&mut game, Strike::new(0.65, -FRAC_PI_2).into(), Foul::NoRail);
}

#[test]
fn a_ball_frozen_to_a_rail_has_not_been_driven_to_it() {
    for (gap, foul) in [(0.0, Some(Foul::NoRail)), (0.004, None)] {
        let mut game = set("9-ball", &[("cue", [0.6, 0.4]), ("1", [0.6, R + gap]), ("9", FAR)]);
        assert_eq!(game.play(Strike::new(0.42, -FRAC_PI_2)).unwrap().foul, foul);
    }
}

#[test]
fn a_ball_off_the_table_is_a_foul_and_only_the_nine_comes_back() {
    let game = set("9-ball", &[("cue", [0.6, 0.4]), ("1", [0.6, 0.25]), ("9", FAR)]);
    let mut after = game.clone();
    assert_foul(&mut after, launch(&game, "1"), Foul::OffTable);
    assert_eq!(place(&after, "1"), None);

    let mut game = set("9-ball", &[("cue", [0.6, 0.4]), ("9", [0.6, 0.25])]);
    let shot = launch(&game, "9");
    assert_foul(&mut game, shot, Foul::OffTable);
    assert_eq!(place(&game, "9"), Some(game.equipment().foot_spot()));
}

#[test]
fn the_nine_wins_early_by_a_combination() {
    let mut game = set("9-ball", &[("cue", BEHIND), ("1", [1.27, 0.3]), ("9", [1.27, 0.1])]);
    game.play(stop(&game, "1")).unwrap();
    assert_eq!(game.situation().winner, Some(0));
    assert_refused(game.play(miss()), "the game is over");
}

#[test]
fn the_nine_is_spotted_after_a_foul_and_behind_a_ball_in_the_way() {
    let mut game = set("9-ball", &[("cue", BEHIND), ("9", NEAR), ("1", [1.905, 0.635])]);
    let shot = stop(&game, "9");
    assert_foul(&mut game, shot, Foul::WrongBallFirst);
    let [x, y] = place(&game, "9").unwrap();
    assert!(y == 0.635 && (0.0..2e-4).contains(&(x - 1.905 - 2.0 * R)), "{x}");
}

#[test]
fn a_ball_is_spotted_in_front_when_the_line_behind_is_full() {
    let ids = ["1", "2", "3", "4", "5", "6", "7"];
    let mut balls: Vec<_> =
        ids.into_iter().zip((0..7).map(|k| [1.905 + 0.095 * f64::from(k), 0.635])).collect();
    balls.extend([("cue", BEHIND), ("9", NEAR)]);
    let mut game = set("9-ball", &balls);
    game.play(stop(&game, "9")).unwrap();
    assert!((place(&game, "9").unwrap()[0] - (1.905 - 2.0 * R)).abs() < 2e-4);
}

#[test]
fn three_fouls_in_a_row_lose_and_a_fair_shot_clears_the_count() {
    let mut game = one_and_nine();
    for _ in 0..4 {
        game.play(miss()).unwrap();
    }
    assert_eq!((game.situation().winner, game.situation().fouls_in_a_row), (None, [2, 2]));
    let mut saved = game.clone();
    game.play(miss()).unwrap();
    assert_eq!(game.situation().winner, Some(1));
    saved.place(BEHIND).unwrap();
    saved.play(stop(&saved, "1")).unwrap();
    assert_eq!(saved.situation().fouls_in_a_row, [0, 2]);
}

#[test]
fn a_break_is_from_behind_the_head_string_and_must_open_the_rack() {
    for name in ["9-ball", "10-ball"] {
        let mut game = Game::new(name, 1).unwrap();
        assert_refused(game.place([0.635, 0.5]), "behind the head string");
        assert_refused(game.place([0.01, 0.5]), "in a cushion");
        assert_refused(game.play(miss().calling(Call::PushOut)), "only after a legal break");
        let mut weak = game.clone();
        assert_foul(&mut weak, Strike::new(0.8, 0.0).into(), Foul::IllegalBreak);
        assert!(!weak.situation().may_push_out);
        assert_eq!(game.play(Strike::new(6.0, 0.0).with_offset(0.0, -0.1)).unwrap().foul, None);
        assert!(game.situation().may_push_out);
    }
}

#[test]
fn ball_in_hand_goes_anywhere_that_has_room() {
    let mut game = one_and_nine();
    game.play(miss()).unwrap();
    assert_refused(game.place([1.27, 0.22]), "overlaps ball");
    assert_refused(game.place([1.27, -0.03]), "in a pocket");
    assert_refused(game.place([f64::NAN, 0.5]), "off the table");
    game.play(miss().from_place([2.0, 0.3])).unwrap();
    assert_eq!(game.history()[1].before.position[0], Some([2.0, 0.3]));
}

#[test]
fn a_push_out_needs_no_contact_and_can_be_handed_back() {
    let start = changed(one_and_nine(), |now| now.may_push_out = true);
    let mut game = start.clone();
    assert_eq!(game.play(miss().calling(Call::PushOut)).unwrap().foul, None);
    assert_eq!(
        (game.situation().player, &game.situation().choices[..]),
        (1, &[Choice::PassBack][..])
    );
    assert_refused(game.choose(Choice::Rebreak), "the choices are play, pass_back");
    game.choose(Choice::PassBack).unwrap();
    assert!(game.situation().player == 0 && !game.situation().may_push_out);

    let scratch = Shot::from(Strike::new(1.0, FRAC_PI_2)).calling(Call::PushOut);
    assert_foul(&mut start.clone(), scratch, Foul::Scratch);
}

#[test]
fn the_nine_is_spotted_after_a_push_out() {
    let game = set("9-ball", &[("cue", BEHIND), ("9", NEAR), ("1", FAR)]);
    let mut game = changed(game, |now| now.may_push_out = true);
    game.play(stop(&game, "9").calling(Call::PushOut)).unwrap();
    assert_eq!(
        (game.situation().winner, place(&game, "9")),
        (None, Some(game.equipment().foot_spot()))
    );
}

#[test]
fn the_nine_wins_on_the_break_and_the_ten_is_spotted() {
    for (name, last, winner) in [("9-ball", "9", Some(0)), ("10-ball", "10", None)] {
        let game = set(name, &[("cue", BEHIND), ("1", [1.27, 0.3]), (last, [1.27, 0.1])]);
        let mut game = changed(game, |now| now.is_break = true);
        game.play(stop(&game, "1")).unwrap();
        assert_eq!((game.situation().winner, game.situation().player), (winner, 0));
        assert_eq!(place(&game, last).is_some(), winner.is_none());
    }
}

#[test]
fn from_behind_the_head_string_the_cue_ball_must_cross_it() {
    let game = set("9-ball", &[("cue", [0.5, 0.5]), ("1", [0.2, 0.5]), ("9", FAR)]);
    let mut game = changed(game, |now| now.in_hand = Some(Hand::BehindHeadString));
    assert_foul(&mut game.clone(), Strike::new(1.5, PI).into(), Foul::BehindHeadString);
    assert_eq!(game.play(Strike::new(2.5, 0.0)).unwrap().foul, None, "off the foot rail");
}

#[test]
fn ten_ball_counts_only_the_pot_that_was_called() {
    let start = set("10-ball", &[("cue", BEHIND), ("1", NEAR), ("2", FARTHER), ("10", FAR)]);
    for (call, counts) in [
        (pot(&start, "1", 1), true),
        (Call::Nothing, true),
        (pot(&start, "1", 4), false),
        (pot(&start, "2", 1), false),
        (Call::Safety, false),
    ] {
        let mut game = start.clone();
        let ruling = game.play(stop(&game, "1").calling(call)).unwrap();
        assert_eq!((ruling.foul, ruling.keeps_turn, place(&game, "1")), (None, counts, None));
        assert_eq!(game.situation().choices.contains(&Choice::PassBack), !counts, "{call:?}");
    }
    assert_refused(start.clone().play(miss().calling(pot(&start, "1", 6))), "no pocket 6");
    assert_refused(start.clone().play(miss().calling(pot(&start, "5", 1))), "on the table");
}

#[test]
fn a_bank_a_kick_or_a_combination_is_not_obvious() {
    let game =
        set("10-ball", &[("cue", [1.0, 0.8]), ("1", [1.2, 0.5]), ("2", [1.5, 0.25]), ("10", FAR)]);
    for route in ["bank", "kick", "combination"] {
        let mut shots =
            game.candidates(true).into_iter().filter(|own| own.route.name() == route).filter_map(
                |own| {
                    let strike = game.aim(&own, Strike::new(1.3 * own.speed, 0.0)).unwrap()?;
                    let call = Call::Pot { ball: own.ball, pocket: own.pocket };
                    game.clone()
                        .play(Shot::from(strike).calling(call))
                        .unwrap()
                        .keeps_turn
                        .then_some(strike)
                },
            );
        let strike = shots.next().expect(route);
        assert!(!game.clone().play(strike).unwrap().keeps_turn, "{route}");
    }
}

#[test]
fn the_ten_wins_only_as_the_last_ball_and_as_called() {
    let mut early = set("10-ball", &[("cue", BEHIND), ("1", [1.27, 0.3]), ("10", [1.27, 0.1])]);
    assert!(early.play(stop(&early, "1").calling(pot(&early, "10", 1))).unwrap().keeps_turn);
    assert_eq!(place(&early, "10"), Some(early.equipment().foot_spot()));
    for (pocket, winner) in [(1, Some(0)), (2, None)] {
        let mut game = set("10-ball", &[("cue", BEHIND), ("10", NEAR)]);
        game.play(stop(&game, "10").calling(pot(&game, "10", pocket))).unwrap();
        assert_eq!(game.situation().winner, winner);
    }
}
