//! A whole game as one simulation, to record or to audit.
//!
//! Each shot is struck at the time on the game's clock at which it was played, so it has the same bits.

use std::io::Write;

use super::{Game, Situation};
use crate::audit::{Auditor, Report};
use crate::engine::{Simulation, Stop};
use crate::math::{UP, level, planar};
use crate::model::{Command, Error, Event, Motion, MotionState};
use crate::record::Recorder;

/// The simulation of a game, with whoever watches its events.
struct Replay<'a> {
    game: &'a Game,
    sim: &'a mut Simulation,
    observe: &'a mut dyn FnMut(&Simulation, &Event) -> Result<(), Error>,
}

impl Game {
    /// Writes the game so far as a `.carom` recording, and gives back the writer. Strikes, spotting and ball in hand
    /// are its commands. [`Outcome::of_recording`](crate::shot::Outcome::of_recording) reads it shot by shot.
    pub fn record<W: Write>(&self, out: W) -> Result<W, Error> {
        let mut sim = self.opening()?;
        let mut recorder = Recorder::new(&sim, out)?;
        Replay {
            game: self,
            sim: &mut sim,
            observe: &mut |sim, event| recorder.observe(sim, event),
        }
        .run()?;
        recorder.finish(&sim, Stop::Rest)
    }

    /// The independent check of every shot so far.
    pub fn audit(&self) -> Result<Report, Error> {
        let mut sim = self.opening()?;
        let mut auditor = Auditor::new(&sim);
        let observe = &mut |sim: &Simulation, event: &Event| {
            auditor.observe(sim, event);
            Ok(())
        };
        Replay { game: self, sim: &mut sim, observe }.run()?;
        Ok(auditor.finish(&sim))
    }

    /// The balls that are on the table in one of this game's situations, at rest at its time.
    pub fn simulation(&self, situation: &Situation) -> Result<Simulation, Error> {
        let mut situation = situation.clone();
        self.check(&mut situation, |(ball, at)| self.now.position[ball] != Some(at))?;
        let layout = self.equipment.layout(&situation);
        layout.simulation_of(&layout.present())
    }

    fn opening(&self) -> Result<Simulation, Error> {
        self.simulation(self.history().first().map_or(&self.now, |first| &first.before))
    }
}

impl Replay<'_> {
    fn run(mut self) -> Result<(), Error> {
        for past in self.game.history() {
            self.arrange(&past.before)?;
            let ball = self.game.equipment.id(past.before.cue).into();
            self.sim.apply(Command::Strike { ball, strike: past.shot.strike })?;
            self.run_to_rest()?;
        }
        self.arrange(&self.game.now)
    }

    fn run_to_rest(&mut self) -> Result<(), Error> {
        while let Some(event) = self.sim.step()? {
            (self.observe)(self.sim, &event)?;
        }
        Ok(())
    }

    /// Waits for the situation's time, and puts every ball where it says.
    fn arrange(&mut self, situation: &Situation) -> Result<(), Error> {
        self.sim.step_until(self.sim.time().max(situation.clock))?;
        let mut lifted = Vec::new();
        for (ball, wanted) in self.game.equipment.world().balls().iter().zip(&situation.position) {
            let mut all = self.sim.balls().iter().zip(self.sim.segments().iter());
            let segment = all.find(|(own, s)| own.id == ball.id && s.state != MotionState::Removed);
            let (exists, place) = match segment {
                Some((_, s)) => (true, s.state.in_play().then(|| planar(s.position))),
                None => (false, None),
            };
            drop(all);
            if place == *wanted {
                continue;
            }
            let centre = wanted.map(|at| level(at) + UP * ball.radius);
            let id = || ball.id().to_owned();
            // A ball whose place is still taken, as in a new rack, is lifted until the others have moved.
            let is_moved = centre.is_some_and(|position| {
                self.sim.apply(Command::Move { ball: id(), position }).is_ok()
            });
            if !is_moved {
                lifted.extend(centre.map(|centre| (ball.clone(), Motion::at_rest(centre))));
                if exists {
                    self.sim.apply(Command::Remove { ball: id() })?;
                }
            }
            self.run_to_rest()?;
        }
        for (ball, motion) in lifted {
            self.sim.apply(Command::Add { ball, motion })?;
            self.run_to_rest()?;
        }
        Ok(())
    }
}
