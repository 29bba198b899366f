//! Rows of packed numbers. `python/carom` has the NumPy type of each.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::model::{Event, EventKind, MotionState, Partner, State};

/// Bytes that reach Python as a `bytearray`, so that an array over them can be written to.
#[derive(Default)]
pub struct Packed(Vec<u8>);

impl Packed {
    pub fn with_capacity(bytes: usize) -> Result<Self, crate::Error> {
        let mut packed = Self::default();
        let refusal = |_| format!("there is no room for {bytes} bytes of results; ask for fewer");
        packed.0.try_reserve_exact(bytes).map_err(refusal).map_err(crate::Error::Refused)?;
        Ok(packed)
    }

    #[inline]
    pub fn floats<'a>(&mut self, values: impl IntoIterator<Item = &'a f64>) {
        values.into_iter().for_each(|value| self.0.extend_from_slice(&value.to_ne_bytes()));
    }

    /// `None` is −1.
    #[inline]
    pub fn indices<const N: usize>(&mut self, values: [Option<u32>; N]) {
        for value in values {
            self.0.extend_from_slice(&value.unwrap_or(u32::MAX).to_ne_bytes());
        }
    }
}

impl<'py> IntoPyObject<'py> for Packed {
    type Target = PyByteArray;
    type Output = Bound<'py, PyByteArray>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        PyByteArray::new_with(py, self.0.len(), |bytes| {
            bytes.copy_from_slice(&self.0);
            Ok(())
        })
    }
}

/// The names of the kinds of partner, by their codes. The first stands for none.
pub const PARTNERS: [&str; 8] = ["", "ball", "rail", "slate", "pocket", "edge", "zone", "bond"];

pub fn add_event(rows: &mut Packed, event: &Event) {
    let (partner, other) = match event.partner {
        None => (0, None),
        Some(Partner::Ball(index)) => (1, Some(index)),
        Some(Partner::Rail(index)) => (2, Some(index)),
        Some(Partner::Slate) => (3, None),
        Some(Partner::Pocket(index)) => (4, Some(index)),
        Some(Partner::Edge(index)) => (5, Some(index)),
        Some(Partner::Zone(index)) => (6, Some(index)),
        Some(Partner::Bond(index)) => (7, Some(index)),
    };
    rows.floats(&[event.time, event.impulse]);
    rows.indices([Some(event.kind as u32), event.ball, Some(partner), other]);
}

/// The bytes of one ball's row.
pub const BALL_BYTES: usize = 17 * 8;

/// A row for each of `slots`, which says whether the ball with that index exists in `state`.
pub fn add_balls(rows: &mut Packed, state: &State, slots: impl Iterator<Item = bool>) {
    let mut balls = state.balls.iter();
    for exists in slots {
        let Some(ball) = exists.then(|| balls.next()).flatten() else {
            rows.floats(&[f64::NAN; 16]);
            rows.indices([Some(MotionState::Removed as u32), None]);
            continue;
        };
        rows.floats(
            [&ball.position, &ball.velocity, &ball.acceleration, &ball.spin].into_iter().flatten(),
        );
        rows.floats(&[ball.radius, ball.mass, ball.temperature, ball.charge]);
        rows.indices([Some(ball.state as u32), None]);
    }
}

/// The time, the digest, the count of each kind of event, the balls' ids, and their rows.
pub type StateParts = (f64, String, Vec<u64>, Vec<String>, Packed);

pub fn state_parts(state: &State, balls: &[crate::Ball], segments: &crate::Segments) -> StateParts {
    let mut rows = Packed::default();
    add_balls(&mut rows, state, existing(segments));
    let counts = EventKind::ALL.iter().map(|&kind| state.counts.of(kind)).collect();
    (
        state.time,
        state.digest(),
        counts,
        balls.iter().map(|ball| ball.id.to_string()).collect(),
        rows,
    )
}

pub fn existing(segments: &crate::Segments) -> impl Iterator<Item = bool> {
    segments.iter().map(|segment| segment.state != MotionState::Removed)
}
