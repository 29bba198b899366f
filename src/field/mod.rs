//! Accelerations: of pair forces, by direct sum or Barnes-Hut tree, and of zones, formulas, bonds and
//! soft contacts.
//!
//! Vector lanes and threads only ever share out sums whose order is already fixed, so neither
//! changes a bit of the result. docs/fields.md has the equations.

pub mod bonds;
mod bounds;
mod direct;
mod encounters;
mod forces;
pub mod formulas;
mod lanes;
mod law;
mod patch;
mod single;
pub mod soft;
mod sum;
#[cfg(test)]
mod tests;
pub mod tide;
mod tree;
mod walk;
pub mod zones;

pub use encounters::Care;
pub use forces::{DIRECT_LIMIT, Forces, Source};
