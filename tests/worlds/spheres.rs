//! Hard spheres against their equation of state, and packings that grow until they jam.

use std::f64::consts::PI;
use std::ops::ControlFlow::{Break, Continue};

use carom::measure::{Measurement, RadialDistribution};
use carom::{EventKind, Limits, Simulation, World};

use crate::support::{Run, assert_near, figure, measured, wander, world};

/// Z = P/nkT, from Carnahan, Starling and Kolafa.
fn compressibility(packing: f64) -> f64 {
    (1.0 + packing + packing * packing * (1.0 - 2.0 / 3.0 * packing * (1.0 + packing)))
        / libm::pow(1.0 - packing, 3.0)
}

/// Spheres with d = m = kT = 1 in a periodic cube, and its volume.
fn gas(count: u32, packing: f64, until: f64) -> (World, f64) {
    let volume = f64::from(count) * PI / 6.0 / packing;
    let (side, speed) = (libm::cbrt(volume), 3.0_f64.sqrt());
    let text = format!(
        "profile = 'simple3d'\nseed = 1\nuntil = {until}
         table = {{ size = [{side}, {side}, {side}], edges = 'periodic' }}
         fill = [{{ kind = 'gas', count = {count}, radius = 0.5, mass = 1, rms_speed = {speed} }}]"
    );
    (world(&text), volume)
}

fn check_equation_of_state(count: u32, collisions: f64, limit: f64) {
    for packing in [0.1, 0.3, 0.45] {
        let z = compressibility(packing);
        let enskog = 6.0 * (z - 1.0) / PI.sqrt();
        let until = 2.0 * collisions / f64::from(count) / enskog;
        let (world, volume) = gas(count, packing, until);
        let samples = measured(&world, until / 8.0);
        // The gas mixes in the first interval.
        let mean = |value: fn(&Measurement) -> Option<f64>| {
            samples[2..].iter().map(|sample| value(sample).unwrap()).sum::<f64>() / 7.0
        };
        let pressure = mean(|sample| sample.pressure) * volume / f64::from(count);
        let upward = mean(|sample| Some(sample.stress_z?[0])) * volume / f64::from(count);
        let rate = mean(|sample| sample.collision_rate);
        figure(&format!("spheres' pressure at {packing}"), pressure / z - 1.0, limit);
        figure(&format!("their stress along z at {packing}"), upward / z - 1.0, 2.0 * limit);
        figure(&format!("their collision rate at {packing}"), rate / enskog - 1.0, limit);
        figure(&format!("their energy at {packing}"), wander(&samples, Measurement::energy), 1e-10);
    }
}

/// 40,000 collisions scatter by 0.6%.
#[test]
fn pressure_and_collision_rate_are_the_published_ones() {
    check_equation_of_state(400, 4e4, 0.025);
}

#[test]
#[ignore = "six million collisions"]
fn pressure_and_collision_rate_are_the_published_ones_to_the_stated_accuracy() {
    check_equation_of_state(4000, 2e6, 0.003);
}

/// The value at contact is (Z − 1)/4φ.
#[test]
fn the_radial_distribution_meets_the_pressure_at_contact() {
    let (world, _) = gas(500, 0.3, 10.0);
    let (mut sim, mut shells) =
        (Simulation::new(&world), RadialDistribution::new(&world, 200, Some(4.0)).unwrap());
    for step in 20..100 {
        sim.run_until(0.1 * f64::from(step)).unwrap();
        shells.add(&sim.state());
    }
    let values: Vec<f64> = shells.values().map(|(_, g)| g).collect();
    assert_eq!(values[49], 0.0);
    assert_near(1.5 * values[50] - 0.5 * values[51], (compressibility(0.3) - 1.0) / 1.2, 0.15);
    assert_near(values[170..].iter().sum::<f64>() / 30.0, 1.0, 0.01);
}

#[test]
fn an_ideal_gas_between_walls_has_no_structure() {
    let world = world(
        "profile = 'simple3d'\ntable = { size = [1, 1.5, 2], edges = ['cushions', 'periodic', 'cushions'] }
         fill = [{ kind = 'gas', count = 3000, radius = 1e-4, mass = 1 }]",
    );
    let mut shells = RadialDistribution::new(&world, 4, Some(0.5)).unwrap();
    shells.add(&Simulation::new(&world).state());
    shells.values().for_each(|(_, g)| assert_near(g, 1.0, 0.03));
}

/// The share of a periodic box that balls cover once they have jammed. Each fill has a count and a radius, and all
/// grow by `rate` of that in unit time, at kT = m = 1.
fn jammed(axes: usize, side: f64, fills: &[(u32, f64)], rate: f64) -> f64 {
    let fill = |&(count, radius): &(u32, f64)| {
        format!(
            "{{ kind = 'gas', count = {count}, radius = {radius}, growth = {}, mass = 1, rms_speed = 1.5 }}",
            rate * radius
        )
    };
    let mut sim = Simulation::new(&world(&format!(
        "profile = 'simple{axes}d'\nseed = 1\ntable = {{ size = {:?}, edges = 'periodic' }}
         thermostat = {{ kt = 1, rate = 10 }}\nfill = [{}]",
        vec![side; axes],
        fills.iter().map(fill).collect::<Vec<_>>().join(", ")
    )));
    let limits = Limits::default().until(1e4);
    sim.run_with(
        limits,
        |_, event| if event.kind == EventKind::Stall { Break(()) } else { Continue(()) },
    )
    .unwrap();
    let room = |radius: f64| {
        if axes == 2 { PI * radius * radius } else { 4.0 / 3.0 * PI * libm::pow(radius, 3.0) }
    };
    let packing = sim.state().balls.iter().map(|ball| room(ball.radius)).sum::<f64>()
        / libm::pow(side, axes as f64);
    println!("jammed at {packing:.4} after {} events", sim.events());
    packing
}

#[test]
fn a_few_spheres_jam_near_random_close_packing() {
    assert_near(jammed(3, 4.2, &[(60, 0.4)], 0.03), 0.63, 0.03);
}

#[test]
#[ignore = "millions of collisions"]
fn a_thousand_spheres_jam_at_random_close_packing() {
    assert_near(jammed(3, 9.3, &[(1000, 0.4)], 0.02), 0.645, 0.015);
}

#[test]
#[ignore = "millions of collisions"]
fn a_thousand_discs_of_two_sizes_jam_at_random_close_packing() {
    assert_near(jammed(2, 37.0, &[(500, 0.49), (500, 0.35)], 0.01), 0.845, 0.015);
}

#[test]
fn two_growing_spheres_at_rest_touch_when_the_gap_has_closed_and_part_at_twice_that_rate() {
    let run = Run::of(&world(
        "profile = 'simple3d'\nuntil = 3\nphysics = { radius = 0.25, mass = 1 }
         ball = [{ id = 'a', position = [0, 0, 0], growth = 0.1 }, { id = 'b', position = [0, 0, 1], growth = 0.15 }]",
    ));
    assert_near(run.times(EventKind::BallBall)[0], 2.0, 1e-12);
    assert_near(run.ball("b").velocity.z, 0.25, 1e-12);
    assert_near(run.ball("b").radius, 0.7, 1e-12);
}

#[test]
fn a_merger_keeps_mass_charge_and_both_momenta() {
    let world = world(
        "profile = 'simple3d'\nuntil = 3\nphysics.merge = true
         ball = [{ id = 'a', position = [0, 0, 0], velocity = [1, 0, 0], spin = [1, 2, 3], radius = 0.5, mass = 3, charge = 2 },
                 { id = 'b', position = [2, 0.2, -0.3], velocity = [-1, 0, 0.1], radius = 0.3, mass = 1, charge = -0.5 }]",
    );
    let sums = |sim: &Simulation| {
        let state = sim.state();
        let each = state.balls.iter().map(|ball| {
            let momentum = ball.velocity * ball.mass;
            let turning = ball.position.cross(&momentum)
                + ball.spin * (0.4 * ball.mass * ball.radius * ball.radius);
            [momentum, turning, carom::Vec3::new(ball.mass, ball.charge, 0.0)]
        });
        each.reduce(|sum, own| [0, 1, 2].map(|k| sum[k] + own[k])).unwrap()
    };
    let run = Run::of(&world);
    assert_eq!(run.sim.state().balls.len(), 1);
    assert!(run.ball("a").radius >= libm::cbrt(0.125 + 0.027) - 1e-12);
    for (before, after) in sums(&Simulation::new(&world)).into_iter().zip(sums(&run.sim)) {
        assert!((before - after).norm() < 1e-12, "{before} {after}");
    }
}

/// Hertz's force with Brilliantov's damping is x'' = −x^1.5 − γ·√x·x' in units in which the impact speed is 1, and γ
/// goes as the fifth root of that speed.
#[test]
fn viscoelastic_restitution_is_that_of_the_damped_hertz_force() {
    let integrated = |damping: f64| {
        let force = |x: f64, v: f64| (x.max(0.0).sqrt() * (x + damping * v)).max(0.0);
        -crate::support::integrate([0.0, 1.0], 20.0, |_, [x, v]| [v, -force(x, v)])[1]
    };
    for speed in [1e-2, 1.0, 100.0] {
        let run = Run::of(&world(&format!(
            "profile = 'simple3d'\nuntil = {}\nphysics = {{ radius = 0.5, mass = 1, e_ball = {}, restitution_model = 'viscoelastic' }}
             ball = [{{ id = 'a', position = [0, 0, 0] }}, {{ id = 'b', position = [2, 0, 0], velocity = [-{speed}, 0, 0] }}]",
            2.0 / speed,
            integrated(0.3)
        )));
        let found = (run.ball("b").velocity.x - run.ball("a").velocity.x) / speed;
        figure(
            &format!("viscoelastic restitution at {speed} m/s"),
            found - integrated(0.3 * libm::pow(speed, 0.2)),
            0.001,
        );
    }
}
