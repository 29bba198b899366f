//! The integrals over the time between two samples that give the pressure, the stress and the rate of collisions.
//!
//! The stress is Irving and Kirkwood's (1950): the momentum that the balls carry about their mean flow, and each
//! contact's force times the distance across which it acts.

use super::{Measurement, Touch};
use crate::audit::{Census, Couple};
use crate::field::{bonds, soft};
use crate::math::{Vec3, ZERO};
use crate::model::{Drives, Edges, Event, EventKind, Form, Partner, StateView};
use nalgebra::Matrix3;

/// Segments do not tell the forces of held contacts. So there is no stress if balls were held for over this share
/// of their time.
const MOST_HELD: f64 = 0.01;

/// The symmetric product of two vectors.
fn dyad(a: Vec3, b: Vec3) -> Matrix3<f64> {
    Matrix3::from_fn(|row, column| 0.5 * (a[row] * b[column] + a[column] * b[row]))
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Interval {
    pub start: f64,
    /// Over time: of the number of balls in play and of those held, of their mass, of their momentum, and of its
    /// flux.
    balls: f64,
    held: f64,
    mass: f64,
    momentum: Vec3,
    flux: Matrix3<f64>,
    /// The balls' impacts with each other, counted once for each ball.
    impacts: f64,
    /// The impulses of all impacts, times their distances.
    virial: Matrix3<f64>,
    /// The impulse on the sides of the box.
    rails: f64,
}

impl Interval {
    pub fn new(start: f64) -> Self {
        Self { start, ..Self::default() }
    }

    /// Adds a ball's segment, up to `time`.
    pub fn add_flight(&mut self, census: &Census, index: usize, time: f64) {
        let Some(segment) = census.segments.get(index).filter(|s| s.state.in_play()) else {
            return;
        };
        let (from, ball) = (segment.start.max(self.start), &census.balls[index]);
        let [first, last] =
            [from, time].map(|time| census.world.space().along_axes(segment.velocity_at(time)));
        let weight = if ball.pinned { 0.0 } else { ball.mass * (time - from) };
        self.balls += time - from;
        self.held += if segment.held { time - from } else { 0.0 };
        self.mass += weight;
        self.momentum += (first + last) * (0.5 * weight);
        self.flux += (dyad(first, first) + dyad(first, last) + dyad(last, last)) * (weight / 3.0);
    }

    /// Adds an event, if it is an impact. The `view` is of just after it, and `census` may be behind.
    pub fn add_impact(&mut self, census: &Census, event: &Event, view: &StateView) {
        let (segments, obstacles) = (view.segments, view.obstacles);
        match (event.kind, event.partner) {
            (EventKind::BallBall, _) => self.impacts += 2.0,
            (EventKind::Cushion, Some(Partner::Rail(_))) => self.rails += event.impulse,
            (EventKind::Cushion, Some(Partner::Edge(edge)))
                if obstacles.edges.get(edge as usize).is_some()
                    && matches!(obstacles.owner(edge).form, Form::Sides(_)) =>
            {
                self.rails += event.impulse
            }
            (EventKind::Cushion, _) => {}
            _ => return,
        }

        let (Some(Touch { normal, .. }), Some(ball)) = (
            Touch::of(event, &census.world, view, |ball| segments.of(ball).position_at(event.time)),
            event.balls().next(),
        ) else {
            return;
        };
        // An event gives the impulse along its normal. That of friction shows only where the impact is a lone one.
        let change = segments.of(ball).velocity_at(event.time)
            - census.segments[ball].velocity_at(event.time);
        let is_lone = event.contacts == 1 && event.remaining == 0 && change != ZERO;
        let impulse =
            if is_lone { change * census.balls[ball].mass } else { normal * event.impulse };
        let distance: f64 = event.balls().map(|ball| view.balls[ball].radius).sum();
        self.virial += dyad(normal * distance, impulse);
    }

    /// Ends it at `time`.
    pub fn measure(mut self, census: &Census, drives: &Drives, time: f64) -> Measurement {
        (0..census.balls.len()).for_each(|index| self.add_flight(census, index, time));
        let (world, span) = (&census.world, time - self.start);
        let (axes, table) = (world.space().axes(), &world.table);
        let has_edges =
            |kind: Edges| table.edges[..axes].iter().filter(|&&own| own == kind).count();
        let sides = drives.box_at(&world.obstacles, table, time - 0.5 * span).size();
        let room = Some(sides[..axes].iter().product::<f64>())
            .filter(|_| span > 0.0 && has_edges(Edges::Open) == 0);
        // Between walls a net motion presses on them like any other.
        let drift = self.momentum.zip_map(&table.periods().into(), |own, period: f64| {
            if period.is_finite() { own } else { 0.0 }
        });
        let flow = if self.mass > 0.0 { dyad(drift, drift) / self.mass } else { Matrix3::zeros() };
        let stress = room.map(|room| {
            ((self.flux - flow + self.virial) / span + lasting_virial(census, time)) / room
        });
        let on_walls = |room: f64| {
            self.rails
                / (span * table.walled_sides().map(|side| room / sides[side.axis()]).sum::<f64>())
        };
        let parts = |places: [(usize, usize); 3]| {
            stress
                .filter(|_| self.held <= MOST_HELD * self.balls)
                .map(|stress| places.map(|place| stress[place]))
        };
        Measurement {
            pressure: match has_edges(Edges::Cushions) {
                0 => stress.map(|stress| {
                    (0..axes).map(|axis| stress[(axis, axis)]).sum::<f64>() / axes as f64
                }),
                _ => room.map(on_walls),
            },
            stress: parts([(0, 0), (1, 1), (0, 1)]),
            stress_z: parts([(2, 2), (0, 2), (1, 2)]).filter(|_| axes == 3),
            collision_rate: (self.balls > 0.0).then(|| self.impacts / self.balls),
            ..Measurement::at(census, time)
        }
    }
}

/// The sum of separation times elastic force over bonds and soft contacts.
fn lasting_virial(census: &Census, time: f64) -> Matrix3<f64> {
    let bonds = census.bonds(time).map(|(_, bond, Couple { apart, span, .. })| {
        dyad(apart, bonds::pull(bond, span[0], ZERO, time).force)
    });
    let presses = census.presses(time).into_iter().map(|couple| {
        let overlap = couple.overlap();
        let force = soft::stiffness(couple.indices.map(|index| &census.balls[index]))
            * overlap
            * overlap.sqrt();
        dyad(couple.apart, couple.apart.try_normalize(0.0).unwrap_or(ZERO) * force)
    });
    bonds.chain(presses).sum()
}
