//! Generators of balls. None has a length or a speed of its own, so a world scaled by a power of two
//! gets exactly scaled balls.

mod gas;
mod lattice;
mod orbits;
mod relax;
pub mod scatter;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use gas::{Gas, Region};
pub use lattice::Grid;
pub use orbits::{Orbits, Profile as Spread};

use super::ball::{Defaults, Own};
use super::listing::Row;
use super::neighbours::Neighbours;
use super::validate::{self, Fault, Place};
use super::{placement, scales};
use crate::math::random::Random;
use crate::math::{Vec3, ZERO, max, min};
use crate::model::key::Declared;
use crate::model::{Ball, Motion, Roster, World, declare};

/// In the radius that stands for a point's, how far from a wall one is put. That is twice the clearance that it needs.
const POINT_MARGIN: f64 = 2e-3;

declare! {
    /// One `[[fill]]` entry.
    #[derive(Clone, Debug)]
    pub struct Fill {
        /// The balls are name-1, name-2 and so on. Left out: the kind.
        pub name: String,
        /// The radius of each ball: fixed, or seeded evenly from `[least, most]`.
        pub radius: Option<[f64; 2]> = amount(D::LENGTH).written(Kind::Interval),
        /// The mass of all the balls together, to which each is scaled.
        pub total_mass: Option<f64> = positive(D::MASS).excludes("mass"),
        /// The exact root-mean-square speed of their random motion, which has Maxwell's distribution.
        pub rms_speed: f64 = amount(D::SPEED),
        /// A velocity that is added to every ball's.
        pub velocity: Vec3 = signed(D::SPEED),
        ..{
            pub count: usize,
            /// What the largest ball states.
            pub own: Own,
            pub layout: Layout,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Layout {
    Gas(Region),
    Lattice(Grid),
    Orbits(Orbits),
    /// Those with empty ids are named as any fill's are.
    Listed(Vec<Row>),
}

impl Fill {
    pub fn new(name: &str, count: usize, layout: Layout) -> Self {
        let (name, own) = (name.into(), Own::default());
        Self {
            name,
            count,
            own,
            radius: None,
            total_mass: None,
            rms_speed: 0.0,
            velocity: ZERO,
            layout,
        }
    }

    /// Spreads the radii evenly between two, in either order.
    pub fn set_radii(&mut self, [a, b]: [f64; 2]) {
        self.radius = Some([min(a, b), max(b, a)]);
        self.own.numbers.radius = Some(max(b, a));
    }

    /// Adds the balls of fill number `index` to `world`, numbering them from `first`.
    pub fn add(
        self,
        (world, others, roster): (&mut World, &mut Neighbours, &mut Roster),
        defaults: &Defaults,
        area: Option<[f64; 3]>,
        index: usize,
        first: usize,
    ) -> Result<(), Fault> {
        let place = Place::Fill(index);
        let model = self.own.ball(&format!("{}-{first}", self.name), defaults);
        self.check(&model, world, place)?;
        let mut random = Random::new(world.seed, 1 + index as u64);
        let mut radii = vec![model.radius; self.count];
        if let Some([least, _]) = self.radius.filter(|&[least, _]| least < model.radius) {
            radii.fill_with(|| random.range(least, model.radius));
            // The largest are the hardest to find room for.
            if !matches!(self.layout, Layout::Lattice(_)) {
                radii.sort_by(|a, b| b.total_cmp(a));
            }
        }
        others.catch_up(world);
        let margin =
            if radii.contains(&0.0) { POINT_MARGIN * scales::point_radius(world) } else { 0.0 };
        let room = Room { world, others, model: &model, place, margin };
        let orbits = match &self.layout {
            Layout::Orbits(orbits) => Some((orbits, orbits.hub(&room, roster)?)),
            _ => None,
        };
        let points = match &self.layout {
            Layout::Gas(region) => region.points(&room, area, &mut radii, &mut random)?,
            Layout::Lattice(grid) => grid.points(&room, area, &mut radii)?,
            Layout::Orbits(_) | Layout::Listed(_) => orbits
                .map_or(Ok(Vec::new()), |(orbits, hub)| {
                    orbits.points(&room, hub, &radii, &mut random)
                })?,
        };

        let (largest, space) = (radii.iter().copied().fold(0.0, max), world.space());
        let is_volume = space.is_volume();
        let name = |number: usize| ecow::eco_format!("{}-{}", self.name, first + number);
        let placed = points.into_iter().zip(radii).enumerate().map(|(number, (point, radius))| {
            let (mass, is_largest) = (self.own.mass(radius, defaults), radius == largest);
            // The balls keep the ratios of their sizes as they grow.
            let growth = if is_largest { model.growth } else { model.growth * (radius / largest) };
            let position = if is_volume { point } else { Vec3::new(point.x, point.y, radius) };
            (
                Ball { id: name(number), radius, mass, growth, ..model.clone() },
                Motion::at_rest(position),
            )
        });
        let listed = if let Layout::Listed(rows) = &self.layout { &rows[..] } else { &[] };
        let listed = listed.iter().enumerate().map(|(number, row)| {
            let (ball, motion) = row.ball(&self.own, defaults);
            (if ball.id.is_empty() { Ball { id: name(number), ..ball } } else { ball }, motion)
        });
        let (gravity, earlier) = (world.field.and_then(|field| field.gravity), world.balls.len());
        let (balls, starts) = (Arc::make_mut(&mut world.balls), world.starts.whole_mut());
        for (ball, start) in placed.chain(listed) {
            balls.push(ball);
            starts.push(start);
        }
        let (balls, starts) = (&mut balls[earlier..], &mut starts[earlier..]);
        if let Some(total) = self.total_mass {
            let sum: f64 = balls.iter().map(|ball| ball.mass).sum();
            balls.iter_mut().for_each(|ball| ball.mass = total * (ball.mass / sum));
        }
        if let Some((orbits, hub)) = orbits.filter(|_| !model.pinned) {
            orbits
                .launch((hub, gravity, space), balls, starts, &mut random)
                .map_err(|why| place.fault("kind", why))?;
        }
        if self.rms_speed > 0.0 {
            let stirred =
                starts.iter_mut().zip(maxwell(balls, self.rms_speed, space.axes(), &mut random));
            stirred.for_each(|(start, velocity)| start.velocity += velocity);
        }
        starts.iter_mut().for_each(|start| start.velocity += self.velocity);
        Ok(())
    }

    fn check(&self, model: &Ball, world: &World, place: Place) -> Result<(), Fault> {
        validate::ball(model, &Motion::at_rest(ZERO), world.profile, place)?;
        place.blame(self.check_ranges())?;
        if self.count == 1 && self.rms_speed > 0.0 {
            let message =
                "with a count of 1, a gas cannot move without net momentum; use a [[ball]]";
            return Err(place.fault("count", message));
        }
        Ok(())
    }
}

/// Velocities of one temperature, with no net momentum and exactly this root-mean-square speed.
fn maxwell(balls: &[Ball], rms_speed: f64, axes: usize, random: &mut Random) -> Vec<Vec3> {
    let weights = || balls.iter().map(|ball| ball.inertial_mass() / balls[0].inertial_mass());
    let drawn: Vec<_> = weights().map(|weight| random.gaussian(axes) / weight.sqrt()).collect();
    let drift = drawn.iter().zip(weights()).map(|(v, weight)| v * weight).sum::<Vec3>()
        / weights().sum::<f64>();
    let rms =
        (drawn.iter().map(|v| (v - drift).norm_squared()).sum::<f64>() / balls.len() as f64).sqrt();
    drawn.into_iter().map(|v| (v - drift) * (rms_speed / rms)).collect()
}

/// The world as a fill finds it.
struct Room<'a> {
    world: &'a World,
    others: &'a Neighbours,
    /// The fill's largest ball.
    model: &'a Ball,
    place: Place,
    /// How far from a wall a point is put.
    margin: f64,
}

impl Room<'_> {
    /// Where the centre of a ball that rests at this point counts as being.
    fn centre(&self, point: Vec3, radius: f64) -> Vec3 {
        if self.world.space().has_slate() { Vec3::new(point.x, point.y, radius) } else { point }
    }

    /// Whether a ball there is clear of the world's balls, obstacles and pockets.
    fn free(&self, point: Vec3, radius: f64) -> bool {
        let at = self.world.space().wrap(self.centre(point, radius));
        self.others.near(at, radius, &mut |_| ControlFlow::Break(())).is_continue()
            && !placement::obstructed(self.world, at, max(radius, self.margin))
            && !placement::in_pocket(self.world, self.model, at)
    }
}
