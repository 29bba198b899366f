//! Batches over positions.

use std::num::NonZeroUsize;

use carom::shot::Shooter;
use carom::{Strike, World};

use super::{assert_refused, table};

#[test]
fn a_batch_goes_on_from_earlier_outcomes_as_new_worlds_would() {
    let shooter = Shooter::new(&World::load("nine-ball").unwrap(), "cue").unwrap();
    let shooter = shooter.with_threads(NonZeroUsize::new(3).unwrap());
    let breaks: Vec<_> = (0..24).map(|k| Strike::new(6.0 + 0.1 * f64::from(k), 0.002)).collect();
    let mut positions: Vec<_> =
        shooter.batch(&breaks).unwrap().iter().map(|own| own.position()).collect();
    positions.retain(|position| position[0].is_some());
    assert!(positions.iter().any(|position| position.contains(&None)));

    let strike = Strike::new(3.0, 0.3);
    let shots: Vec<_> = positions.iter().map(|position| (position, strike)).collect();
    for (outcome, position) in shooter.batch_from(&shots).unwrap().iter().zip(&positions) {
        let ids = shooter.simulation().balls().iter().map(|ball| ball.id());
        let balls: Vec<_> =
            ids.clone().zip(position).filter_map(|(id, at)| Some((id, (*at)?))).collect();
        let alone = Shooter::new(&table("realistic", &balls), "cue").unwrap().play(strike).unwrap();
        let fates = outcome.balls.iter().zip(position).filter(|(_, at)| at.is_some());
        assert!(fates.map(|(fate, _)| fate).eq(&alone.balls));
        let first = outcome.first_contact.and_then(|ball| ids.clone().nth(ball));
        assert_eq!(first, alone.first_contact.map(|ball| balls[ball].0));
    }
}

#[test]
fn a_bad_position_is_named_with_its_shot() {
    let shooter =
        Shooter::new(&table("realistic", &[("cue", [0.5, 0.5]), ("1", [1.0, 0.5])]), "cue")
            .unwrap();
    let (strike, cue) = (Strike::new(1.0, 0.0), Some([0.5, 0.5]));
    for (position, words) in [
        (vec![cue], "shot 1: a position needs a place for each of the 2 balls"),
        (vec![None, cue], "is not on the table"),
        (vec![cue, Some([0.52, 0.5])], "overlaps ball"),
        (vec![cue, Some([0.5, 0.01])], "is in a cushion"),
        (vec![cue, Some([9.0, 0.5])], "is off the table"),
    ] {
        assert_refused(
            shooter.batch_from(&[(shooter.position(), strike), (&position, strike)]),
            words,
        );
    }
    let open = World::from_toml("table.edges = 'open'\nball = [{ id = 'cue', position = [0, 0] }]")
        .unwrap();
    assert_refused(Shooter::new(&open, "cue").unwrap().batch_from(&[]), "a table with cushions");
}
