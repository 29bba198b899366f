//! Plain data: balls, segments, tables, events, commands and the world that holds them.

mod ball;
mod bond;
pub mod check;
mod command;
mod dimension;
mod drive;
mod edges;
mod error;
mod event;
mod field;
mod formula;
pub mod key;
mod material;
mod obstacle;
mod physics;
mod regulation;
mod roster;
mod sandbox;
mod segment;
mod segments;
mod settings;
mod solid;
mod space;
mod starts;
mod state;
mod table;
mod world;
mod zone;

pub(crate) use ball::with_properties;
pub use ball::{Ball, Properties};
pub use bond::Bond;
pub use command::{Command, Strike};
pub use dimension::Dimension;
pub use drive::{Drive, Drives, Running, Supplier, Supply, Thermostat, WallMotion, WallState};
pub use edges::{Edge, Obstacles, Pieces};
pub use error::{Diagnostic, Error, ErrorKind};
pub use event::{Counts, Event, EventKind, Partner, Solver, Tier};
pub use field::{Field, PairForce};
pub(crate) use formula::substitute;
pub use formula::{Acts, Formula, FormulaField, Variables};
pub(crate) use key::declare;
pub use material::{Material, Melting};
pub(crate) use obstacle::sweep as arc_sweep;
pub use obstacle::{Form, Obstacle, Side};
pub(crate) use physics::named;
pub use physics::{
    BallModel, CueModel, CushionModel, ImpactModel, MotionModel, Parameter, Physics,
    RestitutionModel,
};
pub use regulation::{Spots, TablePreset};
pub use roster::Roster;
pub use sandbox::{Fracture, Sandbox, Thermal};
pub use segment::{Ending, Motion, MotionState, Segment};
pub use segments::{Line, Segments};
pub use settings::Settings;
pub use solid::{Bow, Round, Solid};
pub use space::{Period, Profile, Space, images};
pub use starts::Starts;
pub use state::{BallState, State, StateView};
pub use table::{Arc as RailArc, Edges, Face, Pocket, PocketShape, Pockets, Rail, Table};
pub use world::{Remarks, World};
pub use zone::{Effect, Region, Shape, Zone};
