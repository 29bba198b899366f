//! Soft contacts against Hertz's theory.

use carom::audit::Work;
use carom::measure::Measurement;
use carom::{Simulation, World};

use crate::support::{Run, assert_near, figure, plane};

/// Two touching balls, the first at `velocity`. Its modulus is 1 MPa, as is the second's unless that is rigid.
fn meeting(velocity: [f64; 2], second: &str, more: &str) -> World {
    plane(&format!(
        "until = 0.04\nfield.step = 1e-5\n{more}
        ball = [{{ id = 'a', position = [0, 0], velocity = {velocity:?}, young = 1e6 }},
                {{ id = 'b', position = [0.2, 0], {second} }}]"
    ))
}

/// With F = k·δ^(3/2), the overlap peaks at δ = (5mv²/4k)^(2/5) and lasts 2.9432·δ/v.
#[test]
fn a_contact_lasts_for_hertzs_time() {
    for (speed, second, compliances, mass) in [
        (1.0, "young = 1e6", 2.0, 0.5),
        (0.1, "young = 1e6", 2.0, 0.5),
        (1.0, "mass = 3", 1.0, 0.75),
    ] {
        let k = 4.0 / 3.0 * 1e6 / (0.91 * compliances) * 0.05_f64.sqrt();
        let deepest = libm::pow(1.25 * mass * speed * speed / k, 0.4);
        let world = meeting([speed, 0.0], second, "");
        let (mut sim, mut peak) = (Simulation::new(&world), 0.0_f64);
        let parted = loop {
            sim.step().unwrap();
            let [a, b] = [0, 1].map(|index| sim.segments().of(index).at(sim.time()));
            let overlap = 0.2 - (b.position.x - a.position.x);
            peak = peak.max(overlap);
            if overlap < -1e-12 {
                break sim.time() + overlap / (b.velocity.x - a.velocity.x);
            }
        };
        figure("Hertz's time", parted / (2.943_275 * deepest / speed) - 1.0, 1e-5);
        figure("Hertz's overlap", peak / deepest - 1.0, 1e-5);
        assert_near(Run::of(&world).ledger.motion / (0.5 * speed * speed), 1.0, 1e-6);
    }
}

#[test]
fn damping_gives_the_pairs_restitution_at_any_speed_and_its_loss_is_heat() {
    for (restitution, speed) in [(0.9, 1.0), (0.5, 1.0), (0.5, 5.0)] {
        let more = format!("physics.e_ball = {restitution}\nthermal = {{}}");
        let run = Run::of(&meeting([speed, 0.0], "young = 1e6", &more));
        let parting = (run.ball("b").velocity.x - run.ball("a").velocity.x) / speed;
        figure("soft restitution", parting - restitution, 1e-3);
        let lost = run.ledger.start - run.ledger.end();
        assert_near(run.ledger.heat.unwrap().made / lost, 1.0, 2e-3);
        assert_near(run.ledger.work(Work::Soft) / -lost, 1.0, 2e-3);
    }
}

/// A ball that spins too fast to stop slipping takes μ times the normal impulse across it.
#[test]
fn friction_follows_coulomb_and_keeps_angular_momentum() {
    let world = meeting([1.0, 0.0], "young = 1e6, spin = 100", "physics.mu_ball = 0.05");
    let (before, run) = (Measurement::of(&Simulation::new(&world)), Run::of(&world));
    assert_near(run.ball("a").spin.z.abs() * 0.4 * 0.1, 0.05, 2e-3);
    assert_near(Measurement::of(&run.sim).angular_momentum, before.angular_momentum, 1e-9);
}

#[test]
fn a_hot_ball_has_its_hot_modulus() {
    let hot = "young = 1e7, temperature = 900, melting = { temperature = 400, young = 1e6 }";
    let [melted, soft] =
        [hot, "young = 1e6"].map(|b| Run::of(&meeting([1.0, 0.0], b, "")).ball("b"));
    assert_near(melted.position.x, soft.position.x, 1e-12);
}

/// The surfaces close at the rate of growth, and part at `e_ball` times that. Equal masses share the change.
#[test]
fn a_ball_that_grows_into_a_soft_one_rebounds_as_from_a_moving_surface() {
    for restitution in [1.0, 0.5] {
        let run = Run::of(&plane(&format!(
            "until = 0.2\nphysics.e_ball = {restitution}
            ball = [{{ id = 'a', position = [0, 0], growth = 1 }}, {{ id = 'b', position = [0.3, 0], young = 1e8 }}]"
        )));
        assert_near(run.ball("b").velocity.x, 0.5 * (1.0 + restitution), 5e-3);
        assert!(run.sim.warnings().is_empty());
    }
}

/// In double precision 0.3 − 0.1 is a little less than 0.2.
#[test]
fn soft_balls_side_by_side_stay_at_rest() {
    let run = Run::of(&plane(
        "until = 1e15
        ball = [{ id = 'a', position = [0.1, 0], young = 1 }, { position = [0.3, 0], young = 1 }]",
    ));
    assert_eq!(run.ball("a").velocity.x, 0.0);
    assert!(run.sim.warnings().is_empty());
}
