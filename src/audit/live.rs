//! Auditing a simulation as it runs.

use super::{Auditor, Report};
use crate::engine::Simulation;
use crate::model::Event;

impl Auditor {
    /// Begins at the simulation's present, which may be the middle of a run.
    pub fn new(sim: &Simulation) -> Self {
        let saved = sim.save();
        let snapped: Vec<u32> = saved.ticker.snapped.into_iter().collect();
        let auditor = Self::start(sim.world(), sim.time(), sim.balls(), sim.segments());
        auditor.driven(&saved.drives, &saved.works.running).after(
            sim.events(),
            saved.occupied,
            &snapped,
        )
    }

    /// Takes the event that `sim` has just returned. Leaving one out fails the audit.
    pub fn observe(&mut self, sim: &Simulation, event: &Event) {
        self.expect(sim.events().wrapping_sub(1));
        let started = sim.started().iter().map(|&ball| (ball, sim.segments().of(ball as usize)));
        self.feed(event, started, sim.balls(), (sim.command(), sim.supplies()));
    }

    /// Checks the rest of the run, up to the simulation's present.
    pub fn finish(mut self, sim: &Simulation) -> Report {
        self.expect(sim.events());
        self.close(sim.time(), sim.balls())
    }
}
