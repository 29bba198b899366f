//! An independent check of a run.
//!
//! The auditor reads only the world, the events, their segments and their commands. It shares neither
//! the grid nor the root finder with the engine, and measures rails, obstacles and zones from their plain data.

mod auditor;
mod boxes;
mod census;
mod drift;
mod energy;
mod fracture;
mod heat;
mod live;
mod obstacles;
mod pairs;
mod parts;
mod path;
mod reach;
#[cfg(any(feature = "cli", feature = "python"))]
mod recorded;
mod report;
mod resolution;
mod space;
mod supplies;
mod table;
#[cfg(test)]
mod tests;
mod ticks;
mod track;
mod worst;
mod zones;

pub use auditor::Auditor;
pub(crate) use census::{Census, Couple};
#[cfg(any(feature = "cli", feature = "python"))]
pub(crate) use recorded::of_recording;
pub use report::{Check, Finding, Heat, Ledger, Loss, Report, Work};
