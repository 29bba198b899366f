//! Moving walls, hot walls and the thermostat.

use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow::Continue;

use carom::measure::{Meter, Reading};
use carom::{EventKind, Simulation, World};

use crate::support::{Run, assert_near, figure, limits, measured, plane, world};

fn readings(world: &World, every: f64) -> Vec<Reading> {
    let mut sim = Simulation::new(world);
    let (mut meter, mut all) = (Meter::new(&sim, every).unwrap(), Vec::new());
    let stop = sim.run_with(limits(world), |sim, event| {
        all.extend(meter.read(sim, event).unwrap());
        Continue(())
    });
    stop.unwrap();
    all.extend(meter.last_readings(&sim).unwrap());
    all
}

/// The gas covers a thousandth of its box, and the piston moves at a two-thousandth of its speed. The volume is that which centres can reach.
#[test]
fn a_slow_piston_keeps_a_thin_gas_on_its_adiabat() {
    for (axes, size, radius) in [(2, "[2, 1]", 0.0015), (3, "[2, 1, 1]", 0.009)] {
        let all = readings(
            &world(&format!(
                "profile = 'simple{axes}d'\nuntil = 2000\nseed = 1\ntable.size = {size}
                 obstacle = [{{ side = 'x_max', motion.velocity = [-5e-4, 0] }}]
                 fill = [{{ kind = 'gas', count = 150, radius = {radius}, mass = 1, rms_speed = 1 }}]"
            )),
            2000.0,
        );
        let [first, last] = [&all[0], &all[1]];
        let warming = last.measurement.kinetic / first.measurement.kinetic;
        figure(
            &format!("adiabat in {axes} dimensions"),
            warming / libm::pow((2.0 - 2.0 * radius) / (1.0 - 2.0 * radius), 2.0 / f64::from(axes))
                - 1.0,
            0.01,
        );
        assert_near(last.walls[0].work, last.measurement.kinetic - first.measurement.kinetic, 1e-9);
        // The mean force times the way is the work.
        assert_near(
            last.walls[0].force.unwrap().x * -last.walls[0].offset.x,
            last.walls[0].work,
            1e-9,
        );
    }
}

#[test]
fn a_ball_on_a_shaken_plate_lifts_off_and_lands_when_the_closed_form_says() {
    let (gravity, rate) = (9.81, TAU * 5.0);
    for shaking in [1.2, 2.0, 3.0] {
        let amplitude = shaking * gravity / (rate * rate);
        let plate = |time: f64| amplitude * (1.0 - libm::cos(rate * time));
        let leaves = (0.5 * PI + libm::asin(1.0 / shaking)) / rate;
        let speed = amplitude * rate * libm::sin(rate * leaves);
        let flight =
            |time: f64| plate(leaves) + (time - leaves) * (speed - 0.5 * gravity * (time - leaves));
        let steps = (1000..).map(|step| leaves + 1e-6 * f64::from(step));
        let lands = steps.into_iter().find(|&time| flight(time) < plate(time)).unwrap();

        let mut run = Run::of(&plane(&format!(
            "until = {}\nphysics.e_cushion = 0\nfield.uniform = [0, -{gravity}]\nball = [{{ id = 'a', position = [0, 0.1] }}]
             obstacle = [{{ normal = [0, 1], motion = {{ amplitude = [0, {amplitude}], frequency = 5, phase = '-90 deg' }} }}]",
            lands + 0.005
        )));
        let landing = *run.times(EventKind::Cushion).last().unwrap();
        figure(&format!("landing at {shaking} g, in periods"), 5.0 * (landing - lands), 1e-3);
        // Its flight, followed back, meets the plate with the plate's own velocity where it left.
        let middle = 0.5 * (leaves + lands);
        let aloft = run.ball_at("a", middle);
        let height = (aloft.position.y - 0.1 - flight(middle)) / amplitude;
        figure(&format!("height at {shaking} g, in amplitudes"), height, 1e-3);
        let before = 0.95 * leaves;
        assert_near(run.ball_at("a", before).position.y - 0.1, plate(before), 1e-4 * amplitude);
        assert!(run.ball_at("a", 1.02 * leaves).acceleration.y == -gravity);
    }
}

#[test]
fn a_gas_between_hot_walls_takes_their_temperature() {
    for (axes, size) in [(2, "[4, 40]"), (3, "[4, 8, 8]")] {
        let samples = measured(
            &world(&format!(
                "profile = 'simple{axes}d'\nuntil = 1200\nseed = 1\ntable.size = {size}
                 obstacle = [{{ side = ['x_min', 'x_max'], kt = 2 }}]
                 fill = [{{ kind = 'gas', count = 200, radius = 0.1, mass = 1, rms_speed = 0.5 }}]"
            )),
            1.0,
        );
        let kinetic = samples[100..].iter().map(|sample| sample.kinetic).sum::<f64>()
            / (samples.len() - 100) as f64;
        figure(
            &format!("hot walls in {axes} dimensions"),
            kinetic / (200.0 * f64::from(axes)) - 1.0,
            0.01,
        );
    }
}

/// The energy of N balls in a bath has the variance (3N/2)·(kT)².
#[test]
fn the_thermostat_gives_the_canonical_mean_and_variance() {
    let samples = measured(
        &world(
            "profile = 'simple3d'\nuntil = 3000\ntable = { size = [9, 9, 9], edges = 'periodic' }
             thermostat = { kt = 0.5, rate = 2 }\nfill = [{ kind = 'gas', count = 20, radius = 0.3, mass = 3 }]",
        ),
        1.0,
    );
    let mean = |of: &dyn Fn(f64) -> f64| {
        samples[10..].iter().map(|sample| of(sample.kinetic)).sum::<f64>()
            / (samples.len() - 10) as f64
    };
    figure("the thermostat's temperature", mean(&|energy| energy) / 15.0 - 1.0, 0.01);
    figure("its variance", mean(&|energy| libm::pow(energy - 15.0, 2.0)) / 7.5 - 1.0, 0.1);
}

#[test]
fn a_lift_carries_its_load_feels_its_weight_and_does_the_work() {
    let world = world(
        "profile = 'simple3d'\nuntil = 2\nfield.uniform = [0, 0, -10]\nphysics = { radius = 0.1, mass = 2 }
         obstacle = [{ id = 'lift', normal = [0, 0, 1], motion.velocity = [0, 0, 0.5] }]
         ball = [{ id = 'a', position = [0, 0, 0.1], velocity = [0, 0, 0.5] }, { id = 'b', position = [0, 0, 0.3], velocity = [0, 0, 0.5] }]",
    );
    assert_near(Run::of(&world).ball("b").position.z, 1.3, 1e-6);
    let lift = readings(&world, 0.7).pop().unwrap().walls.remove(0);
    assert_near(lift.force.unwrap().z, -40.0, 1e-4);
    assert_near(lift.work, 40.0, 1e-4);
}

#[test]
fn a_command_moves_a_wall_and_a_wall_that_would_crush_stalls() {
    let run = Run::of(&world(
        "profile = 'simple2d'\nuntil = 9\ntable.size = [2, 1]\nphysics = { radius = 0.25, mass = 1, e_cushion = 0.5 }
         obstacle = [{ id = 'ram', side = 'x_min', motion = {} }]\nball = [{ id = 'a', position = [1, 0.5] }]
         command = [{ time = 1, kind = 'move_wall', wall = 'ram', motion.velocity = [0.5, 0] }]",
    ));
    let [stall] = run.times(EventKind::Stall)[..] else { panic!("it stalls once") };
    assert_near(stall, 4.0, 1e-4);
    assert_near(run.sim.state().walls[0].offset.x, 1.5, 1e-4);
    assert_near(run.ball("a").position.x, 1.75, 1e-4);
}
