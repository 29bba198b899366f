//! Searching for shots: aiming, batches of strikes, goals, and a shot's chance of success.
//!
//! ```
//! use carom::shot::{Noise, Shooter};
//! use carom::{Strike, World};
//!
//! let world = World::from_toml(
//!     "table.preset = 'american-9ft'
//!      ball = [{ id = 'cue', position = [0.6, 0.6] }, { id = '9', position = [1.9, 0.9] }]",
//! )?;
//! let shooter = Shooter::new(&world, "cue")?;
//! let goal = shooter.goal("pot 9 in 3, no scratch")?;
//!
//! let strike = shooter.find_pot(Strike::new(0.0, 0.0), "9", 3)?;
//! assert!(goal.met(&shooter.play(strike)?));
//!
//! let noise = Noise::new(200, 1).with_aim(0.1_f64.to_radians());
//! let chances = shooter.chances(&[strike], &goal, &noise)?;
//! assert!(0.2 < chances[0] && chances[0] < 1.0);
//! # Ok::<(), carom::Error>(())
//! ```

mod aim;
mod batch;
mod candidate;
mod clearance;
mod goal;
mod layout;
mod noise;
#[cfg(feature = "threads")]
mod ordered;
mod outcome;
mod phrase;
mod pot;
mod refine;
mod scorer;
mod shooter;

#[cfg(feature = "python")]
pub(crate) use batch::is_time_to_ask;
pub(crate) use batch::{Halt, in_order, numbered, threads_for};
pub use candidate::{Candidate, Route};
pub use goal::Goal;
pub use layout::Position;
pub(crate) use layout::{Layout, check_plain, distance_from_path};
pub use noise::Noise;
pub use outcome::{Fate, Incident, Outcome};
pub use shooter::Shooter;
