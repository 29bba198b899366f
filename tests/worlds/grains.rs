//! Piles against what is known of granular matter.

use carom::{EventKind, Simulation, World};

/// Rough discs of about this diameter, in metres, under the Earth's gravity.
const DIAMETER: f64 = 0.06;

fn grains(count: usize, rect: [[f64; 2]; 2], physics: &str, rest: &str) -> Simulation {
    let text = format!(
        "profile = 'simple2d'
         physics = {{ e_ball = 0.5, e_cushion = 0.5, {physics} }}
         field.uniform = [0, -9.81]
         fill = [{{ kind = 'gas', count = {count}, radius = [0.025, 0.035], density = 1000, rms_speed = 0.1, rect = {rect:?} }}]
         {rest}"
    );
    Simulation::new(&World::from_toml(&text).unwrap())
}

/// The discs a second that leave a flat-bottomed silo by an opening of so many diameters, while it is still deep.
fn discharge(opening: f64) -> f64 {
    let [left, right] = [-0.5, 0.5].map(|side| 0.75 + side * opening * DIAMETER);
    let silo = format!(
        "table = {{ size = [1.5, 9], edges = ['cushions', 'open'] }}
         obstacle = [{{ points = [[0, 0], [{left}, 0]], closed = false }}, {{ points = [[{right}, 0], [1.5, 0]], closed = false }}]"
    );
    let mut sim = grains(700, [[0.0, 0.1], [1.5, 2.4]], "mu_ball = 0.4, mu_cushion = 0.4", &silo);
    let mut time_when = |gone: usize| loop {
        sim.run_until(sim.time() + 0.005).unwrap();
        if sim.state().balls.iter().filter(|ball| ball.position.y < 0.0).count() >= gone {
            return sim.time();
        }
        assert!(sim.time() < 20.0, "an opening of {opening} diameters has clogged");
    };
    let began = time_when(130);
    300.0 / (time_when(430) - began)
}

/// Beverloo, Leniger and van de Velde (1961): in a plane the rate is C·n·√g·(D − k·d)^(3/2), for n discs in a unit of
/// area, with C near 1 and k of a few.
#[test]
#[ignore = "slow"]
fn a_hopper_follows_beverloos_law() {
    let openings = [7.0, 9.5, 12.0];
    let [narrow, middle, wide] = openings.map(|opening| libm::pow(discharge(opening), 2.0 / 3.0));
    let slope = (wide - narrow) / (openings[2] - openings[0]);
    let k = openings[0] - narrow / slope;
    let density = 0.8 / (std::f64::consts::FRAC_PI_4 * DIAMETER * DIAMETER);
    let c = libm::pow(slope / DIAMETER, 1.5) / (density * 9.81_f64.sqrt());
    let bend = middle / (0.5 * (narrow + wide)) - 1.0;
    println!(
        "Beverloo: C = {c:.2}, k = {k:.2}, and the middle is {:.1}% off the line",
        100.0 * bend
    );
    assert!(bend.abs() < 0.05 && (0.0..3.0).contains(&k) && (0.8..1.6).contains(&c));
}

/// The slope, in degrees, of the heap that a column of discs slumps into against a wall.
fn repose(physics: &str) -> f64 {
    let mut sim = grains(400, [[0.0, 0.0], [0.9, 2.2]], physics, "table.size = [9, 3]");
    sim.run_until(5.0).unwrap();
    assert_eq!(sim.counts().of(EventKind::Jam), 0);
    let balls = sim.state().balls;
    let heaped: Vec<_> =
        balls.iter().map(|ball| ball.position).filter(|at| at.y > DIAMETER).collect();
    // A triangle's centroid is a third of the way along each side.
    let [x, y] =
        [0, 1].map(|axis| heaped.iter().map(|at| at[axis] - [0.0, DIAMETER][axis]).sum::<f64>());
    libm::atan2(y, x).to_degrees()
}

/// Discs that resist rolling heap more steeply the rougher they are, and less steeply than friction alone would allow.
#[test]
#[ignore = "slow"]
fn a_heap_stands_at_an_angle_of_repose() {
    let [slippery, rough] = [0.15, 0.6]
        .map(|mu| repose(&format!("mu_ball = {mu}, mu_cushion = 0.6, mu_rolling = 0.1")));
    println!("angles of repose: {slippery:.1}° and {rough:.1}°");
    assert!(
        5.0 < slippery
            && slippery + 2.0 < rough
            && (12.0..libm::atan(0.6).to_degrees()).contains(&rough)
    );
}
