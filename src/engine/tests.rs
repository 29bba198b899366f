//! Each fast path, against the general path that it stands in for; and walls that move.

use std::sync::Arc;

use super::{BroadPhaseKind, Simulation, resolve};
use crate::laws::StandardLaws;
use crate::math::Vec3;
use crate::model::{Command, Event, EventKind, World};

fn world(rest: &str) -> World {
    World::from_toml(&format!("profile = 'simple2d'\n{rest}")).unwrap()
}

fn gas(count: usize, rest: &str) -> World {
    let fill = format!("kind = 'gas', count = {count}, radius = 0.5, mass = 1, rms_speed = 1");
    world(&format!("fill = [{{ {fill} }}]\n{rest}"))
}

fn spheres(rest: &str) -> World {
    let fill = "fill = [{ kind = 'gas', count = 170, radius = 0.5, mass = 1, rms_speed = 1 }]";
    World::from_toml(&format!("profile = 'simple3d'\n{fill}\n{rest}")).unwrap()
}

/// Spheres that are dense enough for neighbour lists in a cube of side 9.
fn liquid(rest: &str) -> World {
    let fill = "kind = 'gas', count = 450, radius = 0.5, mass = 1, rms_speed = 1";
    let world = World::from_toml(&format!("profile = 'simple3d'\nfill = [{{ {fill} }}]\n{rest}"));
    let world = world.unwrap();
    assert!(Simulation::new(&world).cache.broad.neighbours.is_some());
    world
}

/// Steps both, and compares every bit of what they report. `Debug` tells the two zeros apart.
fn step_both([fast, general]: [&mut Simulation; 2]) -> Option<Event> {
    let told = |sim: &mut Simulation| {
        let event = sim.step().unwrap();
        let started = sim.started().iter().map(|&ball| (ball, sim.segments().of(ball as usize)));
        (event, format!("{:?}", started.collect::<Vec<_>>()))
    };
    let ours = told(fast);
    assert_eq!(ours, told(general), "at event {}", fast.events());
    ours.0
}

/// Whether the collision that is due next would take the fast path.
fn bounces(sim: &Simulation) -> bool {
    let mut sim = sim.clone();
    let next = sim.cache.schedule.next(&mut sim.state, &mut sim.cache.broad, f64::MAX);
    next.is_some_and(|due| {
        resolve::gas::resolve(due, &mut sim.state, &mut sim.cache, &mut sim.latest)
    })
}

#[test]
fn gases_have_the_bits_of_all_pairs() {
    const PERIODIC: &str = "table = { size = [12, 11], edges = 'periodic' }\n";
    let mixed =
        "fill = [{ kind = 'gas', count = 90, radius = [0.2, 0.5], density = 1, rms_speed = 1 }]";
    let two_sizes =
        "fill = [{ kind = 'gas', name = 'big', count = 20, radius = 0.8, rms_speed = 1 },
                             { kind = 'gas', count = 130, radius = 0.1, rms_speed = 1 }]";
    let worlds = [
        ("dense", gas(90, PERIODIC)),
        ("jammed", gas(132, PERIODIC)),
        ("touching often", gas(90, &format!("{PERIODIC}contact.tolerance = 0.002"))),
        ("dilute", gas(50, "table = { size = [90, 40], edges = 'periodic' }")),
        ("lossy", gas(90, &format!("{PERIODIC}physics.e_ball = 0.6"))),
        ("mixed", world(&format!("{PERIODIC}{mixed}"))),
        ("of two sizes", world(&format!("table.size = [12, 12]\n{two_sizes}"))),
        (
            "rough",
            gas(90, &format!("{PERIODIC}physics = {{ mu_ball = 0.05, e_tangential = 0.5 }}")),
        ),
        (
            "with a pin",
            gas(
                80,
                &format!("{PERIODIC}ball = [{{ position = [6, 6], radius = 0.5, pinned = true }}]"),
            ),
        ),
        (
            "with a piston",
            gas(
                70,
                "table.size = [16, 13]\nobstacle = [{ side = 'x_max', motion.velocity = [-0.05, 0] }]",
            ),
        ),
        ("of spheres", spheres("table = { size = [6, 6.5, 7], edges = 'periodic' }")),
        ("of dense spheres", liquid("table = { size = [9, 9, 9], edges = 'periodic' }")),
        ("of dense spheres in a box", liquid("table.size = [9, 9, 9]")),
        ("of rough spheres in a box", spheres("table.size = [7, 7, 7]\nphysics.mu_ball = 0.1")),
        ("boxed", gas(90, "table.size = [12, 13]\nphysics.e_cushion = 0.9")),
        (
            "with a wall",
            gas(70, "table.size = [14, 14]\nobstacle = [{ points = [[3, 3], [9, 8]] }]"),
        ),
        (
            "with a sun",
            gas(
                70,
                "table.size = [17, 17]\nball = [{ id = 'sun', position = [8, 8], radius = 4, mass = 9 }]",
            ),
        ),
    ];
    for (name, world) in worlds {
        let mut sims = [BroadPhaseKind::Automatic, BroadPhaseKind::AllPairs]
            .map(|broad_phase| Simulation::start(&world, None, broad_phase));
        assert!(sims[1].segments().lines().is_empty());
        let mut fast = 0;
        for event in 0..4000 {
            fast += usize::from(event % 40 == 0 && bounces(&sims[0]));
            step_both(sims.each_mut()).unwrap();
        }
        assert!(fast >= 10, "{name}: only {fast} of 100 events took the fast path");
    }
}

#[test]
fn a_gas_that_commands_disturb_has_the_bits_of_all_pairs() {
    let world = gas(
        90,
        "table = { size = [13, 13], edges = 'periodic' }
         command = [
           { time = 0.5, kind = 'set', ball = 'gas-3', parameter = 'mass', value = 7 },
           { time = 1.0, kind = 'set', ball = 'gas-4', parameter = 'radius', value = 0.3 },
           { time = 1.5, kind = 'set_velocity', ball = 'gas-5', velocity = [1, 0], spin = [0, 0, 2] },
           { time = 1.7, kind = 'remove', ball = 'gas-6' },
           { time = 2.0, kind = 'set_velocity', ball = 'gas-5', velocity = [0, 1] },
         ]",
    );
    let mut sims = [BroadPhaseKind::Automatic, BroadPhaseKind::AllPairs]
        .map(|broad_phase| Simulation::start(&world, None, broad_phase));
    let mut unpacked = false;
    while step_both(sims.each_mut()).unwrap().time < 20.0 {
        unpacked |= sims[0].segments().lines().is_empty();
    }
    assert!(unpacked);
    assert_eq!(sims[0].counts().of(EventKind::Command), 5);
}

#[test]
fn neighbour_lists_outlast_commands_and_give_way_to_a_drift() {
    let world = liquid(
        "table = { size = [9, 9, 9], edges = 'periodic' }
         command = [
           { time = 0.2, kind = 'set', ball = 'gas-4', parameter = 'radius', value = 0.3 },
           { time = 0.3, kind = 'remove', ball = 'gas-6' },
           { time = 0.4, kind = 'set_velocity', ball = 'gas-5', velocity = [3, 0, 1] },
         ]",
    );
    let mut sims = [BroadPhaseKind::Automatic, BroadPhaseKind::AllPairs]
        .map(|broad_phase| Simulation::start(&world, None, broad_phase));
    while step_both(sims.each_mut()).unwrap().time < 1.0 {}
    assert_eq!(sims[0].counts().of(EventKind::Command), 3);

    let mut sim = Simulation::new(&world);
    for ball in sim.state().balls {
        let velocity = ball.velocity + Vec3::new(50.0, 0.0, 0.0);
        sim.apply(Command::SetVelocity { ball: ball.id.to_string(), velocity, spin: ball.spin })
            .unwrap();
    }
    sim.run_until(0.1).unwrap();
    assert!(sim.cache.broad.neighbours.is_none());
}

#[test]
fn a_gas_large_enough_to_prefetch_has_the_bits_of_whole_segments() {
    // A ball in a corner that would merge keeps a gas from the fast paths, and changes nothing until it is hit.
    let fill = "fill = [{ kind = 'gas', count = 16000, radius = 0.5, rms_speed = 1, rect = [[0, 0], [160, 160]] }]";
    let mut sims = [false, true].map(|merges| {
        let far =
            format!("{{ id = 'far', position = [179, 179], radius = 0.5, merge = {merges} }}");
        Simulation::new(&world(&format!("table.size = [180, 180]\nball = [{far}]\n{fill}")))
    });

    assert!(bounces(&sims[0]) && !bounces(&sims[1]));
    (0..5000).for_each(|_| _ = step_both(sims.each_mut()).unwrap());
}

#[test]
fn shared_kicks_have_the_bits_of_one_ball_at_a_time() {
    for collisions in [false, true] {
        let world = gas(
            2500,
            &format!(
                "table.size = [300, 300]
                 physics.collisions = {collisions}
                 ball = [{{ id = 'pin', position = [150, 150], mass = 100, pinned = true }}]
                 field = {{ step = 0.05, speed_limit = 1.5, cull_radius = 400, gravity.constant = 1 }}"
            ),
        );
        // Laws of one's own take the general path.
        let mut sims =
            [Simulation::new(&world), Simulation::with_laws(&world, Arc::new(StandardLaws))];
        sims[0].set_threads(2);
        while sims[0].counts().of(EventKind::Tick) < 5 {
            step_both(sims.each_mut()).unwrap();
        }
        assert!(
            !sims[0].scratch.pass.restarted.is_empty() && sims[1].scratch.pass.restarted.is_empty()
        );
    }
}

/// Runs a planar world for 5 s while its first obstacle moves along x at 0.5 m/s.
fn with_piston(balls: &str) -> (Vec<Event>, Vec<Vec3>) {
    let piston = "obstacle = [{ points = [[0, -9], [0, 9]], restitution = 0.8, motion.velocity = [0.5, 0] }]";
    let mut sim =
        Simulation::new(&world(&format!("table.edges = 'open'\n{piston}\nball = [{balls}]")));

    let events = std::iter::from_fn(|| sim.step_until(5.0).unwrap()).collect();
    (events, sim.segments().iter().map(|segment| segment.velocity).collect())
}

#[test]
fn a_moving_wall_gives_a_ball_the_rebound_of_its_own_frame() {
    // The gap of 1.5 m closes at 1.5 m/s, and the ball leaves at u + e·(u − v).
    let (events, velocities) =
        with_piston("{ id = 'a', position = [2, 0], velocity = [-1, 0.25], radius = 0.5 }");
    assert!(events.len() == 1 && (events[0].time - 1.0).abs() < 1e-12, "{events:?}");
    assert!(
        (velocities[0] - Vec3::new(0.5 + 0.8 * 1.5, 0.25, 0.0)).norm() < 1e-12,
        "{velocities:?}"
    );
}

#[test]
fn a_moving_wall_finds_a_row_at_rest_and_sends_the_blow_along_it() {
    let (events, velocities) = with_piston(
        "{ id = 'a', position = [1.5, 0], radius = 0.5 }, { id = 'b', position = [2.5, 0], radius = 0.5 }",
    );
    assert!((events[0].time - 2.0).abs() < 1e-12, "{events:?}");
    // The first ball hands each blow on, and then takes another.
    assert!(velocities.iter().all(|velocity| (velocity.x - 0.9).abs() < 1e-12), "{velocities:?}");
}
