//! Points among curved walls, against geometry.

use std::f64::consts::PI;

use carom::{EventKind, Simulation, Vec3, World};

use crate::support::{assert_near, figure, plane};

const STADIUM: &str = "obstacle = [
    { center = [1, 0], radius = 1, arc = ['-90 deg', '90 deg'] }, { points = [[-1, 1], [1, 1]] },
    { center = [-1, 0], radius = 1, arc = ['90 deg', '270 deg'] }, { points = [[-1, -1], [1, -1]] }]";
const CIRCLE: &str = "obstacle = [{ center = [0, 0], radius = 1, hollow = true }]";

fn point(walls: &str, position: Vec3, velocity: Vec3) -> World {
    plane(&format!(
        "{walls}\nball = [{{ position = [{:?}, {:?}], velocity = [{:?}, {:?}], radius = 0 }}]",
        position.x, position.y, velocity.x, velocity.y
    ))
}

fn start(walls: &str) -> Simulation {
    Simulation::new(&point(walls, Vec3::new(0.1, 0.45, 0.0), Vec3::new(0.8, 0.6, 0.0)))
}

fn bounce(sim: &mut Simulation) {
    while sim.step().unwrap().unwrap().kind != EventKind::Cushion {}
}

#[test]
fn a_circle_keeps_the_angular_momentum_of_a_million_bounces() {
    let mut sim = start(CIRCLE);
    let turning =
        |sim: &Simulation| sim.segments().of(0).position.cross(&sim.segments().of(0).velocity).z;
    let (first, mut worst) = (turning(&sim), 0.0_f64);
    for _ in 0..1_000_000 {
        bounce(&mut sim);
        worst = worst.max((turning(&sim) / first - 1.0).abs());
    }
    figure("angular momentum in a circle", worst, 1e-10);
}

#[test]
fn a_stadium_has_the_mean_free_path_of_its_area_and_perimeter() {
    let mut sim = start(STADIUM);
    (0..200_000).for_each(|_| bounce(&mut sim));
    figure(
        "mean free path in a stadium",
        sim.time() / 2e5 / (PI * (PI + 4.0) / (2.0 * PI + 4.0)) - 1.0,
        0.005,
    );
}

/// The mean rate at which a point and its neighbour part, over stretches of ten radii. After each, the neighbour is
/// put back a billionth away, in the direction in which it had gone (Benettin and others, 1976).
fn lyapunov_exponent(walls: &str) -> f64 {
    const APART: f64 = 1e-9;
    let (mut own, mut growth) = ([Vec3::new(0.1, 0.45, 0.0), Vec3::new(0.8, 0.6, 0.0)], 0.0);
    let mut offset = [Vec3::new(-0.6, 0.8, 0.0) * APART, Vec3::zeros()];
    for _ in 0..400 {
        let [first, second] =
            [own, [0, 1].map(|k| own[k] + offset[k])].map(|[position, velocity]| {
                let mut sim = Simulation::new(&point(walls, position, velocity.normalize()));
                while sim.step_until(10.0).unwrap().is_some() {}
                [sim.state().balls[0].position, sim.state().balls[0].velocity]
            });
        offset = [0, 1].map(|k| second[k] - first[k]);
        let apart = libm::hypot(offset[0].norm(), offset[1].norm());
        (own, offset, growth) =
            (first, offset.map(|part| part * (APART / apart)), growth + libm::log(apart / APART));
    }
    growth / 4000.0
}

/// Benettin and Strelcyn (1978) and Dellago and Posch (1995) find about 0.43 for each radius of path.
#[test]
fn a_stadium_is_chaotic_and_a_circle_is_not() {
    let [stadium, circle] = [STADIUM, CIRCLE].map(lyapunov_exponent);
    println!("Lyapunov exponents: {stadium:.3} in a stadium and {circle:.3} in a circle");
    assert_near(stadium, 0.43, 0.04);
    assert_near(circle, 0.0, 0.01);
}

#[test]
fn the_balls_of_an_ensemble_meet_walls_but_not_each_other() {
    let world = plane(&format!(
        "physics.ensemble = true\n{CIRCLE}\nfill = [{{ kind = 'gas', count = 500, rms_speed = 1 }}]"
    ));
    let mut sim = Simulation::new(&world);
    while sim.step_until(10.0).unwrap().is_some() {}
    assert!(
        sim.counts().of(EventKind::BallBall) == 0 && sim.counts().of(EventKind::Cushion) > 1000
    );
    assert!(sim.state().balls.iter().all(|ball| ball.position.xy().norm() <= 0.9 + 1e-9));
}
