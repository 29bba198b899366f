//! The force on each wall that can move, and the work that it does.

use serde::{Deserialize, Serialize};

use crate::math::{Vec3, ZERO};
use crate::model::{Drives, Obstacles, Running, Supplier, Supply};

/// An obstacle that has a [`motion`](crate::Obstacle::motion), at the time of a sample. Units are SI.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WallLoad {
    /// Its [name](crate::Obstacle::name).
    pub id: String,
    /// How far it has gone since time zero.
    pub offset: Vec3,
    /// The mean force of the balls on it since the sample before: that of their impacts, and of those that rest on
    /// it. `None` at the start.
    pub force: Option<Vec3>,
    /// The work that it has done on them since measuring began.
    pub work: f64,
}

/// Adds up what each wall gives the balls.
#[derive(Clone, Debug)]
pub struct Walls {
    pub drives: Drives,
    running: Running,
    /// For each wall, its impulse since the last sample and its work since the first, up to the start of each supply
    /// that is under way.
    given: Vec<(Vec3, f64)>,
}

impl Walls {
    /// Begins at `time`.
    pub fn new(drives: &Drives, running: &Running, time: f64) -> Self {
        let mut walls = Self {
            drives: drives.clone(),
            running: running.clone(),
            given: vec![(ZERO, 0.0); drives.0.len()],
        };
        running.all(time).for_each(|(supply, span)| {
            walls.book(&supply, -supply.force * span, -supply.over(span))
        });
        walls
    }

    fn book(&mut self, supply: &Supply, impulse: Vec3, joules: f64) {
        if let Supplier::Wall(drive) = supply.by
            && let Some(own) = self.given.get_mut(drive as usize)
        {
            *own = (own.0 + impulse, own.1 + joules);
        }
    }

    /// Ends the supplies that go with a ball's segment.
    pub fn restart(&mut self, ball: u32, time: f64) {
        for (supply, span) in self.running.end(ball, time) {
            self.book(&supply, supply.force * span, supply.over(span));
        }
    }

    /// Takes those of an event, once its balls have restarted.
    pub fn supply(&mut self, supplies: &[Supply], time: f64) {
        for supply in supplies {
            self.book(supply, supply.impulse, supply.joules);
            self.running.begin(*supply, time);
        }
    }

    /// Ends an interval that has lasted `span` by `time`.
    pub fn measure(&mut self, obstacles: &Obstacles, time: f64, span: f64) -> Vec<WallLoad> {
        let mut now = self.clone();
        self.running
            .all(time)
            .for_each(|(supply, span)| now.book(&supply, supply.force * span, supply.over(span)));
        let each =
            self.drives.states(obstacles, time).into_iter().zip(now.given).zip(&mut self.given);
        each.map(|((state, (impulse, work)), own)| {
            own.0 -= impulse;
            WallLoad {
                id: state.id,
                offset: state.offset,
                force: (span > 0.0).then(|| (ZERO - impulse) / span),
                work,
            }
        })
        .collect()
    }
}
