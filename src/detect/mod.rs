//! When two segments, or a segment and a boundary, first touch; and which pairs are worth asking about.
//!
//! Every prediction is a function of the segments alone. An argument named `before` only spares the
//! work on contacts that are surely later; it never changes a time.

pub mod exit;
pub mod general;
pub mod grid;
pub mod line;
pub mod lists;
pub mod neighbours;
pub mod pair;
pub mod path;
pub mod sieve;
pub mod wall;
mod watch;
pub mod zone;

pub use watch::Watch;
