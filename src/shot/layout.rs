//! Balls at rest on a plain table, as a list of places: what games and batches over positions start from.

use std::sync::Arc;

use super::batch::Halt;
use super::scorer::play_out;
use super::{Fate, Outcome};
use crate::engine::Simulation;
use crate::math::{UP, Vec3, ZERO, level, max};
use crate::model::{Ball, Error, Motion, MotionState, Partner, Strike, Table, World};
use crate::scenario::words::quoted;

/// Where each ball's centre is, by its index. `None` is a ball that is not on the table.
pub type Position = Vec<Option<[f64; 2]>>;

/// A position, with the table that it is on and the ball to strike.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    /// Gives the table, the balls and the laws. Where its own balls are does not matter.
    pub source: &'a Simulation,
    pub position: &'a [Option<[f64; 2]>],
    pub struck: usize,
    /// The time of the strike, in seconds.
    pub clock: f64,
}

/// Fails unless the places of the balls are all that there is to say about this world at rest.
pub fn check_plain(world: &World) -> Result<(), Error> {
    let is_bare = !world.is_driven() && world.obstacles().is_empty() && world.bonds().is_empty();
    if is_bare && world.fracture().is_none() && world.table().railed_size().is_some() {
        return Ok(());
    }
    Err(Error::Refused(
        "this needs a table with cushions, and no obstacle, zone, bond, field or breakable ball"
            .into(),
    ))
}

/// The distance from a point to the nearest point of a straight path.
pub fn distance_from_path(point: [f64; 2], path: [[f64; 2]; 2]) -> f64 {
    let (offset, along) = (level(point) - level(path[0]), level(path[1]) - level(path[0]));
    let share = offset.dot(&along) / max(along.norm_squared(), f64::MIN_POSITIVE);
    (offset - along * share.clamp(0.0, 1.0)).norm()
}

impl<'a> Layout<'a> {
    pub fn balls(&self) -> &'a [Ball] {
        self.source.balls()
    }

    pub fn table(&self) -> &'a Table {
        self.source.world().table()
    }

    /// The index and the place of each ball that is on the table.
    pub fn on_table(&self) -> impl Iterator<Item = (usize, [f64; 2])> + Clone + use<'a> {
        self.position.iter().enumerate().filter_map(|(ball, place)| Some((ball, (*place)?)))
    }

    /// Where a ball that is on the table is, with z = 0.
    pub fn centre(&self, ball: usize) -> Vec3 {
        self.position[ball].map_or(ZERO, level)
    }

    /// Whether a ball could roll along a straight path without touching any other that `counts`.
    pub fn is_clear(
        &self,
        ball: usize,
        path: [[f64; 2]; 2],
        counts: impl Fn(usize) -> bool,
    ) -> bool {
        let reach = self.balls()[ball].radius - self.source.world().settings().tolerance;
        self.on_table().all(|(other, at)| {
            other == ball
                || !counts(other)
                || distance_from_path(at, path) >= reach + self.balls()[other].radius
        })
    }

    /// Fails unless every ball has room, and the one to strike is on the table.
    pub fn check(&self) -> Result<(), Error> {
        let (given, count) = (self.position.len(), self.balls().len());
        if given != count {
            return Err(Error::Refused(format!(
                "a position needs a place for each of the {count} balls, not {given}"
            )));
        }
        for (ball, at) in self.on_table() {
            self.check_place(ball, at, 0..ball)?;
        }
        match self.position[self.struck] {
            Some(_) => Ok(()),
            None => Err(Error::Refused(format!(
                "ball {} is to be struck, and is not on the table",
                quoted(&self.balls()[self.struck].id)
            ))),
        }
    }

    /// Fails unless a ball could rest at this place, clear of the cushions, the holes and the `others`.
    pub fn check_place(
        &self,
        ball: usize,
        at: [f64; 2],
        others: std::ops::Range<usize>,
    ) -> Result<(), Error> {
        let refused = |cause: &str| {
            Err(Error::Refused(format!(
                "ball {} at {at:?} {cause}",
                quoted(&self.balls()[ball].id)
            )))
        };
        let (table, centre) = (self.table(), level(at));
        // The engine may leave balls overlapping by its tolerance.
        let reach = self.balls()[ball].radius - self.source.world().settings().tolerance;
        if !at.iter().all(|x| x.is_finite()) || table.beyond_noses(centre) >= table.rail_width {
            return refused("is off the table");
        }
        if table.beyond_noses(centre) > -reach {
            if table.rails.iter().any(|rail| rail.outline_distance(centre).0 < reach) {
                return refused("is in a cushion");
            }
            if table.pockets.iter().any(|hole| (hole.centre - centre).norm() < hole.radius) {
                return refused("is in a pocket");
            }
        }
        for other in others.filter(|&other| other != ball) {
            let span = reach + self.balls()[other].radius;
            if self.position[other]
                .is_some_and(|own| (level(own) - centre).norm_squared() < span * span)
            {
                return refused(&format!("overlaps ball {}", quoted(&self.balls()[other].id)));
            }
        }
        Ok(())
    }

    /// A simulation of just these balls, in this order, at rest at the time of the strike.
    pub fn simulation_of(&self, kept: &[usize]) -> Result<Simulation, Error> {
        let mut world = self.source.world().clone();
        let is_whole = std::ptr::eq(self.balls(), world.balls())
            && kept.iter().copied().eq(0..world.balls.len());
        if !is_whole {
            world.balls = Arc::new(kept.iter().map(|&ball| self.balls()[ball].clone()).collect());
        }
        let start =
            |&ball: &usize| Motion::at_rest(self.centre(ball) + UP * self.balls()[ball].radius);
        world.starts = kept.iter().map(start).collect();
        if !world.commands.is_empty() {
            world.commands = Arc::default();
        }
        let mut sim = match self.source.own_laws() {
            Some(laws) => Simulation::with_laws(&world, laws),
            None => Simulation::new(&world),
        };
        while sim.step_until(self.clock)?.is_some() {}
        Ok(sim)
    }

    /// The indices of the balls that are on the table.
    pub fn present(&self) -> Vec<usize> {
        let mut present = Vec::with_capacity(self.position.len());
        present.extend(self.on_table().map(|(ball, _)| ball));
        present
    }

    /// Plays a shot. The balls that are not on the table take no part, and end as removed.
    pub fn play(&self, strike: Strike, halt: Halt) -> Result<Outcome, Error> {
        self.play_until(strike, halt, |_, _| false)
    }

    /// Plays a shot until `is_enough` says so. It is shown the outcome so far, which numbers only the balls on
    /// the table, and the index in the position of each of those.
    pub(super) fn play_until(
        &self,
        strike: Strike,
        halt: Halt,
        mut is_enough: impl FnMut(&Outcome, &[usize]) -> bool,
    ) -> Result<Outcome, Error> {
        let present = self.present();
        let mut sim = self.simulation_of(&present)?;
        sim.strike(&self.balls()[self.struck].id, strike)?;
        let struck = present.partition_point(|&ball| ball < self.struck);
        let mut outcome = play_out(sim, struck, halt, |so_far| is_enough(so_far, &present))?;
        if present.len() < self.position.len() {
            let state = MotionState::Removed;
            let absent = Fate { position: ZERO, state, pocket: None, cushions: 0, hit: false };
            let fates = std::mem::replace(&mut outcome.balls, vec![absent; self.position.len()]);
            present.iter().zip(fates).for_each(|(&ball, fate)| outcome.balls[ball] = fate);
            outcome.first_contact = outcome.first_contact.map(|ball| present[ball]);
            for incident in &mut outcome.incidents {
                incident.ball = present[incident.ball];
                if let Partner::Ball(other) = &mut incident.partner {
                    *other = present[*other as usize] as u32;
                }
            }
        }
        Ok(outcome)
    }
}
