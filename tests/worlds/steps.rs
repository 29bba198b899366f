//! Steps that are chosen to keep to an accuracy, and stated steps that must not drift.

use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow::Continue;

use carom::audit::{Auditor, Check};
use carom::measure::Measurement;
use carom::{Error, EventKind, Field, Limits, Simulation, World};

use crate::support::{Run, assert_near, figure, integrate, measured, plane, wander, world};

fn ended(world: &World) -> Simulation {
    let mut sim = Simulation::new(world);
    sim.run().unwrap();
    sim
}

fn energy_error(world: &World) -> f64 {
    Measurement::of(&ended(world)).energy() / Measurement::of(&Simulation::new(world)).energy()
        - 1.0
}

/// A comet of eccentricity 0.99 and semi-major axis 1, from its aphelion, for one period.
fn comet(more: &str) -> World {
    plane(&format!(
        "until = {TAU}
        physics.collisions = false
        field = {{ gravity.constant = 1 {more} }}
        ball = [{{ position = [0, 0] }}, {{ id = 'c', position = [1.99, 0], velocity = [0, {}], mass = 0 }}]",
        (0.01f64 / 1.99).sqrt()
    ))
}

#[test]
fn a_comet_comes_back_and_a_finer_accuracy_brings_it_nearer() {
    let miss = |more| {
        let end = Run::of(&comet(more)).ball("c").position;
        libm::hypot(end.x - 1.99, end.y)
    };
    let (coarse, usual) = (miss(", accuracy = 0.01"), miss(""));
    figure("a comet's miss after one period", usual, 1e-10);
    assert!(coarse > 1e3 * usual && coarse < 1e-4, "{coarse}");
}

#[test]
fn a_state_between_ticks_is_within_the_accuracy() {
    let mut sim = Simulation::new(&comet(""));
    let errors = (1..5000).map(|k| {
        sim.run_until(TAU * f64::from(k) / 5000.0).unwrap();
        let comet = &sim.state().balls[1];
        // The vis-viva equation, as a share of the speed of a circular orbit there.
        let distance = comet.position.xy().norm();
        (comet.velocity.norm() - (2.0 / distance - 1.0).sqrt()).abs() * distance.sqrt()
    });
    figure(
        "a comet's speed between ticks",
        errors.fold(0.0, f64::max),
        1.5 * Field::DEFAULT_ACCURACY,
    );
}

#[test]
fn burraus_problem_keeps_its_energy_unless_a_step_is_stated() {
    let world = World::load("pythagorean").unwrap();
    figure("the energy of Burrau's problem", energy_error(&world), 1e-8);
    let mut field = *world.field().unwrap();
    field.step = 0.01;
    let mut sim = Simulation::new(&world.to_builder().field(field).build().unwrap());
    let mut auditor = Auditor::new(&sim);
    sim.run_with(Limits::default(), |sim, event| {
        auditor.observe(sim, event);
        Continue(())
    })
    .unwrap();
    assert!(sim.warnings()[0].contains("energy has drifted") && sim.drift().unwrap().abs() > 0.1);
    assert!(auditor.finish(&sim).failures().map(|finding| finding.check).eq([Check::EnergyDrift]));
}

#[test]
fn a_tight_pair_is_followed_within_a_far_stronger_pull() {
    // A binary of period 2π/1000 circles a star whose pull on it is as large as its own.
    let (apart, mass) = (1e-6, 0.5e-12);
    let run = Run::of(&plane(&format!(
        "until = {}
        physics.collisions = false
        field.gravity.constant = 1
        ball = [{{ position = [0, 0] }},
                {{ id = 'a', position = [1, 0], velocity = [5e-4, 1], mass = {mass} }},
                {{ id = 'b', position = [1, {apart}], velocity = [-5e-4, 1], mass = {mass} }}]",
        20.0 * TAU / 1000.0
    )));
    assert_near((run.ball("a").position - run.ball("b").position).norm(), apart, 1e-4 * apart);
}

#[test]
fn a_narrow_pulse_after_a_long_calm_is_not_stepped_over() {
    for (pulse, impulse) in
        [("exp(-((t - 700) / 0.001)^2)", 0.001 * PI.sqrt()), ("mod(t, 300) > 299.99", 0.03)]
    {
        let text = format!(
            "until = 1000\nball = [{{ id = 'a', position = [0, 0] }}]\nformula.x = '{pulse}'"
        );
        assert_near(Run::of(&plane(&text)).ball("a").velocity.x, impulse, 2e-4 * impulse);
    }
}

#[test]
fn a_thin_barrier_turns_a_ball_back() {
    let text = "until = 200
        ball = [{ id = 'a', position = [-100, 0], velocity = [1, 0] }]
        formula.x = '2 * x / 0.001^2 * exp(-(x / 0.001)^2)'";
    assert_near(Run::of(&plane(text)).ball("a").velocity.x, -1.0, 1e-5);
}

#[test]
fn dry_friction_by_a_formula_stops_a_ball() {
    let text = "until = 1.1\nball = [{ id = 'a', position = [0, 0], velocity = [1, 0] }]\nformula.x = '-sign(vx)'";
    let ball = &ended(&plane(text)).state().balls[0];
    assert_near(ball.position.x, 0.5, 1e-4);
    assert_near(ball.velocity.x, 0.0, 1e-4);
}

#[test]
fn stiff_soft_balls_that_meet_after_a_long_flight_rebound() {
    let run = Run::of(&plane(
        "until = 20
        ball = [{ id = 'a', position = [0, 0], velocity = [1, 0], young = 2e11 }, { id = 'b', position = [10, 0], young = 2e11 }]",
    ));
    figure("a stiff soft impact at the default step", run.ball("b").velocity.x - 1.0, 1e-5);
    assert!(run.events.len() < 5000, "{}", run.events.len());
}

#[test]
fn a_step_that_collapses_names_the_bodies_and_the_remedies() {
    let head_on = "ball = [{ id = 'a', position = [0, 0] }, { id = 'b', position = [1, 0] }]";
    let binary = "ball = [{ id = 'a', position = [30, 0], velocity = [0, 707] }, { id = 'b', position = [30.000001, 0], velocity = [0, -707] }]
        fill = [{ kind = 'disc', count = 40, scale = 1, total_mass = 1e-3 }]";
    for balls in [head_on, binary] {
        let text =
            format!("until = 10\nphysics.collisions = false\nfield.gravity.constant = 1\n{balls}");
        let Err(Error::Unstable(message)) = Simulation::new(&plane(&text)).run() else {
            panic!("it ran")
        };
        assert!(
            ["\"a\"", "\"b\"", "softening", "`step`"].iter().all(|word| message.contains(word)),
            "{message}"
        );
    }
}

/// 64 elastic dimers in a periodic box.
fn dimers(until: f64, field: &str) -> World {
    let mut text = format!(
        "profile = 'simple2d'\nuntil = {until}\ntable = {{ size = [24, 24], edges = 'periodic' }}\n{field}\n"
    );
    for k in 0..128 {
        let (x, y) = (3.0 * f64::from(k / 2 % 8) + 1.2 * f64::from(k % 2), 3.0 * f64::from(k / 16));
        let (sine, cosine) = libm::sincos(f64::from(k * k));
        text += &format!(
            "[[ball]]\nid = '{k}'\nposition = [{x}, {y}]\nvelocity = [{cosine}, {sine}]\nradius = 0.5\nmass = 1\n"
        );
        if k % 2 == 1 {
            text += &format!("[[bond]]\nballs = ['{}', '{k}']\nstiffness = 100\n", k - 1);
        }
    }
    world(&text)
}

#[test]
fn collisions_between_stated_ticks_bring_no_drift() {
    figure(
        "a gas of dimers, in steps of 0.01",
        energy_error(&dimers(1000.0, "field.step = 0.01")),
        0.005,
    );
    let bouncing = plane(
        "until = 5000
        field = { gravity.constant = 1, step = 0.02 }
        ball = [{ position = [0, 0], radius = 0.5 }, { position = [2, 0], radius = 0.5 }]",
    );
    figure("a bouncing binary, in steps of 0.02", energy_error(&bouncing), 0.002);
    Run::of(&dimers(5.0, "field.step = 0.01"));
}

/// A thermostat takes a ball's error away with its energy, so the drift's share must not grow with time.
#[test]
fn a_heat_bath_brings_no_growing_drift() {
    let drift =
        |until| ended(&dimers(until, "thermostat = { kt = 0.5, rate = 1 }")).drift().unwrap();
    let [early, late] = [10.0, 80.0].map(drift);
    assert!(late.abs() < 2.0 * early.abs(), "{early} {late}");
}

#[test]
fn a_step_that_drag_collapses_names_the_ball_and_the_zone() {
    // Verlet's method is used under a speed limit.
    for field in ["", "field.speed_limit = 100"] {
        let world = plane(&format!(
            "until = 10\n{field}
            zone = [{{ kind = 'viscosity', center = [0, 0], radius = 5, drag = 0.5 }}]
            ball = [{{ position = [1, 0], velocity = [1, 0] }},
                    {{ id = 'dust', position = [0, 0], velocity = [0, 1], mass = 1e-10 }}]"
        ));
        let error = Simulation::new(&world).run().unwrap_err().to_string();
        assert!(error.contains("the drag of a viscosity zone on ball \"dust\""), "{error}");
    }
}

#[test]
#[ignore = "a long run"]
fn a_gas_of_dimers_keeps_its_energy() {
    figure(
        "a gas of dimers",
        wander(&measured(&dimers(1000.0, ""), 10.0), Measurement::energy),
        0.01,
    );
}

#[test]
fn forces_that_depend_on_velocity_bring_no_drift_at_a_stated_step() {
    let speed = |formula: &str, step: f64| {
        let text = format!(
            "until = 2000\nfield.step = {step}\nball = [{{ id = 'a', position = [0, 0], velocity = [1, 0] }}]\nformula = {formula}"
        );
        Run::of(&plane(&text)).ball("a").velocity.norm() - 1.0
    };
    figure("a gyration at a radian a step", speed("{ x = 'vy', y = '-vx' }", 1.0), 1e-11);
    figure(
        "a gyration in an uneven field",
        speed("{ x = 'vy * (2 + sin(x))', y = '-vx * (2 + sin(x))' }", 0.1),
        0.02,
    );
}

#[test]
fn an_orbit_in_a_vortex_does_not_drift() {
    for (step, limit) in [("", 1e-9), ("field.step = 0.05", 1e-5)] {
        for walls in ["", "obstacle = [{ points = [[-0.1, -5], [-0.1, 5]] }]"] {
            let ball = ended(&plane(&format!(
                "until = 2000\n{step}\n{walls}
                zone = [{{ kind = 'vortex', center = [0, 0], radius = 10, radial = -1 }}]
                ball = [{{ position = [1, 0], velocity = [0, 0.9] }}]"
            )))
            .state()
            .balls[0]
                .clone();
            let energy = 0.5 * ball.velocity.norm_squared() + ball.position.xy().norm();
            figure(
                "the energy in a vortex",
                energy / 1.405 - 1.0,
                if walls.is_empty() { limit } else { 20.0 * limit + 1e-5 },
            );
        }
    }
}

#[test]
fn a_rotating_frame_matches_a_finer_integration() {
    let slope = |_, [x, y, vx, vy]: [f64; 4]| [vx, vy, 2.0 * vy - x * x * x, -2.0 * vx - y];
    let [x, ..] = integrate([1.0, 0.0, 0.0, 1.0], 30.0, slope);
    let text = "until = 30
        ball = [{ id = 'a', position = [1, 0], velocity = [0, 1] }]
        formula = { x = '2 * vy - x^3', y = '-2 * vx - y' }";
    figure(
        "Coriolis's force at the default step",
        Run::of(&plane(text)).ball("a").position.x - x,
        1e-9,
    );
}

#[test]
fn no_force_takes_a_body_past_the_speed_of_light_unless_that_is_allowed() {
    let end =
        |more: &str| ended(&plane(&format!("until = 1\nball = [{{ position = [0, 0] }}]\n{more}")));
    for pull in ["formula.x = '1e9'", "field.uniform = [1e9, 0]"] {
        let held = end(pull);
        assert_near(held.state().balls[0].velocity.x, Field::LIGHT_SPEED, 1.0);
        assert!(held.warnings()[0].contains("speed of light"));
        for lifted in ["field.faster_than_light = true", "field.gravity.constant = 1"] {
            assert_near(end(&format!("{pull}\n{lifted}")).state().balls[0].velocity.x, 1e9, 1.0);
        }
    }
}

#[test]
fn a_small_satellite_circles_the_earth_as_that_circles_the_sun() {
    let run = Run::of(&world(
        "profile = 'simple2d'
        table.edges = 'open'
        until = '24 h'
        field.gravity = true
        ball = [{ position = [0, 0], mass = 1.989e30, radius = 6.96e8 },
                { id = 'earth', position = [1.496e11, 0], velocity = [0, 29789], mass = 5.972e24, radius = 6.371e6 },
                { id = 'satellite', position = [1.49607e11, 0], velocity = [0, 37335], mass = 1000, radius = 1 }]",
    ));
    assert_near(
        (run.ball("satellite").position - run.ball("earth").position).xy().norm(),
        7e6,
        2e3,
    );
    assert!(run.times(EventKind::BallBall).is_empty());
}

#[test]
fn a_test_particle_rebounds_from_a_ball_and_does_not_move_it() {
    let run = Run::of(&plane(
        "until = 2
        ball = [{ id = 'a', position = [0, 0], velocity = [1, 0] }, { id = 'p', position = [1, 0], mass = 0 }]",
    ));
    assert_eq!((run.ball("a").velocity.x, run.ball("p").velocity.x), (1.0, 2.0));
    let charged = "ball = [{ position = [1, 1], mass = 0, charge = 1 }]";
    assert!(World::from_toml(charged).unwrap_err().to_string().contains("test particle"));
}

/// Two unit masses part at 2 m/s on a spring of stiffness 2, so that their gap grows by sin 2t, and `b` moves at
/// 1 − cos 2t. Once the spring is gone it keeps that. A speed limit calls for Verlet's method.
#[test]
fn a_step_ends_where_a_bond_snaps_or_loses_its_ball() {
    let end = 0.4_f64;
    let breaks = format!("breaking_tension = {}", 2.0 * libm::sin(2.0 * end));
    let edge = end + 0.5 * libm::sin(2.0 * end);
    let swallows = format!("zone = [{{ kind = 'annihilation', rect = [[{edge}, -1], [9, 1]] }}]");
    for method in ["", "field.speed_limit = 9"] {
        for (bond, zone) in [(&breaks[..], ""), ("damping = 0", &swallows[..])] {
            let sim = ended(&plane(&format!(
                "until = 1\n{method}\n{zone}
                ball = [{{ id = 'a', position = [0, 0], velocity = [2, 0] }}, {{ id = 'b', position = [-1, 0] }}]
                bond = [{{ balls = ['a', 'b'], stiffness = 2, {bond} }}]"
            )));
            let error = sim.state().ball("b").unwrap().velocity.x - (1.0 - libm::cos(2.0 * end));
            assert!(error.abs() < 5e-4, "{method}, {bond}: {error}");
        }
    }
}

/// A body falls through a region without force, and comes out at the speed with which it went in. The others are far
/// and light, and make a crowd that needs a tree.
#[test]
fn a_cutoff_is_not_stepped_over_in_a_crowd() {
    let sim = ended(&plane(
        "until = 3\nphysics.collisions = false\nfield.gravity = { constant = 1, cutoff = 0.5 }
        ball = [{ id = 'a', position = [0, 0], pinned = true }, { id = 'b', position = [1.5, 0], velocity = [0, 0.2] }]
        fill = [{ kind = 'lattice', columns = 600, origin = [-3000, 1000], spacing = 1, mass = 1e-9 }]",
    ));
    let state = sim.state();
    let ball = state.ball("b").unwrap();
    let energy = 0.5 * ball.velocity.norm_squared() - 1.0 / ball.position.xy().norm();
    assert!((energy - (0.02 - 1.0 / 1.5)).abs() < 0.05, "{energy}");
}
