//! A thousand rough discs fall into a box, beside rapier with as little overlap.

use std::ops::ControlFlow;
use std::time::Instant;

use carom::audit::{Auditor, Check};
use carom::{Limits, Simulation, World};
use serde_json::json;

use crate::peer::Peer;

/// Seconds by which the pile has settled, and for which rapier runs. A loose disc may roll on for longer.
const SETTLED: f64 = 2.0;

/// The seconds that the run took without its audit, when it came to rest, and the deepest overlap.
fn time_carom(world: &World) -> [f64; 3] {
    let (start, mut sim) = (Instant::now(), Simulation::new(world));
    let (mut auditor, mut auditing) = (Auditor::new(&sim), 0.0);
    let observe = |sim: &Simulation, event: &_| {
        let start = Instant::now();
        auditor.observe(sim, event);
        auditing += start.elapsed().as_secs_f64();
        ControlFlow::Continue(())
    };
    sim.run_with(Limits::default(), observe).unwrap();
    let (seconds, report) = (start.elapsed().as_secs_f64() - auditing, auditor.finish(&sim));
    assert!(report.passed(), "{report}");
    [
        seconds,
        sim.time(),
        report.finding(Check::BallOverlap).value.max(report.finding(Check::RailOverlap).value),
    ]
}

/// The same pile with fewer discs and with more, in a box of the same shape. Each is beside N^1.5.
pub fn growth() {
    let mut smaller: Option<[f64; 2]> = None;
    for count in [300.0, 1000.0, 3000.0] {
        let [width, height] = [2.5, 3.5].map(|side| side * f64::sqrt(count / 1000.0));
        let text = include_str!("pile.toml")
            .replace("count = 1000", &format!("count = {count}"))
            .replace("[2.5, 3.5]", &format!("[{width}, {height}]"));
        let [seconds, until, _] = time_carom(&World::from_toml(&text).unwrap());
        let beside = smaller.replace([count, seconds]).map(|[fewer, time]| {
            let allowed = time * libm::pow(count / fewer, 1.5);
            (format!("N^1.5: {allowed:.1} s"), allowed / seconds)
        });
        crate::row(
            format!("Pile of {count}, at rest after {until:.2} s"),
            format!("{seconds:.2} s"),
            beside,
        );
    }
}

pub fn run() {
    let world = World::from_toml(include_str!("pile.toml")).unwrap();
    let ([ours, until, overlap], balls) =
        (time_carom(&world), Simulation::new(&world).state().balls);
    let (physics, radius) = (world.physics(), balls[0].radius);
    let discs = balls.iter().map(|b| [b.position.x, b.position.y, b.velocity.x, b.velocity.y]);
    let pile = json!({
        "size": world.table().size(), "gravity": -world.field().unwrap().uniform.y,
        "radius": radius, "mass": balls[0].mass, "restitution": physics.e_ball, "friction": physics.mu_ball,
        "discs": discs.collect::<Vec<_>>(), "until": until.min(SETTLED), "overlap": overlap,
    });
    let depth = |overlap: f64| format!("overlap {:.3}% of a radius", 100.0 * overlap / radius);
    let theirs = Peer::start("PEER_RAPIER", None).map(|mut rapier| {
        let [theirs, step, overlap] = rapier.ask(&pile);
        let text =
            format!("rapier: {theirs:.1} s in steps of {:.1} µs, {}", 1e6 * step, depth(overlap));
        (text, theirs / ours)
    });
    crate::row(
        format!("Pile, at rest after {until:.2} s"),
        format!("{ours:.1} s, {}", depth(overlap)),
        theirs,
    );
}
