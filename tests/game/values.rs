//! A game as a value: copies, text, recordings and batches; and rules of one's own.

use std::num::NonZeroUsize;
use std::sync::Arc;

use carom::game::{Discipline, Evidence, Foul, Hand, Player, Rules};
use carom::record::Recording;
use carom::shot::Outcome;
use carom::{PhysicsPreset, TablePreset};

use super::*;

fn wild(k: u32) -> Strike {
    Strike::new(2.0 + f64::from(k % 4), 2.399_963 * f64::from(k)).with_offset(0.1, -0.2)
}

/// A game after some wild shots, which are full of fouls, and what came of each.
fn played(name: &str, shots: u32) -> (Game, Vec<Outcome>) {
    let mut game = Game::new(name, 3).unwrap();
    let mut outcomes = Vec::new();
    while game.situation().winner.is_none() && game.situation().shots < shots {
        outcomes.push(game.play(wild(game.situation().shots)).unwrap().outcome);
    }
    (game, outcomes)
}

#[test]
fn a_recording_replays_each_shot_with_its_bits() {
    for discipline in Discipline::ALL {
        let (game, outcomes) = played(discipline.name(), 25);
        let mut recording = Recording::from_bytes(game.record(Vec::new()).unwrap()).unwrap();
        let replayed = Outcome::of_recording(&mut recording).unwrap();
        assert_eq!(replayed.len(), outcomes.len());
        for ((_, again), first) in replayed.iter().zip(&outcomes) {
            assert_eq!((again.position(), &again.incidents), (first.position(), &first.incidents));
        }
        assert!(game.audit().unwrap().passed(), "{discipline:?}");
    }
}

#[test]
fn a_game_read_from_its_text_goes_on_the_same() {
    for discipline in Discipline::ALL {
        let (mut game, _) = played(discipline.name(), 3);
        let mut read = Game::from_json(&game.to_json(), None).unwrap();
        assert_eq!(read.history(), game.history());
        assert_eq!(read.play(wild(7)), game.play(wild(7)));
        assert_eq!(read.situation(), game.situation());
    }
}

#[test]
fn format_1_still_opens_and_damage_is_named() {
    let text = include_str!("samples/v1.json");
    let game = Game::from_json(text, None).unwrap();
    assert_eq!(
        (game.history().len(), game.history()[0].foul.clone()),
        (2, Some(Foul::IllegalBreak))
    );
    assert_refused(Game::from_json(&text[..200], None), "cannot read the game");
    for (from, to, words) in [
        ("\"format\":1", "\"format\":9", "format 9"),
        ("\"cue\":0", "\"cue\":70", "the cue ball among them"),
        ("\"player\":1", "\"player\":2", "0 and 1"),
        ("\"9-ball\"", "\"golf\"", "needs the rules"),
    ] {
        assert_refused(Game::from_json(&text.replace(from, to), None), words);
    }
}

#[test]
fn batches_have_the_bits_of_single_shots_and_go_on_from_each_other() {
    let (game, _) = played("8-ball", 1);
    let shots: Vec<_> = (0..16).map(|k| (&game, wild(k).into())).collect();
    let first = Game::batch(&shots, NonZeroUsize::new(3)).unwrap();
    let open = (0..).zip(&first).filter(|(_, (game, _))| game.situation().winner.is_none());
    let shots: Vec<_> = open.clone().map(|(_, (game, _))| (game, wild(5).into())).collect();
    for ((k, (_, ruling)), (after, second)) in open.zip(Game::batch(&shots, None).unwrap()) {
        let mut alone = game.clone();
        assert_eq!((&alone.play(wild(k)).unwrap(), alone.play(wild(5)).unwrap()), (ruling, second));
        assert_eq!(alone.situation(), after.situation());
    }
    assert_refused(
        Game::batch(&[(&game, miss()), (&game, wild(0).with_offset(2.0, 0.0).into())], None),
        "shot 1",
    );
}

#[test]
fn a_stroke_is_raised_and_the_shooter_agrees() {
    let mut game = set("9-ball", &[("cue", [R, 0.6]), ("9", [1.0, 0.6])]);
    let draw = Strike::new(2.0, 0.0).with_offset(0.0, -0.4);
    let (least, foreseen) =
        (game.least_elevation(draw), game.shooter().unwrap().play(draw).unwrap());
    let ruling = game.play(draw).unwrap();
    assert!(least > 0.5 && ruling.shot.strike.elevation == least);
    assert_eq!(ruling.outcome.balls[0], foreseen.balls[0]);
}

#[test]
fn what_cannot_be_a_game_is_named_and_changes_nothing() {
    assert_refused(Game::new("nine-ball", 0), "9-ball");
    let (rules, builder) = (Discipline::NineBall.rules(), || Discipline::NineBall.builder());
    for (world, words) in [
        (builder().table(TablePreset::Carom), "with pockets"),
        (builder().preset(PhysicsPreset::ZeroFriction), "friction"),
        (Discipline::EightBall.builder(), "9-ball has no ball"),
    ] {
        assert_refused(Game::with_rules(rules.clone(), &world.build().unwrap()), words);
    }
    let mut game = Game::new("9-ball", 0).unwrap();
    let before = game.situation().clone();
    assert_refused(game.set_up(&[("cue", NEAR), ("1", FAR)]), "needs the 9");
    assert_refused(game.set_up(&[("9", FAR)]), "must be on the table");
    assert_refused(game.set_up(&[("cue", FAR), ("9", FAR)]), "overlaps");
    assert_refused(game.set_up(&[("12", FAR)]), "no ball");
    assert_refused(game.play(Strike::new(f64::NAN, 0.0)), "speed");
    assert_eq!((game.situation(), game.history().len()), (&before, 0));
}

/// Each ball is a point and comes back, and three points win.
#[derive(Debug)]
struct RaceToThree;

impl Rules for RaceToThree {
    fn name(&self) -> &str {
        "race to three"
    }

    fn judge(&self, shot: &Evidence, after: &mut Situation) -> Result<Option<Foul>, Error> {
        let foul = shot.lost_ball().map(|_| Foul::Other("a ball was lost".into()));
        for ball in (shot.before.object_balls() - after.object_balls()).iter() {
            shot.equipment.spot(after, ball, shot.equipment.foot_spot());
        }
        if foul.is_some() || shot.potted().is_empty() {
            after.pass();
            after.in_hand = foul.is_some().then_some(Hand::Anywhere);
        } else {
            after.score[after.player] += shot.potted().len() as i32;
            after.winner = (after.score[after.player] >= 3).then_some(after.player);
        }
        Ok(foul)
    }
}

#[test]
fn rules_of_ones_own_are_played_and_stored() {
    let mut game =
        Game::with_rules(Arc::new(RaceToThree), &Discipline::NineBall.builder().build().unwrap())
            .unwrap();
    game.set_up(&[("cue", BEHIND), ("4", NEAR), ("2", FAR)]).unwrap();
    assert_eq!(
        game.clone().play(follow(&game, "4")).unwrap().foul.unwrap().to_string(),
        "a ball was lost"
    );
    Player::finish(&[Player::default().with_effort(60); 2], &mut game).unwrap();
    let end = game.situation();
    assert!(end.score[end.winner.unwrap()] >= 3 && end.object_balls().len() == 2);
    assert_refused(Game::from_json(&game.to_json(), None), "race to three");
    assert_eq!(
        Game::from_json(&game.to_json(), Some(Arc::new(RaceToThree))).unwrap().situation(),
        end
    );
}

#[test]
fn a_situation_that_is_not_the_games_causes_no_panic() {
    let (game, other) = (Game::new("9-ball", 0).unwrap(), Game::new("snooker", 0).unwrap());
    let (equipment, mut foreign) = (game.equipment(), other.situation().clone());
    assert!(equipment.touching(&foreign).is_empty());
    assert!(!equipment.is_snookered(&foreign, other.on(), other.on()));
    equipment.spot(&mut foreign, 1, equipment.foot_spot());
    assert_eq!(&foreign, other.situation());

    let mut lost = game.situation().clone();
    lost.position[1] = Some([f64::NAN, 0.5]);
    assert_refused(game.simulation(&lost), "off the table");
}
