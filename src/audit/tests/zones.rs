//! Zones that are skipped, triggered from outside, or never left.

use super::*;
use crate::model::EventKind::{Annihilate, Blocked, Enter, Leave, Wrap};
use crate::model::{Effect, Shape, Zone};

const INERT: Effect = Effect::Null { gravity: true, charge: true, magnetism: true };
/// Each is crossed along y = 0.5 from x = 1 to x = 2.
const SHAPES: [Shape; 2] = [
    Shape::Rect { low: [1.0, 0.0], high: [2.0, 1.0] },
    Shape::Circle { center: [1.5, 0.5], radius: 0.5 },
];

/// One ball. Each crossing has a time, a kind, and maybe a new segment.
fn crossing(
    table: Table,
    zone: Zone,
    start: Segment,
    crossings: &[(f64, EventKind, Option<Segment>)],
    end: f64,
) -> Vec<Check> {
    let furnish = |world: &mut World| Arc::make_mut(&mut world.sandbox).zones.push(zone);
    let mut stream = Stream::within(table, balls(1), &[start], furnish);
    for &(time, kind, segment) in crossings {
        stream = stream.all(
            time,
            &[(kind, Some(0), Some(Partner::Zone(0)))],
            segment.map(|s| (0, s)).as_slice(),
        );
    }
    failures(&stream.until(end))
}

fn passing(zone: Zone, crossings: &[(f64, EventKind, Option<Segment>)], end: f64) -> Vec<Check> {
    crossing(Table::open(), zone, glide(0.0, 0.0, 1.0), crossings, end)
}

#[test]
fn a_zone_is_entered_and_left_at_its_edges() {
    for zone in SHAPES.map(|shape| Zone::new(shape, INERT)) {
        let at = |enter, leave| passing(zone, &[(enter, Enter, None), (leave, Leave, None)], 3.0);
        assert_eq!(at(1.0, 2.0), []);
        for (enter, leave) in
            [(1.0 - 5e-6, 2.0), (1.0 + 5e-6, 2.0), (1.0, 2.0 - 5e-6), (1.0, 2.0 + 5e-6)]
        {
            assert_eq!(at(enter, leave), [Check::Zone], "{zone:?} {enter} {leave}");
        }
        assert_eq!(passing(zone, &[], 3.0), [Check::Zone]);
    }
}

#[test]
fn a_fast_ball_cannot_skip_a_thin_zone() {
    let thin =
        Zone::new(Shape::Rect { low: [1.0, 0.0], high: [1.00001, 1.0] }, Effect::Annihilation);
    assert_eq!(crossing(Table::open(), thin, glide(0.0, 0.0, 1e4), &[], 1.0), [Check::Zone]);
}

#[test]
fn a_ball_that_swings_out_and_back_is_found() {
    for zone in SHAPES.map(|shape| Zone::new(shape, INERT)) {
        for (beyond, expected) in [(0.9e-6, vec![]), (1.1e-6, vec![Check::Zone])] {
            let swing = Segment { acceleration: -Vec3::x(), ..glide(0.0, 1.5 + beyond, 1.0) };
            let mut found = crossing(Table::open(), zone, swing, &[(0.0, Enter, None)], 1.7);
            found.retain(|&check| check == Check::Zone);
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn only_an_annihilation_zone_removes_a_ball_and_not_from_outside() {
    let ends = |effect, time| {
        passing(Zone::new(SHAPES[0], effect), &[(time, Annihilate, Some(removed(time, time)))], 3.0)
    };
    assert_eq!(ends(Effect::Annihilation, 1.0), []);
    assert_eq!(ends(Effect::Annihilation, 0.99), [Check::Zone]);
    assert_eq!(ends(INERT, 1.0), [Check::Zone]);
}

#[test]
fn a_periodic_zone_wraps_to_the_far_side_or_turns_back() {
    for zone in SHAPES.map(|shape| Zone::new(shape, Effect::Periodic)) {
        let leaves = |time, kind, segment| {
            passing(zone, &[(1.0, Enter, None), (time, kind, Some(segment))], 2.1)
        };
        assert_eq!(leaves(2.0, Wrap, glide(2.0, 1.0, 1.0)), []);
        assert_eq!(leaves(2.0, Wrap, glide(2.0, 1.1, 1.0)), [Check::Zone]);
        assert_eq!(leaves(2.0, Wrap, drift(2.0, [1.1, 0.8], [1.0, 0.0])), [Check::Zone]);
        assert_eq!(leaves(2.0, Blocked, glide(2.0, 2.0, -1.0)), []);
        assert_eq!(leaves(1.9, Blocked, glide(1.9, 1.9, -1.0)), [Check::Zone]);
    }
}

#[test]
fn a_field_zone_acts_only_within() {
    let zone = Zone::new(SHAPES[0], Effect::Field { acceleration: [0.5, 0.0] });
    let inside = Some(pulled(glide(1.0, 1.0, 1.0), 0.5));
    assert_eq!(passing(zone, &[(1.0, Enter, inside)], 1.5), []);
    assert!(passing(zone, &[(1.0, Enter, None)], 1.5).contains(&Check::Field));
    let early = pulled(glide(0.0, 0.0, 1.0), 0.5);
    assert!(crossing(Table::open(), zone, early, &[], 0.5).contains(&Check::Field));
}

#[test]
fn zones_have_images_in_a_periodic_box() {
    let across = |high, crossings: &[_]| {
        let zone = Zone::new(Shape::Rect { low: [0.0; 2], high: [high, 1.0] }, INERT);
        crossing(joined([1.0; 2]), zone, glide(0.0, 0.8, 1.0), crossings, 0.5)
    };
    assert_eq!(across(0.5, &[(0.2, Enter, None)]), []);
    assert_eq!(across(0.5, &[]), [Check::Zone]);
    assert_eq!(across(1.0, &[(0.0, Enter, None)]), []);
    assert_eq!(across(0.9, &[(0.0, Enter, None)]), [Check::Zone]);
}
