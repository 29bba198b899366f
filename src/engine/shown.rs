//! Going on from a state that another physics revision reached. Nothing that its solvers remembered is used.

use std::sync::Arc;

use super::{Saved, Simulation, Ticker, Works, plan};
use crate::laws::Laws;
use crate::math::ZERO;
use crate::model::{Ball, Counts, Drives, Error, EventKind, Segment, Segments, World};

/// What a recording shows of one instant.
pub struct Shown<'a> {
    pub revision: u32,
    pub time: f64,
    pub counts: Counts,
    pub balls: &'a [Ball],
    pub segments: Vec<Segment>,
    /// Each ball with each zone that it is in, and the bonds that have snapped. Both ascending.
    pub occupied: Vec<(u32, u32)>,
    pub snapped: Vec<u32>,
    pub drives: Drives,
    /// Whether it shows the effect of a command that `counts` does not have yet.
    pub ahead: bool,
}

impl Shown<'_> {
    /// How many of the world's commands have been carried out. Only those of this very time are in doubt,
    /// and the count of commands' events settles that.
    fn commands_done(&self, world: &World) -> usize {
        use EventKind::{Command, Miscue, Refused, Strike};
        let given: u64 =
            [Strike, Miscue, Command, Refused].map(|kind| self.counts.of(kind)).iter().sum();
        let before = world.commands.partition_point(|(time, _)| *time < self.time);
        let by_now = world.commands.partition_point(|(time, _)| *time <= self.time);
        (given + u64::from(self.ahead)).clamp(before as u64, by_now as u64) as usize
    }

    /// An engine whose balls are as shown, each on a new segment under `laws`.
    pub fn take_over(
        self,
        world: &World,
        laws: Option<Arc<dyn Laws>>,
    ) -> Result<Simulation, Error> {
        let mut ticker = Ticker::from_time(world, self.time, self.counts.of(EventKind::Tick));
        ticker.resize(self.balls.len());
        ticker.snapped.extend(&self.snapped);
        let released = self.segments.iter().map(|&segment| Segment { held: false, ..segment });
        let saved = Saved {
            time: self.time,
            counts: self.counts,
            balls: self.balls.to_vec().into(),
            segments: Segments::in_full(released.collect()),
            islands: Vec::new(),
            windows: Vec::new(),
            next_command: self.commands_done(world),
            resolved_at: self.time,
            stalled: 0,
            events: Vec::new(),
            delivered: 0,
            started: Vec::new(),
            command: None,
            refusal: None,
            ticker,
            occupied: self.occupied,
            works: Works::new(
                world,
                self.balls.len(),
                self.time,
                self.counts.of(EventKind::Thermostat),
            ),
            drives: self.drives,
            supplies: Vec::new(),
        };
        let mut sim = saved.restore(world, laws)?;
        sim.open(self.time);
        let state = &mut sim.state;
        for (ball, segment) in self.segments.iter().enumerate().filter(|(_, s)| s.state.in_play()) {
            let motion = state.bodies.motion(ball);
            if state.ticker.ticks() {
                // The latest tick's part of the field is what the zones and the uniform field leave.
                let steady = plan::field_with(state, ball, &motion, None);
                let pull = if self.balls[ball].pinned { ZERO } else { segment.field - steady };
                state.ticker.pulls[ball] = pull;
            }
            state.restart(&mut sim.latest, ball, motion);
        }
        sim.conclude()?;
        // Taking over is no event of the run.
        sim.open(self.time);
        (sim.latest.repeats, sim.revised_from) = (0, Some(self.revision));
        Ok(sim)
    }
}
