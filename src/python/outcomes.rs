//! What came of shots, as Python gets it: columns for a batch, and plain values for one shot.

use pyo3::prelude::*;

use super::tables::Column;
use crate::model::Error;
use crate::record::Recording;
use crate::shot::{Goal, Outcome};

/// What came of a batch. It reaches Python as a dict.
#[derive(Default, IntoPyObject)]
pub struct Outcomes {
    // These have a row for each shot.
    time: Column<f64>,
    first_contact: Column<i32>,
    cushions_after_contact: Column<i32>,
    miscue: Column<bool>,
    success: Column<bool>,
    // These have a row for each of the position's balls in each shot.
    position: Column<f64>,
    motion: Column<u8>,
    pocket: Column<i32>,
    cushions: Column<i32>,
    hit: Column<bool>,
}

impl Outcomes {
    /// Positions take most of the room, so a batch that is too large is refused here.
    pub fn with_room(shots: usize, balls: usize) -> Result<Self, Error> {
        Ok(Self { position: Column::with_room(shots, 3 * balls)?, ..Self::default() })
    }

    /// Adds a shot, with its first so many balls.
    pub fn add(&mut self, outcome: &Outcome, balls: usize, goal: Option<&Goal>) {
        self.time.0.push(outcome.time);
        self.first_contact.index(outcome.first_contact.map(|ball| ball as u32));
        self.cushions_after_contact.index(Some(outcome.cushions_after_contact));
        self.miscue.0.push(outcome.miscue);
        self.success.0.extend(goal.map(|goal| goal.met(outcome)));
        for fate in &outcome.balls[..balls] {
            self.position.0.extend(&fate.position);
            self.motion.0.push(fate.state as u8);
            self.pocket.index(fate.pocket);
            self.cushions.index(Some(fate.cushions));
            self.hit.0.push(fate.hit);
        }
    }
}

/// An incident's time, its ball, the kind and the index of what that met, and where.
type Incident = (f64, usize, &'static str, Option<u32>, [f64; 2]);

/// One shot. It reaches Python as a dict.
#[derive(IntoPyObject)]
pub struct Single {
    struck: usize,
    columns: Outcomes,
    jumped: bool,
    incidents: Vec<Incident>,
}

impl Single {
    pub fn new(struck: usize, outcome: &Outcome) -> Self {
        let mut columns = Outcomes::default();
        columns.add(outcome, outcome.balls.len(), None);
        let incidents = outcome.incidents.iter().map(|incident| {
            let (kind, index) = incident.partner.parts();
            (incident.time, incident.ball, kind, index, incident.at)
        });
        Self { struck, columns, jumped: outcome.jumped, incidents: incidents.collect() }
    }
}

/// The ids of a recording's balls, and what came of each of its strikes.
#[pyfunction]
pub fn outcomes(py: Python, recording: &[u8]) -> Result<(Vec<String>, Vec<Single>), Error> {
    py.detach(|| {
        let mut recording = Recording::from_bytes(recording)?;
        let shots = Outcome::of_recording(&mut recording)?;
        let ids = recording.balls().iter().map(|ball| ball.id().into()).collect();
        Ok((ids, shots.iter().map(|(struck, outcome)| Single::new(*struck, outcome)).collect()))
    })
}
