//! Generating nasty worlds, checking the engine on each, and shrinking those that fail.

mod commands;
mod dice;
mod driven;
mod generate;
mod layout;
mod pile;
mod sandbox;
mod shrink;
mod surround;
mod tally;
#[cfg(test)]
mod tests;
mod trial;
mod truth;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use generate::{draw, is_of_sandbox};
pub use tally::Tally;
pub use trial::{Failure, Sound, Subject, trial};

use crate::model::World;
use crate::threads::ThreadPool;

/// A case that failed, shrunk.
#[derive(Clone, Debug)]
pub struct Found {
    pub case: u64,
    pub failure: Failure,
    pub world: World,
}

/// Tries these `cases` of `seed` on `threads` threads. `watch` is told of each case when it is done,
/// and can end the campaign. The tally does not depend on the number of threads.
pub fn campaign(
    subject: &(impl Subject + Sync),
    seed: u64,
    cases: impl Iterator<Item = u64> + Send,
    threads: usize,
    watch: impl Fn(Option<Found>) -> ControlFlow<()> + Sync,
) -> Tally {
    let (pool, over) = (ThreadPool::new(threads), AtomicBool::new(false));
    let mut tallies = vec![Tally::default(); pool.threads()];
    pool.share(&mut tallies, cases.take_while(|_| !over.load(Relaxed)), |tally, case| {
        let world = draw(seed, case, &mut tally.redrawn);
        let found = trial(subject, &world, case, tally).err().map(|failure| {
            let (world, failure) = shrink::shrink(subject, world, failure);
            Found { case, failure, world }
        });
        over.fetch_or(watch(found).is_break(), Relaxed);
    });
    tallies.into_iter().fold(Tally::default(), Tally::merged)
}
