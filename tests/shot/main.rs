//! Real-table physics, aiming, batches and sweeps.

mod aiming;
mod batches;
mod breaks;
mod candidates;
mod clearance;
mod fitting;
mod order;
mod positions;
mod real_tables;
#[cfg(feature = "cli")]
mod sweep;

use carom::World;

/// The radius of a pool ball.
const R: f64 = 0.028575;

/// Balls at rest on a nine-foot table.
fn table(preset: &str, balls: &[(&str, [f64; 2])]) -> World {
    let balls: String =
        balls.iter().map(|(id, at)| format!("{{ id = {id:?}, position = {at:?} }},")).collect();
    let text =
        format!("table.preset = 'american-9ft'\nphysics.preset = '{preset}'\nball = [{balls}]");
    World::from_toml(&text).unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, carom::Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
