//! Rings, disc galaxies and Plummer clusters, set moving so that they start in balance with gravity.

use std::f64::consts::TAU;

use super::Room;
use super::scatter::Scatter;
use crate::field::{Forces, Source};
use crate::math::random::Random;
use crate::math::{UP, Vec3, ZERO, heading, max, min};
use crate::model::{Ball, Field, Motion, PairForce, Roster, Space};
use crate::scenario::validate::{self, Fault};

/// How the number of balls in a unit of area falls with the distance r from the centre.
#[derive(Clone, Copy, Debug)]
pub enum Profile {
    /// Not at all. A ring of no width is evenly spaced.
    Ring,
    /// As exp(−r/scale).
    Disc { scale: f64 },
    /// As (1 + r²/scale²)⁻², which is Plummer's sphere seen from afar. In a volume it is the sphere itself.
    Plummer { scale: f64 },
}

#[derive(Clone, Debug)]
pub struct Orbits {
    pub profile: Profile,
    /// The least and greatest distance from the centre.
    pub extent: [f64; 2],
    pub centre: Vec3,
    /// The id of a ball at the centre, whose pull and velocity count.
    pub around: Option<String>,
    pub clockwise: bool,
}

impl Profile {
    /// The distance within which lies this `share` of the balls between `inner` and `outer`.
    fn distance(self, [inner, outer]: [f64; 2], share: f64, space: Space) -> f64 {
        let mix = |of: &dyn Fn(f64) -> f64| of(inner) * (1.0 - share) + of(outer) * share;
        let distance = match self {
            Self::Ring => mix(&|r| r * r).sqrt(),
            Self::Plummer { scale } if space.is_volume() => {
                let within = mix(&|r| libm::pow(1.0 + (scale / r) * (scale / r), -1.5));
                scale / (libm::pow(within, -2.0 / 3.0) - 1.0).sqrt()
            }
            Self::Plummer { scale } => {
                let beyond = mix(&|r| 1.0 / (1.0 + (r / scale) * (r / scale)));
                scale * max(0.0, 1.0 / beyond - 1.0).sqrt()
            }
            Self::Disc { scale } => {
                let beyond = |r: f64| (1.0 + r / scale) * libm::exp((inner - r) / scale);
                let wanted = mix(&beyond);
                let (mut near, mut far) = (inner, min(outer, inner + 50.0 * scale));
                for _ in 0..40 {
                    let middle = 0.5 * (near + far);
                    *if beyond(middle) > wanted { &mut near } else { &mut far } = middle;
                }
                far
            }
        };
        distance.clamp(inner, outer)
    }
}

/// What the balls go round.
#[derive(Clone, Copy)]
pub(super) struct Hub {
    centre: Vec3,
    velocity: Vec3,
    mass: f64,
}

impl Orbits {
    pub(super) fn hub(&self, room: &Room, roster: &mut Roster) -> Result<Hub, Fault> {
        let space = room.world.space();
        if self.centre.z != 0.0 && !space.is_volume() {
            return Err(room
                .place
                .fault("center", "a center with a z needs profile = \"simple3d\""));
        }
        let Some(id) = &self.around else {
            return Ok(Hub { centre: self.centre, velocity: ZERO, mass: 0.0 });
        };
        let index = (roster.find(&room.world.balls, id))
            .ok_or_else(|| room.place.fault("around", validate::unknown_ball(room.world, id)))?;
        let (start, mass) = (room.world.starts.of(index), room.world.balls[index].mass);
        Ok(Hub {
            centre: space.along_axes(start.position),
            velocity: space.along_axes(start.velocity),
            mass,
        })
    }

    pub(super) fn points(
        &self,
        room: &Room,
        Hub { centre, .. }: Hub,
        radii: &[f64],
        random: &mut Random,
    ) -> Result<Vec<Vec3>, Fault> {
        let [inner, outer] = self.extent;
        if let Profile::Disc { scale } | Profile::Plummer { scale } = self.profile {
            validate::positive("scale", scale, room.place)?;
        }
        validate::amount("extent", inner, room.place)?;
        validate::positive("extent", outer, room.place)?;
        if inner > outer {
            return Err(room
                .place
                .fault("extent", "extent must be [inner, outer], the smaller first"));
        }
        validate::vector("center", centre, room.place)?;
        let at = |distance: f64, turns: f64| centre + heading(TAU * turns) * distance;
        let space = room.world.space();
        if inner == outer {
            return Ok((0..radii.len())
                .map(|k| at(outer, k as f64 / radii.len() as f64))
                .collect());
        }
        let is_sphere = space.is_volume() && matches!(self.profile, Profile::Plummer { .. });
        let mut draw = |_| {
            let distance = self.profile.distance(self.extent, random.unit(), space);
            if is_sphere {
                centre + random.gaussian(3).normalize() * distance
            } else {
                at(distance, random.unit())
            }
        };
        if !room.model.physics.collisions || room.model.is_solitary() {
            return Ok(radii.iter().map(|&radius| draw(radius)).collect());
        }
        let mut scatter = Scatter::new(radii.len(), 2.0 * room.model.radius, space);
        if scatter.throw(radii, draw, |point, radius| room.free(point, radius)) {
            return Ok(scatter.points());
        }
        let message = format!(
            "a count of {} balls of radius {:?} m does not fit; lower the count or the radius, or set \
             collisions = false",
            radii.len(),
            room.model.radius
        );
        Err(room.place.fault("count", message))
    }

    /// Gives the balls their velocities, from their own gravity and that of the ball at the centre.
    pub(super) fn launch(
        &self,
        (hub, gravity, space): (Hub, Option<PairForce>, Space),
        balls: &[Ball],
        starts: &mut [Motion],
        random: &mut Random,
    ) -> Result<(), &'static str> {
        let Hub { centre, velocity: carried, mass: central } = hub;
        let spokes: Vec<_> =
            starts.iter().map(|start| space.along_axes(start.position) - centre).collect();
        let mut velocities = match (gravity, self.profile) {
            _ if balls.is_empty() => return Ok(()),
            (None, Profile::Ring) => vec![ZERO; balls.len()],
            (None, _) => {
                return Err("this fill needs `gravity` in [field]");
            }
            (Some(gravity), Profile::Plummer { scale }) => {
                let own = own_virials((gravity, space), balls, &spokes);
                let virials = own
                    .iter()
                    .zip(&spokes)
                    .map(|(own, spoke)| own + central_virial(gravity, central, spoke));
                let virial = virials.zip(balls).map(|(virial, ball)| virial * ball.mass).sum();
                let spread = |spoke: &Vec3| (1.0 + (spoke / scale).norm_squared()).sqrt().sqrt();
                balanced(
                    spokes.iter().map(|spoke| if space.is_volume() { plummer_velocity(random) } else { random.gaussian(2) } / spread(spoke)).collect(),
                    balls,
                    virial,
                )
            }
            (Some(gravity), _) => {
                let own = smoothed(&own_virials((gravity, space), balls, &spokes), &spokes);
                let sense = if self.clockwise { -1.0 } else { 1.0 };
                let circular = spokes.iter().zip(own).map(|(spoke, own)| {
                    let speed = max(0.0, own + central_virial(gravity, central, spoke)).sqrt();
                    UP.cross(spoke).try_normalize(0.0).unwrap_or(ZERO) * (sense * speed)
                });
                circular.collect()
            }
        };
        if self.around.is_none() {
            still(&mut velocities, balls);
        }
        starts
            .iter_mut()
            .zip(velocities)
            .for_each(|(start, velocity)| start.velocity = velocity + carried);
        Ok(())
    }
}

/// −r·a of each ball, under the pull of the others. On a circular orbit that is the square of the speed.
fn own_virials((gravity, space): (PairForce, Space), balls: &[Ball], spokes: &[Vec3]) -> Vec<f64> {
    let source = |(ball, spoke): (&Ball, &Vec3)| Source {
        position: *spoke,
        inertia: ball.mass,
        mass: ball.mass,
        charge: 0.0,
        moment: 0.0,
    };
    let sources: Vec<_> = balls.iter().zip(spokes).map(source).collect();
    let (mut forces, field) =
        (Forces::default(), Field { gravity: Some(gravity), ..Field::new(0.0) });
    let mut pulls = Vec::new();
    forces.accelerate((&field, space), &sources, &mut pulls);
    pulls.iter().zip(spokes).map(|(pull, spoke)| -pull.dot(spoke)).collect()
}

/// A velocity in Plummer's sphere, as a share of the speed of escape there. Its size has the density q²(1 − q²)^3.5,
/// which is below a tenth (Aarseth, Hénon and Wielen, 1974).
fn plummer_velocity(random: &mut Random) -> Vec3 {
    loop {
        let share = random.unit();
        if 0.1 * random.unit() < share * share * libm::pow(1.0 - share * share, 3.5) {
            return random.gaussian(3).normalize() * share;
        }
    }
}

/// −r·a of a ball at `spoke`, under the pull of a `mass` at the centre.
fn central_virial(gravity: PairForce, mass: f64, spoke: &Vec3) -> f64 {
    let square = spoke.norm_squared();
    let eased = square + gravity.softening * gravity.softening;
    let reached = square > 0.0 && square >= gravity.cutoff * gravity.cutoff;
    if reached { gravity.constant * mass * (square / eased) / eased.sqrt() } else { 0.0 }
}

/// Each value averaged with those at about the same distance, which takes out the pull of chance neighbours.
fn smoothed(values: &[f64], spokes: &[Vec3]) -> Vec<f64> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|&a, &b| spokes[a].norm_squared().total_cmp(&spokes[b].norm_squared()));
    let mut sums = vec![0.0];
    order.iter().for_each(|&index| sums.push(sums[sums.len() - 1] + values[index]));
    let (half, mut means) = (2 * values.len().isqrt(), vec![0.0; values.len()]);
    for (rank, &index) in order.iter().enumerate() {
        // Near the centre the values climb fast from zero, so the window closes in.
        let half = half.min(rank + 2);
        let (first, end) = (rank.saturating_sub(half), (rank + half + 1).min(values.len()));
        means[index] = (sums[end] - sums[first]) / (end - first) as f64;
    }
    means
}

/// Takes away the net momentum.
fn still(velocities: &mut [Vec3], balls: &[Ball]) {
    let momentum: Vec3 =
        velocities.iter().zip(balls).map(|(velocity, ball)| velocity * ball.mass).sum();
    let drift = momentum / balls.iter().map(|ball| ball.mass).sum::<f64>();
    velocities.iter_mut().for_each(|velocity| *velocity -= drift);
}

/// `velocities`, with no net momentum and scaled so that twice their kinetic energy is the `virial`.
fn balanced(mut velocities: Vec<Vec3>, balls: &[Ball], virial: f64) -> Vec<Vec3> {
    still(&mut velocities, balls);
    let twice: f64 = velocities
        .iter()
        .zip(balls)
        .map(|(velocity, ball)| velocity.norm_squared() * ball.mass)
        .sum();
    let scale = if balls.len() > 1 { (max(0.0, virial) / twice).sqrt() } else { 0.0 };
    velocities.into_iter().map(|velocity| velocity * scale).collect()
}
