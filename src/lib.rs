//! An event-driven, deterministic billiards and particle engine.
//!
//! A [`World`] is where a run starts: [load](World::load) one, or [build](World::builder) it. A
//! [`Simulation`] moves it from one [`Event`] to the next, and between events each ball follows a
//! [`Segment`]. Only a [`Command`] changes a run from outside.
//!
//! ```
//! use carom::{NewBall, Profile, Simulation, Strike, World};
//!
//! let world = World::builder(Profile::Pool)
//!     .ball(NewBall::at("cue", [0.5, 0.6]))
//!     .ball(NewBall::at("1", [1.0, 0.6]))
//!     .strike("cue", Strike::new(1.0, 0.0))
//!     .build()?;
//! let mut sim = Simulation::new(&world);
//! sim.run_until(1.0)?;
//! assert!(sim.state().ball("1").is_some_and(|ball| ball.position.x > 1.0));
//! # Ok::<(), carom::Error>(())
//! ```
//!
//! All quantities are SI, and angles are radians. x and y lie in the cloth, and z is up. A [`Vec3`] is
//! nalgebra's.
//!
//! | Feature | Adds |
//! |---|---|
//! | `threads` | Threads for pair forces and batches of shots |
//! | `render` | The module `render`: PNG, SVG, GIF and a player page |
//! | `cli` (default) | Both of those, and the `carom` program |
//! | `inspector` (default) | The program's window |
//! | `window`, `javascript` | For wasm32, the modules of the site and of the npm package |

/// The examples in the manual are tests.
#[cfg(all(doctest, feature = "render"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/audit.md")]
    struct Audit;
    #[doc = include_str!("../docs/data.md")]
    struct Data;
    #[doc = include_str!("../docs/games.md")]
    struct Games;
    #[doc = include_str!("../docs/pictures.md")]
    struct Pictures;
    #[doc = include_str!("../docs/recordings.md")]
    struct Recordings;
    #[doc = include_str!("../docs/shots.md")]
    struct Shots;
    #[doc = include_str!("../docs/tutorial.md")]
    struct Tutorial;
}

pub mod audit;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod detect;
#[cfg(any(
    feature = "cli",
    feature = "python",
    all(feature = "window", not(target_arch = "wasm32"))
))]
mod draft;
mod engine;
mod field;
pub mod fit;
#[cfg(feature = "cli")]
mod fuzz;
pub mod game;
#[cfg(feature = "window")]
mod inspector;
#[cfg(all(feature = "javascript", target_arch = "wasm32"))]
mod javascript;
mod laws;
mod math;
pub mod measure;
mod model;
#[cfg(feature = "python")]
mod python;
pub mod record;
#[cfg(feature = "render")]
pub mod render;
mod scenario;
pub mod shot;
mod solver;
mod threads;

pub use engine::{Limits, PHYSICS_REVISION, Simulation, Stop};
pub use laws::{Impact, Laws, Plan, StandardLaws};
pub use math::Vec3;
pub use model::{
    Acts, Bond, Effect, Field, Formula, FormulaField, Fracture, Material, Melting, PairForce,
    Shape, Thermal, Zone,
};
pub use model::{
    Ball, BallModel, BallState, Command, Counts, CueModel, CushionModel, Diagnostic, Error,
    ErrorKind, Event, EventKind, ImpactModel, Motion, MotionModel, MotionState, Obstacle,
    Parameter, Partner, Physics, PocketShape, Pockets, Profile, Segment, Segments, Settings,
    Solver, State, Strike, Table, TablePreset, Tier, World,
};
pub use model::{Edges, Form, RestitutionModel, Side, Thermostat, WallMotion, WallState};
pub use scenario::{Gas, MaterialPreset, NewBall, PhysicsPreset, Rack, Scenario, WorldBuilder};
