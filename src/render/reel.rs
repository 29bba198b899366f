//! A run to be drawn: one that is simulated, or one that was recorded.

use std::ops::{ControlFlow, DerefMut};

use crate::engine::{Limits, Simulation};
use crate::model::{Ball, Error, Event, Segment, StateView, World};
use crate::record::Recording;

pub enum Reel<'a> {
    Live {
        start: Box<Simulation>,
        sim: Box<Simulation>,
    },
    /// A recording of its own, or one that is lent.
    Recorded(Box<dyn DerefMut<Target = Recording> + Send + 'a>),
}

impl Reel<'_> {
    pub fn live(start: Simulation) -> Self {
        Self::Live { sim: start.clone().into(), start: start.into() }
    }

    pub fn world(&self) -> &World {
        match self {
            Self::Live { sim, .. } => sim.world(),
            Self::Recorded(recording) => recording.stored_world(),
        }
    }

    pub fn view(&self) -> StateView<'_> {
        match self {
            Self::Live { sim, .. } => sim.view(),
            Self::Recorded(recording) => recording.view(),
        }
    }

    /// The recording, if its checkpoints are all that can be shown of it.
    pub fn stills(&self) -> Option<&Recording> {
        match self {
            Self::Recorded(recording) if recording.shows_only_checkpoints() => Some(recording),
            _ => None,
        }
    }

    pub fn rewind(&mut self) -> Result<(), Error> {
        match self {
            Self::Live { start, sim } => sim.clone_from(start),
            Self::Recorded(recording) => recording.rewind()?,
        }
        Ok(())
    }

    /// Plays to a time, or to the end, and shows `seen` each event, and `started` each new segment.
    pub fn play(
        &mut self,
        until: Option<f64>,
        mut seen: impl FnMut(&Event),
        mut started: impl FnMut(usize, &Ball, &Segment),
    ) -> Result<(), Error> {
        match self {
            Self::Live { sim, .. } => {
                let until = until.or(sim.world().until().filter(|&end| end >= sim.time()));
                let limits = until.map_or_else(Limits::default, |end| Limits::default().until(end));
                sim.run_with(limits, |sim, event| {
                    seen(event);
                    for index in sim.started().iter().map(|&index| index as usize) {
                        started(index, &sim.balls()[index], &sim.segments().of(index));
                    }
                    ControlFlow::Continue(())
                })?;
                Ok(())
            }
            Self::Recorded(recording) if recording.shows_only_checkpoints() => {
                recording.approach_to(u64::MAX, until.unwrap_or(f64::MAX))
            }
            Self::Recorded(recording) => {
                let until = until.unwrap_or(*recording.time_range().end());
                while let Some(event) = recording.step_by(until)? {
                    seen(&event);
                    for index in recording.started().map(|index| index as usize) {
                        started(index, &recording.balls()[index], &recording.segments().of(index));
                    }
                }
                recording.seek(until)
            }
        }
    }
}
