//! Pool shots to rest, beside pooltool.

use std::hint::black_box;
use std::time::Instant;

use carom::{Simulation, World};
use serde_json::json;

use crate::peer::Peer;
use crate::tables::{pool_break, snooker_break, ten_balls, three_balls};

const WORLDS: u32 = 101;
const REPEATS: usize = 15;

/// pooltool's cushions: Han's, and its default.
const CUSHIONS: [&str; 2] = ["Han", "Stronge"];

/// The value that this `share` of `values` do not exceed.
fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(share * (values.len() - 1) as f64) as usize]
}

/// Seconds from a loaded world to rest.
fn time_carom(world: &World) -> f64 {
    let start = Instant::now();
    Simulation::new(black_box(world)).run().unwrap();
    start.elapsed().as_secs_f64()
}

/// The times of each world. A pass takes them all in turn, so that the processor cannot learn one run by heart.
fn pass(worlds: &[World]) -> Vec<f64> {
    worlds.iter().map(time_carom).collect()
}

/// Each world's median over some passes.
fn medians(passes: &[Vec<f64>]) -> Vec<f64> {
    let each = |world: usize| quantile(passes.iter().map(|pass| pass[world]).collect(), 0.5);
    (0..passes[0].len()).map(each).collect()
}

fn time_pooltool(pooltool: &mut Peer, world: &World, cushion: &str) -> f64 {
    let state = Simulation::new(world).state();
    // The table's own constants were fitted to Mathavan's cushion, which pooltool is not given.
    let han = World::from_toml("physics.preset = 'pool'\nball = [{ position = [1, 1] }]").unwrap();
    let p = han.physics();
    let balls = state.balls.iter().map(|b| {
        let (position, velocity) = ([b.position.x, b.position.y], [b.velocity.x, b.velocity.y]);
        json!({"id": b.id, "position": position, "velocity": velocity})
    });
    let params = json!({
        "R": state.balls[0].radius, "m": state.balls[0].mass, "g": p.gravity,
        "u_s": p.mu_sliding, "u_r": p.mu_rolling, "e_b": p.e_ball, "u_b": p.mu_ball,
        "e_c": p.e_cushion, "f_c": p.mu_cushion,
    });
    let balls: Vec<_> = balls.collect();
    let [seconds] = pooltool.ask(&json!({"params": params, "balls": balls, "cushion": cushion}));
    seconds
}

fn micros(seconds: f64) -> String {
    format!("{:.1} µs", seconds * 1e6)
}

fn beside_pooltool(peer: &mut Option<Peer>, name: &str, make: fn(u32) -> World) {
    let worlds: Vec<World> = (0..WORLDS).map(make).collect();
    let (mut passes, mut theirs) = (Vec::new(), [Vec::new(), Vec::new()]);
    // The two take turns, to share the machine's quiet moments.
    for share in worlds.chunks(worlds.len().div_ceil(REPEATS)) {
        if let Some(peer) = peer {
            for (times, cushion) in theirs.iter_mut().zip(CUSHIONS) {
                times.extend(share.iter().map(|world| time_pooltool(peer, world, cushion)));
            }
        }
        // The first pass only wakes the core, which has idled meanwhile.
        pass(&worlds);
        passes.push(pass(&worlds));
    }
    let ours = quantile(medians(&passes), 0.5);
    let by_pass: Vec<_> = passes.into_iter().map(|pass| quantile(pass, 0.5)).collect();
    let [low, high] = [0.0, 1.0].map(|share| 1e6 * quantile(by_pass.clone(), share));
    let text = format!("{} ({low:.1} to {high:.1})", micros(ours));
    if peer.is_none() {
        return crate::row(name, text, None);
    }
    for (times, cushion) in theirs.into_iter().zip(CUSHIONS) {
        let theirs = quantile(times, 0.5);
        let beside = format!("pooltool, {cushion}'s cushion: {:.1} ms", theirs * 1e3);
        crate::row(name, &text, Some((beside, theirs / ours)));
    }
}

/// The slowest breaks, and snooker's, each beside three times the median break.
fn tails() {
    let [pool, snooker] =
        [(pool_break as fn(u32) -> World, 1001), (snooker_break, WORLDS)].map(|(make, count)| {
            let worlds: Vec<World> = (0..count).map(make).collect();
            medians(&[(); 5].map(|()| pass(&worlds)))
        });
    let median = quantile(pool.clone(), 0.5);
    for (name, ours) in [
        ("The break that 1% are slower than", quantile(pool, 0.99)),
        ("The snooker break", quantile(snooker, 0.5)),
    ] {
        let beside = format!("The median break: {}", micros(median));
        crate::row(name, micros(ours), Some((beside, median / ours)));
    }
}

pub fn run() {
    let mut peer = Peer::start("PEER_PYTHON", Some("pooltool_peer.py"));
    beside_pooltool(&mut peer, "15-ball break", pool_break);
    beside_pooltool(&mut peer, "Three-ball shot", three_balls);
    beside_pooltool(&mut peer, "Ten scattered balls", ten_balls);
    tails();
}
