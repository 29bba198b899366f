//! Many shots, from one position or from many, shared among threads and handed back in order.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::scorer::play_out;
use super::{Goal, Layout, Noise, Outcome, Position, Shooter, check_plain};
use crate::engine::Simulation;
use crate::model::{Error, Strike};

/// Asked often whether to give up.
pub type Halt<'a> = &'a mut dyn FnMut() -> bool;

/// Whether to ask a [`Halt`] at this event. Asking may read a clock, which would be a fair part of the cost of an event on a pool table.
#[inline]
pub fn is_time_to_ask(sim: &Simulation) -> bool {
    sim.events().is_multiple_of(64) || sim.balls().len() > 256
}

pub(super) fn halted() -> Error {
    Error::Refused("interrupted".into())
}

/// Puts the shot's number before an error's cause.
pub fn numbered(shot: usize, error: Error) -> Error {
    match error {
        Error::Refused(cause) => Error::Refused(format!("shot {shot}: {cause}")),
        Error::Imprecise(cause) => Error::Imprecise(format!("shot {shot}: {cause}")),
        Error::Unstable(cause) => Error::Unstable(format!("shot {shot}: {cause}")),
        Error::Numeric(cause) => Error::Numeric(format!("shot {shot}: {cause}")),
        other => other,
    }
}

impl Shooter {
    /// Plays each strike from the position, on all cores. The outcomes are in the strikes' order, and have
    /// the bits that [`play`](Self::play) gives. An error is that of the first shot to fail.
    pub fn batch(&self, strikes: &[Strike]) -> Result<Vec<Outcome>, Error> {
        let mut outcomes = Vec::with_capacity(strikes.len());
        self.batch_unless(strikes, &mut || false, |outcome| outcomes.push(outcome))?;
        Ok(outcomes)
    }

    pub(crate) fn batch_unless(
        &self,
        strikes: &[Strike],
        halt: Halt,
        mut take: impl FnMut(Outcome),
    ) -> Result<(), Error> {
        check(strikes)?;
        let play = |shot: usize, halt: Halt| self.play_numbered(shot, strikes[shot], halt);
        self.in_order(strikes.len(), play, halt, |_, outcome| {
            take(outcome);
            ControlFlow::Continue(())
        })
    }

    /// Plays each strike from the position beside it, on all cores, with this shooter's table and balls.
    /// [`Outcome::position`] gives a position to go on from.
    ///
    /// The table must have cushions, and no obstacle, zone, bond or field. Scheduled commands are left out.
    pub fn batch_from(&self, shots: &[(&Position, Strike)]) -> Result<Vec<Outcome>, Error> {
        let mut outcomes = Vec::with_capacity(shots.len());
        let shot = |number: usize| (&shots[number].0[..], shots[number].1);
        self.batch_from_unless(shots.len(), shot, &mut || false, |outcome| outcomes.push(outcome))?;
        Ok(outcomes)
    }

    pub(crate) fn batch_from_unless<'a>(
        &self,
        count: usize,
        shot: impl Fn(usize) -> (&'a [Option<[f64; 2]>], Strike) + Sync,
        halt: Halt,
        mut take: impl FnMut(Outcome),
    ) -> Result<(), Error> {
        check_plain(self.start.world())?;
        let play = |number: usize, halt: Halt| {
            let (position, strike) = shot(number);
            let layout = Layout { position, ..self.layout() };
            let played = layout.check().and_then(|()| {
                layout.play(if self.playable { layout.raised(strike) } else { strike }, halt)
            });
            played.map_err(|error| numbered(number, error))
        };
        self.in_order(count, play, halt, |_, outcome| {
            take(outcome);
            ControlFlow::Continue(())
        })
    }

    /// Whether each strike meets the goal. A shot stops as soon as that is decided, so this is quicker than
    /// [`batch`](Self::batch), with the same answers.
    pub fn successes(&self, strikes: &[Strike], goal: &Goal) -> Result<Vec<bool>, Error> {
        let chances = self.chances(strikes, goal, &Noise::new(1, 0))?;
        Ok(chances.into_iter().map(|chance| chance > 0.0).collect())
    }

    /// Plays a shot only until it is known whether it meets the goal.
    fn meets(&self, strike: Strike, goal: &Goal, halt: Halt) -> Result<bool, Error> {
        // A command that is still to come could undo what has happened.
        let is_final = self.start.commands_done() == self.start.world().commands.len();
        let mut verdict = None;
        let outcome =
            play_out(self.struck_in(&self.start, strike)?, self.struck, halt, |so_far| {
                verdict = goal.decided(so_far).filter(|_| is_final);
                verdict.is_some()
            })?;
        Ok(verdict.unwrap_or_else(|| goal.met(&outcome)))
    }

    /// Plays one shot of many, whose number any error gives.
    pub(crate) fn play_numbered(
        &self,
        shot: usize,
        strike: Strike,
        halt: Halt,
    ) -> Result<Outcome, Error> {
        self.play_unless(strike, halt).map_err(|error| numbered(shot, error))
    }

    /// For each strike, the share of its noisy trials that meet the goal.
    pub fn chances(
        &self,
        strikes: &[Strike],
        goal: &Goal,
        noise: &Noise,
    ) -> Result<Vec<f64>, Error> {
        self.chances_unless(strikes, goal, noise, &mut || false)
    }

    pub(crate) fn chances_unless(
        &self,
        strikes: &[Strike],
        goal: &Goal,
        noise: &Noise,
        halt: Halt,
    ) -> Result<Vec<f64>, Error> {
        check(strikes)?;
        noise.check()?;
        let trials = noise.trials as usize;
        let Some(count) = strikes.len().checked_mul(trials) else {
            return Err(Error::Refused("there are too many trials to count".into()));
        };
        let attempt = |job: usize, halt: Halt| {
            let (shot, trial) = (job / trials, job % trials);
            let strike = noise.disturb(strikes[shot], trial as u32);
            self.meets(strike, goal, halt).map_err(|error| numbered(shot, error))
        };
        let mut successes = vec![0_u32; strikes.len()];
        self.in_order(count, attempt, halt, |job, met| {
            successes[job / trials] += u32::from(met);
            ControlFlow::Continue(())
        })?;
        Ok(successes.into_iter().map(|count| f64::from(count) / f64::from(noise.trials)).collect())
    }

    /// Does jobs `0..count` on this shooter's threads, and gives their results to `take` in that order.
    pub(crate) fn in_order<T: Send>(
        &self,
        count: usize,
        work: impl Fn(usize, Halt) -> Result<T, Error> + Sync,
        halt: Halt,
        take: impl FnMut(usize, T) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        in_order(threads_for(self.threads, count), count, work, halt, take)
    }
}

/// How many threads to share this many shots among: of those that were asked for, or else of every core.
pub fn threads_for(asked: Option<NonZeroUsize>, jobs: usize) -> usize {
    /// Fewer jobs for each thread than this do not repay starting it.
    const FEWEST_JOBS: usize = 4;
    /// A request for more threads than this would only use up memory.
    const MOST_THREADS: usize = 256;
    if jobs < 2 * FEWEST_JOBS {
        return 1;
    }
    let threads = asked.or_else(|| std::thread::available_parallelism().ok());
    threads.map_or(1, usize::from).min(jobs / FEWEST_JOBS).min(MOST_THREADS)
}

/// Does jobs `0..count` on so many threads, and gives their results to `take` in that
/// order until it breaks. `halt` and `take` are called on this thread alone.
pub fn in_order<T: Send>(
    #[cfg_attr(not(feature = "threads"), allow(unused, reason = "there is only one"))]
    threads: usize,
    count: usize,
    work: impl Fn(usize, Halt) -> Result<T, Error> + Sync,
    halt: Halt,
    mut take: impl FnMut(usize, T) -> ControlFlow<()>,
) -> Result<(), Error> {
    #[cfg(feature = "threads")]
    if threads > 1
        && let Some(done) = super::ordered::share(threads, count, &work, halt, &mut take)
    {
        return done;
    }
    for job in 0..count {
        if halt() {
            return Err(halted());
        }
        if take(job, work(job, halt)?).is_break() {
            break;
        }
    }
    Ok(())
}

/// Finds an impossible strike before any time is spent.
fn check(strikes: &[Strike]) -> Result<(), Error> {
    strikes.iter().enumerate().try_for_each(|(shot, strike)| {
        strike.check().map_err(|(_, cause)| numbered(shot, Error::Refused(cause)))
    })
}
