//! One whole field step in a uniform disc and in a Plummer sphere, beside REBOUND's force pass.

use std::time::Instant;

use carom::{Simulation, Vec3, World};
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

/// The seconds of REBOUND's pass, and its error beside the `exact` accelerations. It gets the bodies along a Z-order
/// curve, on which it is fastest.
fn time_rebound(world: &World, exact: &[Vec3]) -> Option<[f64; 2]> {
    let mut rebound = Peer::start("PEER_PYTHON", Some("rebound_peer.py"))?;
    let balls = Simulation::new(world).state().balls;
    let reach = balls.iter().map(|ball| ball.position.amax()).fold(0.0, f64::max);
    let mut bodies: Vec<_> = balls.iter().zip(exact).collect();
    bodies.sort_by_cached_key(|(ball, _)| {
        let cell = ball.position.map(|part| ((part / reach + 1.0) * 32767.0) as u64);
        (0..48).map(|bit| (cell[bit % 3] >> (bit / 3) & 1) << bit).sum::<u64>()
    });
    let rows: Vec<_> =
        bodies.iter().map(|(ball, exact)| json!([ball.position, ball.mass, exact])).collect();
    Some(rebound.ask(&json!({"theta": THETA, "size": 2.5 * reach, "bodies": rows})))
}

fn ms(seconds: f64) -> String {
    format!("{:.1} ms", 1e3 * seconds)
}

fn row(name: &str, [ours, error]: [f64; 2], rebound: Option<[f64; 2]>) {
    let text =
        |seconds: f64, error: f64| format!("{}, rms error {:.3}%", ms(seconds), 100.0 * error);
    let beside = |[theirs, error]: [f64; 2]| {
        (format!("REBOUND's force pass: {}", text(theirs, error)), theirs / ours)
    };
    crate::row(name, text(ours, error), rebound.map(beside));
}

/// Times Carom at the widest θ at which it errs by no more than is `allowed`, or else at the default.
fn at_equal_error(
    name: &str,
    world: impl Fn(f64) -> World,
    exact: &[Vec3],
    allowed: f64,
    rebound: Option<[f64; 2]>,
) {
    let thetas = (0..=25).rev().map(|k| THETA + 0.02 * f64::from(k));
    let mut tried = thetas.map(|theta| (theta, disc::errors(&world(theta), exact)[0]));
    let (theta, error) = tried.find(|&(theta, error)| theta == THETA || error <= allowed).unwrap();
    row(&format!("{name}, θ = {theta:.2}"), [time(&world(theta), 10)[0], error], rebound);
}

fn sphere() {
    let exact = disc::accelerations(&disc::plummer(0.0));
    let rebound = time_rebound(&disc::plummer(THETA), &exact);
    let allowed = rebound.map_or(0.0, |[_, error]| error);
    at_equal_error(
        "Field step, 100000 bodies in a Plummer sphere",
        disc::plummer,
        &exact,
        allowed,
        rebound,
    );
}

pub fn run() {
    let (usual, exact) = (galaxy(100_000, THETA), disc::accelerations(&galaxy(100_000, 0.0)));
    let [one, two] = time(&usual, 20);
    let error = disc::errors(&usual, &exact)[0];
    let rebound = time_rebound(&usual, &exact);
    at_equal_error(
        "Field step, 100000 bodies in a disc",
        |theta| galaxy(100_000, theta),
        &exact,
        3e-3,
        rebound,
    );
    row("The same at the default θ", [one, error], rebound);
    crate::row("The same on two threads", ms(two), Some(("One thread".into(), one / two)));
    let ([large, _], expected) = (time(&galaxy(1_000_000, THETA), 3), 12.0 * one);
    let theirs = (format!("N log N: {}", ms(expected)), expected / large);
    crate::row("Field step, 1000000 bodies", ms(large), Some(theirs));
    sphere();
}
