//! A thousand rough discs fall into a box, beside rapier with as little overlap.

use std::ops::ControlFlow;
use std::time::Instant;

use carom::audit::{Auditor, Check};
use carom::{Limits, Simulation, World};
use serde_json::json;

use crate::peer::Peer;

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

pub fn run() {
    let world = World::from_toml(include_str!("pile.toml")).unwrap();
    let ([ours, until, overlap], balls) =
        (time_carom(&world), Simulation::new(&world).state().balls);
    let (physics, radius) = (world.physics(), balls[0].radius);
    let discs = balls.iter().map(|b| [b.position.x, b.position.y, b.velocity.x, b.velocity.y]);
    let pile = json!({
        "size": world.table().size(), "gravity": -world.field().unwrap().uniform.y,
        "radius": radius, "mass": balls[0].mass, "restitution": physics.e_ball, "friction": physics.mu_ball,
        "discs": discs.collect::<Vec<_>>(), "until": until, "overlap": overlap,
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
