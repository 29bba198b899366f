//! Times rapier on the pile that `benches/peers` sends to standard input, as one line of JSON.
//!
//! The step is halved from rapier's usual 1/60 s until no overlap, after any step, is deeper than the one
//! given. One line goes back: the seconds that the steps took, the step, and the deepest overlap.

use std::time::Instant;

use rapier2d_f64::prelude::*;
use serde::Deserialize;

const USUAL_STEP: f64 = 1.0 / 60.0;

#[derive(Deserialize)]
struct Pile {
    size: [f64; 2],
    gravity: f64,
    radius: f64,
    mass: f64,
    restitution: f64,
    friction: f64,
    /// Each as x, y, vx and vy.
    discs: Vec<[f64; 4]>,
    until: f64,
    overlap: f64,
}

impl Pile {
    fn world(&self, step: f64) -> PhysicsWorld {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, -self.gravity);
        // Its contacts are springs with some slack, which a shorter step alone would leave as soft as before.
        let tuning = &mut world.integration_parameters;
        tuning.dt = step;
        tuning.contact_softness.natural_frequency *= USUAL_STEP / step;
        tuning.static_contact_softness.natural_frequency *= USUAL_STEP / step;
        tuning.length_unit = 2.0 * self.radius;
        tuning.normalized_allowed_linear_error = 0.1 * self.overlap / tuning.length_unit;
        tuning.normalized_contact_recycle_distance = 0.0;
        let fastest = 2.0 * (2.0 * self.gravity * self.size[1]).sqrt();
        tuning.normalized_prediction_distance = fastest * step / tuning.length_unit;

        let surface =
            |shape: ColliderBuilder| shape.restitution(self.restitution).friction(self.friction);
        let [x, y] = self.size.map(|side| 0.5 * side);
        for [across, up] in [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]] {
            let centre = Vector::new(x + 2.0 * x * across, y + 2.0 * y * up);
            world.insert_collider(surface(ColliderBuilder::cuboid(x, y)).translation(centre), None);
        }
        let inertia = 0.4 * self.mass * self.radius * self.radius;
        let sphere = MassProperties::new(Vector::ZERO, self.mass, inertia);
        for &[x, y, vx, vy] in &self.discs {
            let body = RigidBodyBuilder::dynamic().translation(Vector::new(x, y));
            let disc = surface(ColliderBuilder::ball(self.radius)).mass_properties(sphere);
            world.insert(body.linvel(Vector::new(vx, vy)), disc);
        }
        world
    }

    fn deepest_overlap(&self, world: &PhysicsWorld) -> f64 {
        let mut centres: Vec<Vector> =
            world.bodies.iter().map(|(_, body)| body.translation()).collect();
        centres.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
        let ([width, height], diameter) = (self.size, 2.0 * self.radius);
        let mut deepest: f64 = 0.0;
        for (index, &own) in centres.iter().enumerate() {
            let wall = own.x.min(width - own.x).min(own.y).min(height - own.y);
            let near = centres[index + 1..].iter().take_while(|other| other.x - own.x < diameter);
            let nearest = near.map(|&other| own.distance_squared(other)).fold(f64::MAX, f64::min);
            deepest = deepest.max(self.radius - wall).max(diameter - nearest.sqrt());
        }
        deepest
    }

    /// The seconds that the steps took and the deepest overlap, unless one was too deep.
    fn run(&self, step: f64) -> Option<(f64, f64)> {
        let (mut world, mut seconds, mut deepest) = (self.world(step), 0.0, 0.0);
        for number in 0..(self.until / step).ceil() as u64 {
            let start = Instant::now();
            world.step();
            seconds += start.elapsed().as_secs_f64();
            deepest = self.deepest_overlap(&world).max(deepest);
            if deepest > self.overlap {
                let time = number as f64 * step;
                eprintln!(
                    "rapier's step of {step:.1e} s overlaps by {deepest:.1e} m at {time:.3} s"
                );
                return None;
            }
        }
        Some((seconds, deepest))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pile: Pile = serde_json::from_str(&std::io::stdin().lines().next().ok_or("no pile")??)?;
    let mut steps = (0..16).map(|halvings| USUAL_STEP / f64::from(1 << halvings));
    let (step, (seconds, overlap)) =
        steps.find_map(|step| Some((step, pile.run(step)?))).ok_or("no step is short enough")?;
    println!("{seconds} {step} {overlap}");
    Ok(())
}
