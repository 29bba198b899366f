//! The solvers for contacts. They keep buffers between calls and know nothing of a world: each works on a
//! [`system::System`] of bodies and contacts that the engine has gathered.

mod active_set;
pub mod body;
mod cloth;
mod conjugate;
pub mod contact;
mod front;
pub mod held;
pub mod hertz;
pub mod impact;
pub mod incidence;
pub mod lone;
pub mod nudge;
mod pile;
mod projection;
pub mod system;
pub mod tuning;
pub mod volley;
