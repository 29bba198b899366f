//! Keeping a run: checkpoints, `.carom` recordings, and a timeline to move about in.
//!
//! ```
//! use carom::record::{Recorder, Recording};
//! use carom::{Simulation, Stop, World};
//!
//! let world = World::from_toml(
//!     "table.size = [2.54, 1.27]
//!      ball = [{ id = 'cue', position = [0.5, 0.6], velocity = [2, 1] }]",
//! )?;
//! let mut sim = Simulation::new(&world);
//! let mut recorder = Recorder::new(&sim, Vec::new())?;
//! while let Some(event) = sim.step()? {
//!     recorder.observe(&sim, &event)?;
//! }
//! let mut recording = Recording::from_bytes(recorder.finish(&sim, Stop::Rest)?)?;
//!
//! recording.seek(0.5)?;
//! let mut resumed = recording.resume()?;
//! resumed.run()?;
//! assert_eq!(resumed.state().digest(), sim.state().digest());
//! # Ok::<(), carom::Error>(())
//! ```

mod archive;
mod checkpoint;
mod chunk;
mod compare;
mod contents;
mod difference;
mod frame;
mod recorder;
mod recording;
mod stored;
mod timeline;

pub use chunk::FORMAT_VERSION;
#[cfg(feature = "window")]
pub(crate) use chunk::Point;
#[cfg(any(feature = "cli", feature = "window"))]
pub(crate) use chunk::is_recording;
pub use compare::Verdict;
pub use difference::{Difference, Place};
pub use recorder::{Detail, Recorder};
pub use recording::Recording;
pub use timeline::Timeline;
