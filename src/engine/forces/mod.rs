//! What acts between events: the ticker and its choice of step, the field pass, the drift of the energy, heat,
//! and which zones each ball is in.

mod bottleneck;
mod control;
pub mod drift;
pub mod heat;
mod limits;
pub mod occupancy;
pub mod pass;
mod runge_kutta;
pub mod ticker;

pub use control::{Control, FEW, angle, stops_for_impacts};
