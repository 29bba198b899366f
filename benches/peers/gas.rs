//! Gases: collisions a second, beside the figures of Smallenburg's event-driven code.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use carom::{EventKind, Limits, Simulation, World};

use crate::worlds::{dense, gas, spheres};

/// That code cannot be installed. These are its millions of collisions a second, reduced
/// to two dimensions, on an AMD EPYC core on which pooltool's break takes 83 ms.
const STATED_RATES: [(usize, Option<f64>); 4] =
    [(1_000, Some(1.8)), (10_000, Some(1.6)), (100_000, Some(0.5)), (1_000_000, None)];

/// The same for spheres at a packing of 0.45, by the cells along their crystal's side. On that core, release 0.1 of
/// Carom ran 1,024 discs at 2.0.
const STATED_SPHERE_RATES: [(usize, f64); 2] = [(10, 0.92), (30, 0.35)];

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
    let events = [5 * world.balls().len() as u64].into_iter().chain([200_000; 5]);
    events.map(stretch).skip(1).fold(0.0, f64::max)
}

fn per_second(millions: f64) -> String {
    format!("{millions:.2} M collisions/s")
}

/// What roughness, edges, a moving wall and a large disc cost a dilute gas.
pub fn clutter() {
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
    let pinned = format!("{BOX}ball = [{{ position = [50, 50], radius = 0.5, pinned = true }}]");
    let piston = format!("{BOX}obstacle = [{{ side = 'x_max', motion.velocity = [-1e-3, 0] }}]");
    // So little friction that the gas keeps its speed while it is timed.
    let rough = format!("{BOX}physics = {{ mu_ball = 0.01, mu_cushion = 0.01 }}");
    let plain = gas(1000, BOX);
    for (name, rest) in [
        ("rough", rough),
        ("with a pinned disc", pinned),
        ("with a moving wall", piston),
        ("with a ring of 10 edges", ring(10)),
        ("with a ring of 10,000 edges", ring(10_000)),
        ("with a disc 40 times their radius", sun),
    ] {
        let [alone, ours] = [rate(&plain), rate(&gas(1000, &rest))];
        let beside = (format!("Plain: {}", per_second(alone)), ours / alone);
        crate::row(format!("1,000 sparse discs, {name}"), per_second(ours), Some(beside));
    }
}

pub fn run() {
    for (count, stated) in STATED_RATES {
        let ours = rate(&dense(count));
        let theirs = stated.map(|rate| (format!("Smallenburg, as stated: {rate}"), ours / rate));
        crate::row(format!("{count} discs"), per_second(ours), theirs);
    }
    for (cells, stated) in STATED_SPHERE_RATES {
        let (ours, count) = (rate(&spheres(cells)), 4 * cells.pow(3));
        let theirs = (format!("Smallenburg, as stated: {stated}"), ours / stated);
        crate::row(format!("{count} spheres"), per_second(ours), Some(theirs));
    }
}
