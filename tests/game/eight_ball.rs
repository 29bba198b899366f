//! 8-ball.

use carom::game::{Choice, Foul, Group, Hand};

use super::*;

/// This ball lies straight into pocket 1, with a solid, a stripe and the 8 elsewhere.
fn with_near(id: &str) -> Game {
    let others =
        [("2", FAR), ("10", FARTHER), ("8", [0.3, 1.0])].into_iter().filter(|own| own.0 != id);
    set("8-ball", &others.chain([("cue", BEHIND), (id, NEAR)]).collect::<Vec<_>>())
}

fn on_solids(game: Game) -> Game {
    changed(game, |now| now.group = Some(Group::Solids))
}

fn at_break(game: Game) -> Game {
    changed(game, |now| now.is_break = true)
}

#[test]
fn a_called_pot_on_an_open_table_decides_the_groups() {
    for (player, id, group) in
        [(0, "1", Group::Solids), (0, "9", Group::Stripes), (1, "1", Group::Solids)]
    {
        let mut game = changed(with_near(id), |now| now.player = player);
        assert!(game.play(stop(&game, id).calling(pot(&game, id, 1))).unwrap().keeps_turn);
        assert_eq!(game.situation().group_of(player), Some(group));
        assert_eq!(on(&game), [if group == Group::Solids { "2" } else { "10" }]);
    }
}

#[test]
fn a_wrong_pocket_a_safety_or_a_foul_leaves_the_table_open() {
    let start = with_near("1");
    let shots = [
        stop(&start, "1").calling(pot(&start, "1", 0)),
        stop(&start, "1").calling(Call::Safety),
        follow(&start, "1"),
    ];
    for shot in shots {
        let mut game = start.clone();
        let foul = game.play(shot).unwrap().foul;
        assert_eq!(
            (game.situation().player, game.situation().group, place(&game, "1")),
            (1, None, None)
        );
        assert_eq!(game.situation().in_hand, foul.map(|_| Hand::Anywhere));
    }
}

#[test]
fn the_other_group_and_the_eight_may_not_be_hit_first() {
    let (mut closed, mut open) = (on_solids(with_near("9")), with_near("1"));
    assert_eq!(closed.play(stop(&closed, "9")).unwrap().foul, Some(Foul::WrongBallFirst));
    let shot = towards(&open, [0.3, 1.0], 0.7);
    assert_eq!(open.play(shot).unwrap().foul, Some(Foul::WrongBallFirst));
}

#[test]
fn potting_the_opponents_ball_off_ones_own_only_ends_the_turn() {
    let balls = [("cue", BEHIND), ("1", [1.27, 0.3]), ("9", [1.27, 0.1]), ("8", FAR)];
    let mut game = on_solids(set("8-ball", &balls));
    let ruling = game.play(stop(&game, "1").calling(pot(&game, "9", 1))).unwrap();
    assert_eq!((ruling.foul, ruling.keeps_turn, on(&game)), (None, false, vec!["8"]));
}

#[test]
fn the_eight_wins_only_last_as_called_and_without_a_foul() {
    let ready = on_solids(set("8-ball", &[("cue", BEHIND), ("8", NEAR), ("9", FAR)]));
    let early =
        on_solids(set("8-ball", &[("cue", BEHIND), ("1", [1.27, 0.3]), ("8", [1.27, 0.1])]));
    let by_the_rail = on_solids(set("8-ball", &[("cue", [0.6, 0.4]), ("8", [0.6, 0.25])]));
    for (game, shot, winner) in [
        (&ready, stop(&ready, "8").calling(pot(&ready, "8", 1)), Some(0)),
        (&ready, stop(&ready, "8").calling(pot(&ready, "8", 2)), Some(1)),
        (&ready, follow(&ready, "8").calling(pot(&ready, "8", 1)), Some(1)),
        (&ready, miss(), None),
        (&early, stop(&early, "1").calling(pot(&early, "8", 1)), Some(1)),
        (&by_the_rail, launch(&by_the_rail, "8"), Some(1)),
    ] {
        let mut game = game.clone();
        game.play(shot).unwrap();
        assert_eq!(game.situation().winner, winner, "{shot:?}");
    }
}

#[test]
fn on_an_open_table_a_group_that_has_gone_may_be_claimed() {
    let mut game = set("8-ball", &[("cue", BEHIND), ("8", NEAR), ("9", FAR)]);
    game.play(stop(&game, "8")).unwrap();
    assert_eq!(game.situation().winner, Some(0));
}

#[test]
fn three_fouls_do_not_lose() {
    let mut game = with_near("1");
    for _ in 0..6 {
        game.play(miss()).unwrap();
    }
    assert_eq!((game.situation().winner, game.situation().fouls), (None, 6));
}

#[test]
fn a_pot_on_the_break_keeps_the_turn_with_the_table_open() {
    let mut game = at_break(with_near("1"));
    assert!(game.play(stop(&game, "1")).unwrap().keeps_turn);
    assert_eq!(game.situation().group, None);
}

#[test]
fn a_weak_break_may_be_accepted_or_broken_again_by_either() {
    let start = Game::new("8-ball", 1).unwrap();
    let mut game = start.clone();
    assert_eq!(game.play(Strike::new(0.8, 0.0)).unwrap().foul, Some(Foul::IllegalBreak));
    assert_eq!(game.situation().choices, [Choice::Rebreak, Choice::OpponentRebreaks]);
    assert_eq!((game.situation().player, game.situation().in_hand), (1, None));
    for (choice, breaker) in [(Choice::Rebreak, 1), (Choice::OpponentRebreaks, 0)] {
        let mut again = game.clone();
        again.choose(choice).unwrap();
        assert!(
            again.situation().is_break && again.situation().position == start.situation().position
        );
        assert_eq!(again.situation().player, breaker);
        again.play(Strike::new(6.0, 0.0)).unwrap();
        assert!(again.audit().unwrap().passed());
    }
}

#[test]
fn the_eight_on_the_break_is_spotted_or_the_balls_are_broken_again() {
    let start = at_break(with_near("8"));
    for (shot, player, hand) in
        [(stop(&start, "8"), 0, None), (follow(&start, "8"), 1, Some(Hand::BehindHeadString))]
    {
        let mut game = start.clone();
        game.play(shot).unwrap();
        let now = game.situation();
        assert_eq!((now.winner, now.player, now.in_hand), (None, player, hand));
        assert_eq!(now.choices, [Choice::Rebreak]);
        assert_eq!(place(&game, "8"), Some(game.equipment().foot_spot()));
    }
}

#[test]
fn another_foul_on_the_break_offers_ball_in_hand_behind_the_head_string() {
    let mut game = at_break(set("8-ball", &[("cue", [0.6, 0.4]), ("1", [0.6, 0.25]), ("8", FAR)]));
    assert_eq!(game.play(launch(&game, "1")).unwrap().foul, Some(Foul::OffTable));
    assert_eq!((game.situation().in_hand, place(&game, "1")), (None, None));
    game.choose(Choice::TakeInHand).unwrap();
    assert!(game.situation().player == 1 && place(&game, "cue").unwrap()[0] < 0.635);
}
