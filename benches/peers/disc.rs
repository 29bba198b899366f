//! Bodies spread evenly over the unit disc or in a Plummer sphere, and the error of the forces among them.

use carom::{Field, NewBall, Profile, Simulation, Vec3, World};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// The x and y of each, and its charge and moment of ±1, in no order.
pub fn bodies(count: usize) -> Vec<[f64; 4]> {
    let mut random = Pcg64::seed_from_u64(1);
    let mut signed = || random.next_u64() as i64 as f64 / i64::MAX as f64;
    let square =
        std::iter::repeat_with(|| [signed(), signed(), signed().signum(), signed().signum()]);
    square.filter(|[x, y, ..]| x * x + y * y < 1.0).take(count).collect()
}

/// A field with no force yet, whose steps are too short to change the disc.
pub fn field(theta: f64) -> Field {
    let mut field = Field::new(1e-12);
    field.theta = theta;
    field
}

/// The bodies have a mass of 1, and do not collide.
pub fn world(bodies: &[[f64; 4]], field: Field) -> World {
    let mut physics = World::builder(Profile::Simple2d).build().unwrap().physics().clone();
    physics.collisions = false;
    let mut world = World::builder(Profile::Simple2d).open().physics(physics).field(field);
    for (number, &[x, y, charge, moment]) in bodies.iter().enumerate() {
        let body = NewBall::at(number.to_string(), [x, y]);
        world = world.ball(body.mass(1.0).charge(charge).moment(moment));
    }
    world.build().unwrap()
}

/// 100,000 equal masses in a Plummer sphere.
pub fn plummer(theta: f64) -> World {
    let text = format!(
        "profile = 'simple3d'\nphysics.collisions = false\nfield = {{ gravity.constant = 1, step = 1e-12, theta = {theta} }}
         fill = [{{ kind = 'plummer', count = 100000, scale = 1, total_mass = 1, radius = 1e-4 }}]"
);
    World::from_toml(&text).unwrap()
}

pub fn accelerations(world: &World) -> Vec<Vec3> {
    let mut sim = Simulation::new(world);
    sim.step().unwrap();
    sim.segments().iter().map(|segment| segment.acceleration).collect()
}

/// The root mean square of the bodies' relative errors, and their 99th percentile.
pub fn errors(world: &World, exact: &[Vec3]) -> [f64; 2] {
    let pairs = accelerations(world).into_iter().zip(exact);
    let mut squares: Vec<f64> =
        pairs.map(|(a, b)| (a - b).norm_squared() / b.norm_squared()).collect();
    squares.sort_by(f64::total_cmp);
    [squares.iter().sum::<f64>() / squares.len() as f64, squares[squares.len() * 99 / 100]]
        .map(f64::sqrt)
}
