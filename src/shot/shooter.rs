//! A position and the ball to strike: what every shot of a search starts from.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::batch::Halt;
use super::scorer::play_out;
use super::{Layout, Outcome, Position};
use crate::engine::Simulation;
use crate::math::planar;
use crate::model::{Command, Error, Motion, MotionState, Segment, Strike, World};
use crate::scenario::words::{nearest, printable, quoted};

/// A position and the ball to strike in it. Shots never change it.
#[derive(Clone, Debug)]
pub struct Shooter {
    pub(super) start: Simulation,
    pub(super) struck: usize,
    /// `None` is every core.
    pub(super) threads: Option<NonZeroUsize>,
    planned: Option<Strike>,
    position: Position,
    /// Whether every stroke is raised to its least elevation.
    pub(super) playable: bool,
}

impl Shooter {
    /// Shots at the ball with this id. They take the place of the world's last strike on that ball, at its
    /// time. If it has none, they are played at time zero, in place of any motion that it starts with.
    pub fn new(world: &World, ball: &str) -> Result<Self, Error> {
        let own = world.commands.iter().enumerate().rev().find_map(|(place, entry)| match entry {
            (time, Command::Strike { ball: id, strike }) if id == ball => {
                Some((place, *time, *strike))
            }
            _ => None,
        });
        let time = own.map_or(0.0, |(_, time, _)| time);
        if world.until.is_some_and(|until| until <= time) {
            return Err(Error::Refused(format!(
                "the end time must be later than the strike, at {time:?} s"
            )));
        }
        let mut world = world.clone();
        let Some((place, _, strike)) = own else {
            if let Some(index) = world.balls.iter().position(|own| own.id == ball) {
                let start = &mut world.starts.whole_mut()[index];
                *start = Motion::at_rest(start.position);
            }
            return Self::from_simulation(&Simulation::new(&world), ball);
        };
        Arc::make_mut(&mut world.commands).remove(place);
        let mut sim = Simulation::new(&world);
        let mut earlier = place;
        while earlier > 0 && sim.step()?.is_some() {
            earlier -= usize::from(sim.command().is_some());
        }
        if time > sim.time() {
            sim.run_up_to(time)?;
        }
        Ok(Self { planned: Some(strike), ..Self::from_simulation(&sim, ball)? })
    }

    /// Shots at the ball with this id, from the simulation's present.
    pub fn from_simulation(sim: &Simulation, ball: &str) -> Result<Self, Error> {
        let place = |s: Segment| s.state.in_play().then(|| planar(s.position_at(sim.time())));
        let mut shooter = Self {
            start: sim.clone(),
            struck: 0,
            threads: None,
            planned: None,
            position: sim.segments().iter().map(place).collect(),
            playable: false,
        };
        shooter.struck = shooter.in_play(ball)?;
        Ok(shooter)
    }

    /// Limits batches to this many threads. Results never depend on it.
    #[must_use]
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Keeps to strokes that a person could play: each one that is played or aimed is first raised to its
    /// [least elevation](Self::least_elevation).
    #[must_use]
    pub fn playable(self) -> Self {
        Self { playable: true, ..self }
    }

    /// The least elevation, in radians, at which a cue with this aim and tip offset clears the rails and the
    /// balls behind the struck one.
    pub fn least_elevation(&self, strike: Strike) -> f64 {
        self.layout().least_elevation(strike)
    }

    /// The stroke as this shooter plays it.
    pub(super) fn as_played(&self, strike: Strike) -> Strike {
        if self.playable { self.layout().raised(strike) } else { strike }
    }

    /// Where the balls are, before any strike.
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn layout(&self) -> Layout<'_> {
        Layout {
            source: &self.start,
            position: &self.position,
            struck: self.struck,
            clock: self.start.time(),
        }
    }

    /// The position, before any strike.
    pub fn simulation(&self) -> &Simulation {
        &self.start
    }

    /// The index of the ball to strike.
    pub fn ball(&self) -> usize {
        self.struck
    }

    /// The world's own strike, which shots take the place of.
    pub fn planned(&self) -> Option<Strike> {
        self.planned
    }

    /// Plays one shot, as far as [`Simulation::run`] would.
    pub fn play(&self, strike: Strike) -> Result<Outcome, Error> {
        self.play_unless(strike, &mut || false)
    }

    pub(crate) fn play_unless(&self, strike: Strike, halt: Halt) -> Result<Outcome, Error> {
        play_out(self.struck_in(&self.start, strike)?, self.struck, halt, |_| false)
    }

    /// A copy of `position`, just after the strike.
    pub(super) fn struck_in(
        &self,
        position: &Simulation,
        strike: Strike,
    ) -> Result<Simulation, Error> {
        let mut sim = position.clone();
        sim.strike(&position.balls()[self.struck].id, self.as_played(strike))?;
        Ok(sim)
    }

    /// A ball's id, for a message.
    pub(super) fn name(&self, ball: usize) -> String {
        quoted(&self.start.balls()[ball].id)
    }

    /// The index of the ball with this id, which must be on the table.
    pub(crate) fn in_play(&self, id: &str) -> Result<usize, Error> {
        let balls = self.start.balls().iter().zip(self.start.segments().iter());
        let mut existing = balls.enumerate().filter(|(_, (_, s))| s.state != MotionState::Removed);
        let ids = existing.clone().map(|(_, (ball, _))| ball.id.as_str());
        match existing.find(|(_, (ball, _))| ball.id == id) {
            Some((index, (_, segment))) if segment.state.in_play() => Ok(index),
            Some((_, (_, segment))) => Err(Error::Refused(format!(
                "ball {} is already {}",
                quoted(id),
                segment.state.name()
            ))),
            None => {
                Err(Error::Refused(format!("there is no ball {}{}", quoted(id), hint(id, ids))))
            }
        }
    }

    /// Fails unless the table has a pocket with this number.
    pub(super) fn check_pocket(&self, pocket: usize) -> Result<(), Error> {
        match self.start.world().table().pockets.len() {
            0 => {
                Err(Error::Refused("this table has no pockets; give it a `preset` that has".into()))
            }
            count if pocket >= count => Err(Error::Refused(format!(
                "there is no pocket {pocket}; they run from 0 to {}, anticlockwise from the origin",
                count - 1
            ))),
            _ => Ok(()),
        }
    }
}

fn hint<'a>(id: &str, ids: impl Iterator<Item = &'a str> + Clone) -> String {
    const LISTED: usize = 22;
    if let Some(near) = nearest(id, ids.clone()) {
        return format!("; did you mean {}?", quoted(near));
    }
    let listed: Vec<_> = ids.take(LISTED + 1).map(printable).collect();
    match listed.len() {
        1..=LISTED => format!("; the balls are {}", listed.join(", ")),
        _ => String::new(),
    }
}
