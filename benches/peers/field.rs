//! One whole field step of bodies in a uniform disc, beside REBOUND's force pass.

use std::time::Instant;

use carom::{Simulation, World};
use serde_json::json;

use crate::disc;
use crate::peer::Peer;
use crate::worlds::galaxy;

const THETA: f64 = 0.5;

/// The least seconds that a step takes, on one thread and on two.
fn time(world: &World, repeats: usize) -> [f64; 2] {
    let mut sims = [1, 2].map(|threads| {
        let mut sim = Simulation::new(world);
        sim.set_threads(threads);
        sim
    });
    // Taking turns gives both the same share of the machine's quiet moments.
    let mut least = [f64::INFINITY; 2];
    for turn in (0..2 * repeats).map(|turn| turn % 2) {
        let start = Instant::now();
        sims[turn].step().unwrap();
        least[turn] = least[turn].min(start.elapsed().as_secs_f64());
    }
    least
}

/// REBOUND gets the bodies along a Z-order curve, on which it is fastest.
fn time_rebound(mut rebound: Peer, count: usize) -> f64 {
    let mut points: Vec<_> = disc::bodies(count).iter().map(|&[x, y, ..]| [x, y]).collect();
    points.sort_by_cached_key(|point| {
        let [x, y] = point.map(|part| ((part + 1.0) * 32767.0) as u32);
        (0..16)
            .map(|bit| (x >> bit & 1) << (2 * bit) | (y >> bit & 1) << (2 * bit + 1))
            .sum::<u32>()
    });
    let bodies: Vec<_> = points.iter().map(|&[x, y]| [x, y, 1.0]).collect();
    let [seconds] = rebound.ask(&json!({"theta": THETA, "bodies": bodies}));
    seconds
}

pub fn run() {
    let ms = |seconds: f64| format!("{:.1} ms", 1e3 * seconds);
    let usual = galaxy(100_000, THETA);
    let [one, two] = time(&usual, 20);
    let theirs = Peer::start("PEER_PYTHON", Some("rebound_peer.py")).map(|rebound| {
        let theirs = time_rebound(rebound, 100_000);
        (format!("REBOUND's force pass: {}", ms(theirs)), theirs / one)
    });
    let [error, _] = disc::errors(&usual, &disc::accelerations(&galaxy(100_000, 0.0)));
    let ours = format!("{}, rms error {:.2}%", ms(one), 100.0 * error);
    crate::row("Field step, 100000 bodies", ours, theirs);
    crate::row("The same on two threads", ms(two), Some(("One thread".into(), one / two)));
    let ([large, _], expected) = (time(&galaxy(1_000_000, THETA), 3), 12.0 * one);
    let theirs = (format!("N log N: {}", ms(expected)), expected / large);
    crate::row("Field step, 1000000 bodies", ms(large), Some(theirs));
}
