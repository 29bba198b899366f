//! The tolerances, and the longest fixed step, that suit a world's own lengths, speeds and forces. Nothing here has a
//! size of its own, so a world scaled by a power of two gets exactly scaled settings.

use rustc_hash::FxHashMap;

use super::sandbox::stretch;
use super::validate::{every_ball, set_later};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, max, min};
use crate::model::{
    Acts, Ball, Bond, Command, Effect, Field, Motion, PairForce, Parameter, Settings, Solid,
    Variables, World,
};

fn radii(world: &World) -> impl Iterator<Item = f64> {
    every_ball(world).map(|ball| ball.radius).chain(set_later(world, Parameter::Radius))
}

/// What stands for the radius of a point: a hundredth of the size of its surroundings.
pub fn point_radius(world: &World) -> f64 {
    let (mut all, axes) = (Bounds::<3>::EMPTY, world.space().axes());
    for edge in &world.obstacles.edges[..world.obstacles.originals] {
        let solid =
            if let Solid::Hollow(round) = edge.solid { Solid::Ball(round) } else { edge.solid };
        let [low, high] = [0, 1].map(|end| {
            [0, 1, 2]
                .map(|axis| Some(solid.extent(axis)[end]).filter(|x| x.is_finite()).unwrap_or(0.0))
        });
        all = all.with(Bounds { low, high });
    }
    let walled = max(
        if all == Bounds::EMPTY { 0.0 } else { all.diagonal(axes) },
        Vec3::from(world.table.sides()).norm(),
    );
    // With no walls a point can meet only the other balls.
    let spread = || {
        // The median, which one far body does not change. Fuzz case: `points-and-a-far-body`.
        let typical = || {
            let distances =
                world.starts.iter().map(|start| world.space().project(start.position).norm());
            let mut distances: Vec<f64> = distances.filter(|&distance| distance > 0.0).collect();
            distances.sort_unstable_by(f64::total_cmp);
            distances.get(distances.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
        };
        radii(world)
            .filter(|&radius| radius > 0.0)
            .reduce(min)
            .map_or_else(typical, |radius| 100.0 * radius)
    };
    0.01 * Some(walled)
        .filter(|&size| size > 0.0)
        .or_else(|| Some(spread()).filter(|&size| size > 0.0))
        .unwrap_or(1.0)
}

/// The least radius that any ball will have. An empty world is scaled as for a pool ball.
pub fn smallest_radius(world: &World) -> f64 {
    let point = radii(world).any(|radius| radius == 0.0).then(|| point_radius(world));
    (radii(world).filter(|&radius| radius > 0.0).chain(point))
        .chain(world.fracture().map(|fracture| fracture.smallest))
        .reduce(min)
        .unwrap_or(super::PhysicsPreset::Pool.ball().0)
}

/// The greatest radius that any ball will have.
pub fn largest_radius(world: &World) -> f64 {
    radii(world).fold(0.0, max)
}

/// The contact tolerances, where the `tolerance` itself may be stated.
pub fn settings(world: &World, tolerance: Option<f64>) -> Settings {
    let radius = smallest_radius(world);
    if world.space().has_slate() {
        let gravities = every_ball(world).map(|ball| ball.physics.gravity);
        let gravity = gravities.chain(set_later(world, Parameter::Gravity)).reduce(max);
        let gravity = gravity.unwrap_or(world.physics.gravity);
        return Settings::on_cloth(radius, max(gravity, pressing(world)));
    }
    // A small swing must still be far larger than the tolerance.
    let swings =
        world.wall_motions().map(|motion| motion.amplitude.norm()).filter(|&swing| swing > 0.0);
    let radius = min(radius, max(swings.fold(f64::INFINITY, min), 0.01 * radius));
    Settings::in_field(radius, typical_speed(world), pressing(world), tolerance)
}

/// Of the balls at the start, of those that commands set moving, and of those that walls, heat and growth would.
fn squared_speeds(world: &World) -> impl Iterator<Item = f64> {
    let later = world.commands.iter().map(|(_, command)| match command {
        Command::Strike { strike, .. } => strike.speed * strike.speed,
        Command::SetVelocity { velocity, .. } => velocity.norm_squared(),
        Command::Add { motion, .. } => motion.velocity.norm_squared(),
        _ => 0.0,
    });
    let walls = world.wall_motions().map(|motion| motion.top_speed() * motion.top_speed());
    let (hottest, axes) = (world.temperatures().fold(0.0, max), world.space().axes() as f64);
    let stirred = every_ball(world).filter(|ball| ball.mass > 0.0 && !ball.pinned);
    let stirred =
        stirred.map(move |ball| max(axes * hottest / ball.mass, ball.growth * ball.growth));
    world
        .starts
        .iter()
        .map(|start| start.velocity.norm_squared())
        .chain(later)
        .chain(walls)
        .chain(stirred)
}

/// The root-mean-square speed of the balls that move, or that commands set moving.
fn typical_speed(world: &World) -> f64 {
    let least = Parameter::MAGNITUDES[0];
    let (sum, count) = (squared_speeds(world).filter(|&square| square >= least * least))
        .fold((0.0, 0.0), |(sum, count), square| (sum + square, count + 1.0));
    (sum / max(count, 1.0)).sqrt()
}

/// One pair force: its law, what a ball brings to it, and whether it falls as 1/r⁴.
struct Law {
    force: PairForce,
    source: fn(&Ball) -> f64,
    steep: bool,
}

impl Law {
    fn all(field: &Field) -> impl Iterator<Item = Self> {
        let law =
            |force: Option<PairForce>, source, steep| Some(Self { force: force?, source, steep });
        let gravity = field.gravity.map(|force| PairForce { constant: -force.constant, ..force });
        [
            law(gravity, Ball::inertial_mass as fn(&Ball) -> f64, false),
            law(field.coulomb, |ball| ball.charge, false),
            law(field.magnetic, |ball| ball.moment, true),
        ]
        .into_iter()
        .flatten()
    }

    /// The distance that stands for `distance` once the force is softened and cut off.
    fn eased(&self, distance: f64) -> f64 {
        let distance = max(distance, self.force.cutoff);
        (distance * distance + self.force.softening * self.force.softening).sqrt()
    }

    /// The size of the force between unit sources, at an eased distance.
    fn strength(&self, eased: f64) -> f64 {
        let square = eased * eased;
        self.force.constant.abs() / if self.steep { square * square } else { square }
    }
}

/// About the greatest acceleration with which the fields press a ball against another, or on a wall.
fn pressing(world: &World) -> f64 {
    let field = &world.field.unwrap_or(Field::new(0.0));
    let smallest = smallest_radius(world);
    let pairs = Law::all(field).map(|law| {
        let pull = |source: f64, radius| source.abs() * law.strength(law.eased(radius + smallest));
        let (mut response, mut single, mut net, mut area) = (0.0, 0.0, 0.0, 0.0);
        for ball in every_ball(world).filter(|ball| ball.physics.collisions) {
            let source = (law.source)(ball);
            response = max(response, source.abs() * ball.inv_mass());
            single = max(single, pull(source, ball.radius));
            (net, area) = (net + source, area + ball.radius * ball.radius);
        }
        // At the surface of the strongest body, or of all of them in one pile.
        response * max(single, pull(net, area.sqrt()))
    });
    let zones = world.zones().iter().map(|zone| match zone.effect {
        Effect::Field { acceleration: [x, y] } | Effect::Vortex { radial: x, tangential: y } => {
            Vec3::new(x, y, 0.0).norm()
        }
        Effect::SpatialField { acceleration } => Vec3::from(acceleration).norm(),
        Effect::Chaos { strength, .. } => strength,
        _ => 0.0,
    });
    let bonds = world.bonds().iter().map(|bond| {
        let stretch = stretch(bond, world);
        let stretch = if bond.slack { max(stretch, 0.0) } else { stretch.abs() };
        let lighter = bond.balls.iter().map(|&index| world.balls[index as usize].inv_mass());
        bond.stiffness * (stretch + bond.amplitude * bond.rest_length) * lighter.fold(0.0, max)
    });
    let parts = [
        zones.fold(0.0, max),
        bonds.fold(0.0, max),
        driving(world),
        world.wall_motions().fold(0.0, |most, motion| max(most, motion.top_acceleration())),
    ];
    pairs.chain(parts).fold(field.uniform.norm(), |sum, pull| sum + pull)
}

/// The mobility of each ball at the least mass that it has, or that a command gives it.
fn greatest_mobilities(world: &World) -> Vec<f64> {
    let mut least: FxHashMap<Option<&str>, f64> = FxHashMap::default();
    for (_, command) in world.commands.iter() {
        if let Command::Set { ball, parameter: Parameter::Mass, value } = command {
            let mass = least.entry(ball.as_deref()).or_insert(*value);
            *mass = min(*mass, *value);
        }
    }
    let greatest = |ball: &Ball| {
        let later = [None, Some(ball.id.as_str())].into_iter().filter_map(|id| least.get(&id));
        if ball.pinned { 0.0 } else { 1.0 / later.copied().fold(ball.mass, min) }
    };
    world.balls.iter().map(greatest).collect()
}

/// Each ball, with the motion that it starts or is added in.
fn every_start(world: &World) -> impl Iterator<Item = (&Ball, Motion)> {
    let added = world.commands.iter().filter_map(|(_, command)| match command {
        Command::Add { ball, motion } => Some((ball, *motion)),
        _ => None,
    });
    world.balls.iter().zip(world.starts.iter()).chain(added)
}

/// The greatest acceleration that a formula gives a ball as it starts.
fn driving(world: &World) -> f64 {
    let sizes = world.sandbox.formulas.iter().flat_map(|formula| {
        every_start(world).map(move |(ball, start)| {
            let at = Variables::of(ball, start.position, start.velocity, 0.0);
            Vec3::new(
                formula.x.eval(&at),
                formula.y.eval(&at),
                formula.z.as_ref().map_or(0.0, |z| z.eval(&at)),
            )
            .norm()
                * match formula.acts {
                    Acts::Acceleration => 1.0,
                    Acts::Force => ball.inv_mass(),
                    Acts::Electric => ball.charge.abs() * ball.inv_mass(),
                }
        })
    });
    sizes.filter(|size| size.is_finite()).fold(0.0, max)
}

/// The longest step that the bonds allow, and the bond that sets it. It is 1/(ω + γ), where ω and γ
/// bound the frequency and the damping rate of every mode; Verlet's method fails at about twice that.
pub fn bond_step(world: &World) -> Option<(f64, usize)> {
    world.bonds().first()?;
    let (mobilities, fastest) = (greatest_mobilities(world), squared_speeds(world).fold(0.0, max));
    // A bond that stiffens is taken at twice its rest length, or as far as it could be stretched if its
    // balls parted at twice the greatest speed in the world, and then by the uniform field.
    let uniform = world.field.map_or(0.0, |field| field.uniform.norm());
    let stiffness = |bond: &Bond| {
        let [a, b] = bond.balls.map(|index| mobilities[index as usize]);
        let scale = bond.stiffness * bond.rest_length * bond.rest_length * (a + b);
        if bond.exponent == 1.0 || scale == 0.0 {
            return bond.stiffness;
        }
        let power = bond.exponent + 1.0;
        let stored = libm::pow(stretch(bond, world).abs() / bond.rest_length, power);
        let thrown = libm::pow(stored + 2.0 * fastest * power / scale, 1.0 / power);
        let hung = libm::pow(uniform * bond.rest_length * power / scale, 1.0 / bond.exponent);
        let strain = max(1.0, thrown + hung);
        bond.stiffness * bond.exponent * libm::pow(strain, bond.exponent - 1.0)
    };
    let mut rates = vec![[0.0; 2]; world.balls.len()];
    for bond in world.bonds() {
        for index in bond.balls.map(|index| index as usize) {
            rates[index][0] += stiffness(bond) * mobilities[index];
            rates[index][1] += bond.damping * mobilities[index];
        }
    }
    let steps = world.bonds().iter().map(|bond| {
        let [a, b] = bond.balls.map(|index| rates[index as usize]);
        1.0 / ((a[0] + b[0]).sqrt() + a[1] + b[1])
    });
    steps.zip(0..).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The longest step that soft contacts allow, a quarter of the shortest, and the pair that sets it.
pub fn soft_step(world: &World) -> Option<(f64, [&Ball; 2])> {
    let meeting = || every_ball(world).filter(|ball| ball.physics.collisions);
    let compliance = |ball: &Ball| {
        let material = ball.material();
        let hot = material.melting.and_then(|melting| melting.young).unwrap_or(0.0);
        let give = |young| (1.0 - material.poisson * material.poisson) / max(young, hot);
        material.young.map_or(0.0, give)
    };
    meeting().find(|ball| ball.is_soft())?;
    // Balls close at up to the fastest one's speed plus a typical one's, and may first fall.
    let fastest = every_start(world).map(|(_, start)| start.velocity.norm()).fold(0.0, max);
    let region = every_start(world).fold(Bounds::<3>::EMPTY, |all, (ball, start)| {
        all.with(Bounds::around(start.position, ball.radius))
    });
    let uniform = world.field.map_or(0.0, |field| field.uniform.norm());
    let drop = min(region.diagonal(world.space().axes()), Parameter::MAGNITUDES[1]);
    let work = max(uniform * drop, pressing(world) * largest_radius(world));
    let speed = fastest + typical_speed(world) + (2.0 * work).sqrt();
    let time = |[a, b]: [&Ball; 2]| {
        // Hertz: the overlap peaks at R·(15mv²/16ER³)^⅖, and the contact lasts 2.943 of it over v.
        let (mass, radius) =
            (1.0 / (a.inv_mass() + b.inv_mass()), 1.0 / (1.0 / a.radius + 1.0 / b.radius));
        let inertia =
            15.0 / 16.0 * mass * (compliance(a) + compliance(b)) / (radius * radius * radius);
        // However gently they meet, they are taken to overlap by 10⁻⁴ R.
        let speed = max(speed, (1e-10 / inertia).sqrt());
        let time = 2.943 * radius * libm::pow(inertia * speed * speed, 0.4) / speed;
        if mass.is_finite() { time } else { f64::INFINITY }
    };
    let soft = || meeting().filter(|ball| ball.is_soft());
    let quickest = soft().min_by(|a, b| time([a, a]).total_cmp(&time([b, b])))?;
    let stiffest = soft().min_by(|a, b| compliance(a).total_cmp(&compliance(b)))?;
    let pairs = meeting().flat_map(|ball| [[quickest, ball], [stiffest, ball]]);
    let pairs = pairs.filter(|[a, b]| !std::ptr::eq(*a, *b));
    pairs.map(|pair| (0.25 * time(pair), pair)).min_by(|a, b| a.0.total_cmp(&b.0))
}
