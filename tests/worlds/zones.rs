//! Each kind of zone.

use carom::audit::{Loss, Work};
use carom::{EventKind, Simulation, Vec3};

use crate::support::{Run, assert_near, figure, integrate, plane};

const ONE_BALL: &str = "ball = [{ id = 'a', position = [0, 0], velocity = [2, 0] }]\n";

#[test]
fn drag_slows_a_ball_exponentially() {
    let mut run = Run::of(&plane(&format!(
        "{ONE_BALL}until = 4\nfield.step = 0.01
        zone = [{{ kind = 'viscosity', rect = [[1.01, -1], [9, 1]], drag = 0.5 }}]"
    )));
    for time in [1.0, 2.5, 4.0] {
        let (ball, left) = (run.ball_at("a", time), libm::exp(-0.5 * (time - 0.505)));
        figure("drag, speed", ball.velocity.x / (2.0 * left) - 1.0, 1e-12);
        figure("drag, distance", (ball.position.x - 1.01) / (4.0 * (1.0 - left)) - 1.0, 1e-5);
    }
    assert_near(run.ledger.work(Work::Zones), run.ledger.motion - 2.0, 1e-12);
}

#[test]
fn drag_is_stable_at_any_step_and_gives_the_terminal_speed() {
    let run = Run::of(&plane(&format!(
        "{ONE_BALL}until = 3\nfield = {{ step = 1, uniform = [0, -10] }}
        zone = [{{ kind = 'viscosity', center = [0, 0], radius = 9, drag = 1000 }}]"
    )));
    assert!((run.ball("a").velocity - Vec3::y() * -0.01).norm() < 1e-14);
}

#[test]
fn a_field_zone_does_its_work_over_its_width() {
    let run = Run::of(&plane(&format!(
        "{ONE_BALL}until = 2
        zone = [{{ kind = 'field', rect = [[1, -1], [3, 1]], acceleration = [3, 0] }}]"
    )));
    assert_near(run.ball("a").velocity.x, 4.0, 1e-14);
    assert_near(run.times(EventKind::Leave)[0], 0.5 + 2.0 / 3.0, 1e-14);
    assert_near(run.ledger.work(Work::Zones), 6.0, 1e-13);
    assert!(run.times(EventKind::Tick).is_empty());
}

#[test]
fn a_bath_warms_a_ball_for_just_the_time_that_it_is_inside() {
    let run = Run::of(&plane(&format!(
        "{ONE_BALL}until = 4
        zone = [{{ kind = 'thermal', center = [3, 0.6], radius = 1, temperature = 393, rate = 2 }}]"
    )));
    // The chord is 1.6 m long.
    let rise = 100.0 * (1.0 - libm::exp(-1.6));
    assert_near(run.ball("a").temperature, 293.0 + rise, 1e-10);
    assert_near(run.ledger.heat.unwrap().baths, 1000.0 * rise, 1e-7);
}

#[test]
fn a_fast_ball_cannot_skip_a_thin_zone_or_reach_one_behind_a_wall() {
    let shot = |wall: &str| {
        Run::of(&plane(&format!(
            "until = 1\nfield = {{ step = 0.5, cull_radius = 1e9 }}\n{wall}
            ball = [{{ position = [0, 0], velocity = [1e4, 0] }}]
            zone = [{{ kind = 'annihilation', rect = [[5, -1], [5.0001, 1]] }}]"
        )))
    };
    let open = shot("");
    assert_near(open.times(EventKind::Annihilate)[0], 5e-4, 1e-18);
    assert_eq!((open.sim.state().balls.len(), open.ledger.lost(Loss::Gone)), (0, 5e7));
    let walled = shot("obstacle = [{ points = [[4.9999, -1], [4.9999, 1]] }]");
    assert_eq!(walled.sim.state().balls[0].velocity.x, -1e4);
}

#[test]
fn a_periodic_zone_wraps_a_ball_or_turns_it_back() {
    let lap = |shape: &str, other: &str| {
        Run::of(&plane(&format!(
            "until = 2.2\nzone = [{{ kind = 'periodic', {shape} }}]
            ball = [{{ id = 'a', position = [0, 0], velocity = [2, 0] }}, {other}]"
        )))
    };
    for shape in ["rect = [[-1, -1], [1, 1]]", "center = [0, 0], radius = 1"] {
        let free = lap(shape, "");
        assert_eq!(free.times(EventKind::Wrap), [0.5, 1.5]);
        assert_near(free.ball("a").position.x, 0.4, 1e-14);
        let mut blocked = lap(shape, "{ position = [-1.05, 0], pinned = true }");
        assert_eq!(blocked.times(EventKind::Blocked)[0], 0.5);
        assert_near(blocked.ball_at("a", 1.0).position.x, 0.0, 1e-14);
        // Put inside a soft ball, it would be shot out with energy from nowhere.
        let soft = lap(shape, "{ position = [-1.05, 0], pinned = true, young = 1e6 }");
        assert_eq!(soft.times(EventKind::Blocked).len(), 1);
        assert_near(soft.ball("a").velocity.norm(), 2.0, 1e-3);
    }
}

#[test]
fn a_vortex_converges_on_its_equation_of_motion() {
    let [x, y, ..] = integrate([1.0, 0.0, 0.0, 1.0], 3.0, |_, [x, y, vx, vy]| {
        let r = (x * x + y * y).sqrt();
        [vx, vy, (-2.0 * x - 0.5 * y) / r, (-2.0 * y + 0.5 * x) / r]
    });
    let [coarse, fine] = [0.01, 0.005].map(|step| {
        let run = Run::of(&plane(&format!(
            "until = 3\nfield.step = {step}
            ball = [{{ id = 'a', position = [1, 0], velocity = [0, 1] }}]
            zone = [{{ kind = 'vortex', center = [0, 0], radius = 9, radial = -2, tangential = 0.5 }}]"
        )));
        (run.ball("a").position - Vec3::new(x, y, 0.1)).norm()
    });
    figure("vortex", fine, 1e-4);
    assert_near(coarse / fine, 4.0, 0.1);
}

#[test]
fn chaos_is_seeded_smooth_unbiased_and_as_strong_as_it_says() {
    let world = |seed: u32, rows: u32| {
        plane(&format!(
            "until = 3\nseed = {seed}\nfield.step = 0.1\nphysics.collisions = false
            fill = [{{ kind = 'lattice', columns = 30, rows = {rows}, spacing = 2.618, origin = [0, 0] }}]
            zone = [{{ kind = 'chaos', center = [0, 0], radius = 500, strength = 0.02, length = 1, period = 1 }}]"
        ))
    };
    let (mut sim, mut pulls) = (Simulation::new(&world(1, 30)), Vec::new());
    for tick in 0..30 {
        sim.run_until(0.1 * f64::from(tick) + 0.05).unwrap();
        pulls.extend(sim.segments().iter().map(|segment| segment.field / 0.02));
    }
    let rms = |all: &mut dyn ExactSizeIterator<Item = Vec3>| {
        (1.0 / all.len() as f64 * all.map(|pull| pull.norm_squared()).sum::<f64>()).sqrt()
    };
    figure("chaos, rms", rms(&mut pulls.iter().copied()) - 1.0, 0.03);
    assert!((pulls.iter().sum::<Vec3>() / pulls.len() as f64).norm() < 0.05);
    let change =
        |ticks: usize| rms(&mut pulls.iter().zip(&pulls[900 * ticks..]).map(|(a, b)| a - b));
    assert!(change(1) < 0.4 && change(20) > 1.3, "{} and {}", change(1), change(20));
    assert_ne!(Run::of(&world(1, 1)).sim.state(), Run::of(&world(2, 1)).sim.state());
}

/// The others move as if the body within were not there, whether they are few or need the tree.
#[test]
fn a_null_zone_switches_a_force_off_on_both_sides() {
    for (key, off) in [("gravity", "gravity"), ("coulomb", "charge"), ("magnetic", "magnetism")] {
        for columns in [2, 300] {
            let run = |off: &str, command: &str| {
                Run::of(&plane(&format!(
                    "until = 0.2\nfield = {{ step = 0.1, {key}.constant = 0.001 }}\n{command}
                    zone = [{{ kind = 'null', center = [-5, 0], radius = 1, off = ['{off}'] }}]
                    ball = [{{ id = 'giant', position = [-5, 0], mass = 99, charge = 99, moment = 99 }}]
                    fill = [{{ kind = 'lattice', columns = {columns}, rows = 2, spacing = 1, origin = [0, 0], charge = 1, moment = 1 }}]"
                )))
            };
            let gone = "command = [{ kind = 'remove', ball = 'giant' }]";
            let (hidden, absent) = (run(off, "").sim.state(), run(off, gone).sim.state());
            assert_eq!(hidden.balls[0].velocity, Vec3::zeros());
            assert!(hidden.balls[1..] == absent.balls, "{key}, {columns}");
            let other = run(if off == "charge" { "gravity" } else { "charge" }, "").sim.state();
            assert!(other.balls[0].velocity.x != 0.0 && other.balls[1] != hidden.balls[1]);
        }
    }
}

/// Moons on one circle leave it along the tangent where gravity ends. A speed limit calls for Verlet's method,
/// which errs by half the square of the angle of a step. A crowd that shares its crossings may err by as much again.
#[test]
fn a_null_zone_acts_at_its_edge_among_any_number_of_bodies() {
    for (count, within) in [(4, 3e-4), (40, 48e-4), (600, 96e-4)] {
        let moons: String = (0..count)
            .map(|moon| {
                let (sin, cos) = libm::sincos(1.0 + 3.0 * f64::from(moon) / f64::from(count));
                format!("{{ id = 'm{moon}', position = [{cos}, {sin}], velocity = [{}, {cos}], mass = 1e-9 }},", -sin)
            })
            .collect();
        let mut sim = Simulation::new(&plane(&format!(
            "physics.collisions = false\nfield = {{ gravity.constant = 1, gravity.softening = 0, theta = 0.2, speed_limit = 9 }}
            zone = [{{ kind = 'null', rect = [[0, -2], [9, -0.5]] }}]
            ball = [{moons} {{ id = 'planet', position = [0, 0], pinned = true }}]"
        )));
        sim.run_until(4.0).unwrap();
        for moon in &sim.state().balls[..count as usize] {
            let error = (moon.velocity - Vec3::x()).norm();
            assert!(error < within, "{} of {count}: {error}", moon.id);
        }
    }
}
