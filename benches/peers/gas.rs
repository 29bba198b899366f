//! Gases: collisions a second, beside the figures of Smallenburg's event-driven code.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use carom::{EventKind, Limits, Simulation, World};

use crate::worlds::{dense, gas};

/// That code cannot be installed. These are its millions of collisions a second, reduced
/// to two dimensions, on an AMD EPYC core on which pooltool's break takes 83 ms.
const STATED_RATES: [(usize, Option<f64>); 4] =
    [(1_000, Some(1.8)), (10_000, Some(1.6)), (100_000, Some(0.5)), (1_000_000, None)];

/// Millions of collisions a second: the best of five stretches, once each disc has had a few.
fn rate(world: &World) -> f64 {
    let mut sim = Simulation::new(world);
    let stretch = |events: u64| {
        let hits = |sim: &Simulation| {
            sim.counts().of(EventKind::BallBall) + sim.counts().of(EventKind::Cushion)
        };
        let (start, before) = (Instant::now(), hits(&sim));
        sim.run_with(Limits::default().max_events(sim.events() + events), |_, _| {
            ControlFlow::Continue(())
        })
        .unwrap();
        (hits(&sim) - before) as f64 / start.elapsed().as_secs_f64() / 1e6
    };
    let events = [2 * world.balls().len() as u64].into_iter().chain([200_000; 5]);
    events.map(stretch).skip(1).fold(0.0, f64::max)
}

fn per_second(millions: f64) -> String {
    format!("{millions:.2} M collisions/s")
}

/// What edges and a large disc cost a dilute gas.
fn clutter() {
    const BOX: &str = "table.size = [100, 100]\n";
    let ring = |edges: u32| {
        let mut points = String::new();
        for angle in (0..edges).map(|k| TAU * f64::from(k) / f64::from(edges)) {
            write!(
                points,
                "[{}, {}],",
                50.0 + 45.0 * libm::cos(angle),
                50.0 + 45.0 * libm::sin(angle)
            )
            .unwrap();
        }
        format!("{BOX}obstacle = [{{ points = [{points}] }}]")
    };
    let sun =
        format!("{BOX}ball = [{{ id = 'sun', position = [50, 50], radius = 20, mass = 1e4 }}]");
    for (name, rest) in [
        ("alone", BOX.into()),
        ("with a ring of 10 edges", ring(10)),
        ("with a ring of 10,000 edges", ring(10_000)),
        ("with a disc 40 times their radius", sun),
    ] {
        crate::row(
            format!("1,000 sparse discs, {name}"),
            per_second(rate(&gas(1000, &rest))),
            None,
        );
    }
}

pub fn run() {
    for (count, stated) in STATED_RATES {
        let ours = rate(&dense(count));
        let theirs = stated.map(|rate| (format!("Smallenburg, as stated: {rate}"), ours / rate));
        crate::row(format!("{count} discs"), per_second(ours), theirs);
    }
    clutter();
}
