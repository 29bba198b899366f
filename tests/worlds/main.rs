//! Worlds beyond the table and the sandbox's parts, each against an answer found without the engine.
//!
//! The ignored tests are the long runs behind the figures in docs/accuracy.md. `.ci/run` includes them, and so does
//! `cargo test --test worlds -- --include-ignored --nocapture`.

mod billiards;
mod bonds;
mod defaults;
mod driven;
mod formulas;
mod fracture;
mod gases;
mod grains;
mod heat;
mod locality;
mod obstacles;
mod orbits;
mod scale;
mod soft;
mod spheres;
mod steps;
mod stress;
mod support;
mod zones;
