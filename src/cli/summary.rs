//! The end of a run, for a person to read.

use std::io::{self, Write};

use indicatif::HumanCount;

use super::json::Tally;
use crate::engine::{Simulation, Stop};
use crate::math::Vec3;
use crate::model::{BallState, Counts, EventKind, StateView, WallState};
use crate::scenario::words::printable;

/// More balls than this are left to `--json`.
const MOST_ROWS: usize = 30;

/// Events that a user should know of, and what each means.
const REMARKS: [(EventKind, &str); 3] = [
    (EventKind::Jam, "a solver ran out of budget, and its balls lost their relative motion"),
    (EventKind::Nudge, "balls were moved apart, by less than the contact tolerance"),
    (EventKind::Refused, "a scheduled command could not take effect; --events says why"),
];

pub fn ending(stop: Stop) -> &'static str {
    match stop {
        Stop::Rest => "At rest",
        Stop::Time => "Reached the end time",
        Stop::Events => "Reached the event limit",
        Stop::Interrupted => "Interrupted",
    }
}

pub fn write_title(out: &mut dyn Write, name: &str, description: &str) -> io::Result<()> {
    let description: Vec<_> = description.lines().map(printable).collect();
    let colon = if description.is_empty() { "" } else { ": " };
    writeln!(out, "{name}{colon}{}\n", description.join(" "))
}

/// As in "52 events: 31 ball_ball, 21 cushion".
pub fn events(counts: Counts) -> String {
    let tally = Tally(counts);
    let kinds =
        tally.entries().map(|(kind, count)| format!("{} {}", HumanCount(count), kind.name()));
    let plural = if counts.total() == 1 { "" } else { "s" };
    format!(
        "{} event{plural}: {}",
        HumanCount(counts.total()),
        kinds.collect::<Vec<_>>().join(", ")
    )
}

/// What a user should know of a run that its events do not show.
pub fn remarks(sim: &Simulation) -> Vec<String> {
    let drift = sim
        .drift()
        .map(|drift| format!("Energy drift: {drift:+.1e} of the kinetic and mutual energy."));
    let limited = (sim.limited_impacts() > 0).then(|| {
        let count = HumanCount(sim.limited_impacts());
        format!("Note: the rate limiter made {count} impacts inelastic, where a pair's bounces were collapsing.")
    });
    drift.into_iter().chain(limited).collect()
}

pub fn write_state(
    out: &mut dyn Write,
    state: &StateView,
    ending: &str,
    remarks: &[String],
) -> io::Result<()> {
    writeln!(
        out,
        "{ending} after {} s and {}.",
        number(state.time, state.time),
        events(state.counts)
    )?;
    for (kind, meaning) in REMARKS.into_iter().filter(|(kind, _)| state.counts.of(*kind) > 0) {
        writeln!(out, "Note: {} × {}: {meaning}.", HumanCount(state.counts.of(kind)), kind.name())?;
    }
    remarks.iter().try_for_each(|remark| writeln!(out, "{remark}"))?;
    let mut balls = state.balls();
    let shown: Vec<_> = balls.by_ref().take(MOST_ROWS).collect();
    if !shown.is_empty() {
        write_balls(out, &shown, state.space.is_volume())?;
    }
    if let more @ 1.. = balls.count() {
        let more = HumanCount(more as u64);
        writeln!(out, "and {more} more; --json prints them all.")?;
    }
    for WallState { id, offset, velocity, .. } in state.walls().into_iter().take(MOST_ROWS) {
        let along = |vector: Vec3| {
            vector
                .iter()
                .take(state.space.axes())
                .map(|&part| number(part, vector.amax()))
                .collect::<Vec<_>>()
                .join(", ")
        };
        writeln!(
            out,
            "Wall {} has moved by ({}) m, and has the velocity ({}) m/s.",
            printable(&id),
            along(offset),
            along(velocity)
        )?;
    }
    Ok(())
}

fn write_balls(out: &mut dyn Write, balls: &[BallState], is_volume: bool) -> io::Result<()> {
    let values = |ball: &BallState| {
        [ball.position.x, ball.position.y, ball.position.z, ball.velocity.norm(), ball.spin.norm()]
    };
    let largest =
        [0, 1, 2, 3, 4].map(|k| balls.iter().map(|ball| values(ball)[k].abs()).fold(0.0, f64::max));
    let ids: Vec<_> = balls.iter().map(|ball| printable(&ball.id)).collect();
    let width = ids.iter().map(|id| id.chars().count()).fold(4, usize::max).min(40);
    let mut row = |id: &str, state: &str, [x, y, z, speed, spin]: [String; 5]| {
        let z = if is_volume { format!("  {z:>10}") } else { String::new() };
        writeln!(out, "{id:width$}  {state:10}  {x:>10}  {y:>10}{z}  {speed:>11}  {spin:>12}")
    };
    row(
        &format!("\n{:width$}", "ball"),
        "state",
        ["x (m)", "y (m)", "z (m)", "speed (m/s)", "spin (rad/s)"].map(String::from),
    )?;
    for (id, ball) in ids.iter().zip(balls) {
        row(id, ball.state.name(), [0, 1, 2, 3, 4].map(|k| number(values(ball)[k], largest[k])))?;
    }
    Ok(())
}

/// `value` to four places, or with an exponent if values as large as `scale` would read badly so.
fn number(value: f64, scale: f64) -> String {
    if scale == 0.0 || (1e-3..1e5).contains(&scale) {
        format!("{value:.4}").replace("-0.0000", "0.0000")
    } else {
        format!("{value:.3e}")
    }
}
