//! Seeded random placement without overlaps, in a rectangle or a box.

use std::f64::consts::{PI, TAU};

use super::lattice::{self, Lattice};
use super::scatter::Scatter;
use super::{Fill, Layout, Room, relax};
use crate::math::random::Random;
use crate::math::{Vec3, heading, level, max, min, padded, planar};
use crate::model::key::Declared;
use crate::model::{Solid, declare, named};
use crate::scenario::MAX_BALLS;
use crate::scenario::validate::{self, Fault};

/// Up to this packing, throwing discs, or spheres, at random soon finds room. It jams altogether at 0.547 and 0.384.
const DILUTE: [f64; 2] = [0.35, 0.2];
/// Past this packing, discs or spheres that are pushed apart always jam first.
const JAMMED: [f64; 2] = [0.86, 0.7];

/// Balls spread over the table, with Maxwell velocities and no net momentum. They are named `gas-1`,
/// `gas-2` and so on.
#[derive(Clone, Debug)]
#[must_use]
pub struct Gas(pub(in crate::scenario) Fill);

impl Gas {
    /// `count` balls whose root-mean-square speed is exactly `rms_speed`, in m/s.
    pub fn new(count: usize, rms_speed: f64) -> Self {
        Self(Fill { rms_speed, ..Fill::new("gas", count, Layout::Gas(Region::default())) })
    }

    /// Of each ball, in metres.
    pub fn radius(self, radius: f64) -> Self {
        self.radii(radius, radius)
    }

    /// Spreads the radii evenly over a range, in metres.
    pub fn radii(mut self, least: f64, most: f64) -> Self {
        self.0.set_radii([least, most]);
        self
    }

    /// Of each ball, in kilograms.
    pub fn mass(mut self, mass: f64) -> Self {
        self.0.own.numbers.mass = Some(mass);
        self
    }

    /// Keeps the balls within the rectangle that has these opposite corners.
    pub fn within(self, corners: [[f64; 2]; 2]) -> Self {
        self.between(corners.map(Vec::from))
    }

    /// Keeps the balls within the box that has these opposite corners, in three dimensions.
    pub fn within_box(self, corners: [[f64; 3]; 2]) -> Self {
        self.between(corners.map(Vec::from))
    }

    fn between(mut self, corners: [Vec<f64>; 2]) -> Self {
        self.0.layout = Layout::Gas(Region { rect: Some(corners), ..Region::default() });
        self
    }

    /// How fast the largest radius grows, in m/s. The others keep their ratios to it.
    pub fn growth(mut self, growth: f64) -> Self {
        self.0.own.numbers.growth = Some(growth);
        self
    }
}

named! {
    /// A side of the closed obstacles.
    Side {
        Inside = "inside",
        Outside = "outside",
    }
}

declare! {
    /// Where a gas goes.
    #[derive(Clone, Debug, Default)]
    pub struct Region {
        /// Two opposite corners of the region. Left out: the whole table, or else a hollow obstacle.
        pub rect: Option<[Vec<f64>; 2]> = signed(D::LENGTH),
        /// The share of the region that the balls cover. Their radii are scaled to give it.
        pub packing: Option<f64> = within(1e-50, 1.0, "positive, and between 0 and 1"),
        /// Which side of closed obstacles the balls keep to. Left out: both.
        pub polygons: Option<Side>,
    }
}

impl Region {
    pub(super) fn points(
        &self,
        room: &Room,
        area: Option<[f64; 3]>,
        radii: &mut [f64],
        random: &mut Random,
    ) -> Result<Vec<Vec3>, Fault> {
        let (place, world) = (room.place, room.world);
        let axes = world.space().axes();
        if self.rect.iter().flatten().any(|corner| corner.len() != axes) {
            return Err(place.fault(
                "rect",
                format!("in {}, each corner of rect has {axes} numbers", world.profile.name()),
            ));
        }
        let hollow = world.obstacles.edges.iter().find_map(|edge| match edge.solid {
            Solid::Hollow(round) if axes == 2 || round.axis == Vec3::zeros() => Some(round),
            _ => None,
        });
        let around = hollow.map(|own| {
            [-own.radius, own.radius]
                .map(|reach| world.space().along_axes(own.centre.add_scalar(reach)))
        });
        let stated =
            self.rect.as_ref().map(|corners| corners.each_ref().map(|corner| padded(corner)));
        let Some([a, b]) = stated.or(area.map(|size| [Vec3::zeros(), size.into()])).or(around)
        else {
            return Err(place.fault("rect", "a gas on an open table needs a rect, or a table size"));
        };
        let (corner, size) = (a.zip_map(&b, min), (a - b).abs());
        let sides = &size.as_slice()[..axes];
        if validate::size(sides).is_err() {
            return Err(
                place.fault("rect", "rect must be two opposite corners of a finite rectangle")
            );
        }
        let inside = self.polygons.map(|side| side == Side::Inside);
        if inside == Some(true) && !room.world.obstacles().iter().any(is_polygon) {
            let message =
                "there is no polygon to be inside; add a closed obstacle of three points or more";
            return Err(place.fault("polygons", message));
        }
        let is_within_hollow = stated.is_none() && area.is_none();
        let share = if is_within_hollow { [PI / 4.0, PI / 6.0][axes - 2] } else { 1.0 };
        let mut packing = packing(radii, sides) / share;
        if let Some(wanted) = self.packing {
            place.blame(self.check_ranges())?;
            pack(radii, wanted / packing, axes).map_err(|why| place.fault("packing", why))?;
            packing = wanted;
        }
        let Some(&largest) = radii.first() else { return Ok(Vec::new()) };
        let is_whole = size == Vec3::from(world.table.sides());
        let metric = if is_whole { world.space() } else { world.profile.space() };
        let space = Space { room, corner, size, metric, inside, radii, largest };
        let points = space.points(packing, random).ok_or_else(|| {
            let message = format!(
                "a count of {} balls of radius {largest:?} m does not fit in the room left in {} m \
                 (packing {packing:.3}); lower the count or the radius",
                radii.len(),
                sides.iter().map(|side| format!("{side:?}")).collect::<Vec<_>>().join(" × "),
            );
            place.fault("count", message)
        })?;
        Ok(points.into_iter().map(|point| space.in_world(point)).collect())
    }
}

/// The share of a rectangle or a box with these `sides` that balls of these `radii` cover.
pub(super) fn packing(radii: &[f64], sides: &[f64]) -> f64 {
    let measure = match sides {
        [_, _] => PI * radii.iter().map(|radius| radius * radius).sum::<f64>(),
        _ => 4.0 / 3.0 * PI * radii.iter().map(|radius| radius * radius * radius).sum::<f64>(),
    };
    measure / sides.iter().product::<f64>()
}

/// Scales `radii` so that their packing along so many `axes` changes by this `factor`.
pub(super) fn pack(radii: &mut [f64], factor: f64, axes: usize) -> Result<(), &'static str> {
    if !factor.is_finite() && !radii.is_empty() {
        return Err("points cover nothing; give them a radius, or remove `packing`");
    }
    let scale = if axes == 2 { factor.sqrt() } else { libm::cbrt(factor) };
    radii.iter_mut().for_each(|radius| *radius *= scale);
    Ok(())
}

fn is_polygon(obstacle: &crate::model::Obstacle) -> bool {
    obstacle.closed && obstacle.points.len() > 2
}

/// A rectangle or a box to be filled. Its points are measured from its corner.
pub(super) struct Space<'a> {
    pub room: &'a Room<'a>,
    corner: Vec3,
    size: Vec3,
    /// Its sides are joined only if it is the whole of a periodic box.
    pub metric: crate::model::Space,
    inside: Option<bool>,
    /// The largest first.
    pub radii: &'a [f64],
    pub largest: f64,
}

impl Space<'_> {
    /// Each axis along which it has two ends, with the distance between them.
    pub fn ends(&self) -> impl Iterator<Item = (usize, f64)> {
        (0..self.metric.axes())
            .filter(|&axis| self.metric.periods()[axis].is_infinite())
            .map(|axis| (axis, self.size[axis]))
    }

    pub fn in_world(&self, point: Vec3) -> Vec3 {
        self.corner + point
    }

    fn collides(&self) -> bool {
        self.room.model.physics.collisions
    }

    /// Any point at which a disc is within the rectangle.
    pub fn draw(&self, radius: f64, random: &mut Random) -> Vec3 {
        let mut point = Vec3::zeros();
        for axis in 0..self.metric.axes() {
            let has_ends = self.collides() && self.metric.periods()[axis].is_infinite();
            // Points may all start from a speck of a region, far from any wall.
            let margin = if has_ends {
                max(radius, min(self.room.margin, 0.25 * self.size[axis]))
            } else {
                0.0
            };
            point[axis] = random.range(margin, self.size[axis] - margin);
        }
        point
    }

    pub fn free(&self, point: Vec3, radius: f64) -> bool {
        let point = self.in_world(point);
        (!self.collides() || self.room.free(point, radius))
            && self.inside.is_none_or(|inside| inside == self.enclosed(point))
    }

    /// Whether a ray from `point` along +x crosses the closed obstacles an odd number of times.
    fn enclosed(&self, point: Vec3) -> bool {
        let (world, mut odd) = (self.room.world, false);
        let (obstacles, at) = (&world.obstacles, world.space().wrap(crate::math::flat(point)));
        let trees = obstacles.movable.iter().map(|(_, own)| own).chain([&obstacles.fixed]);
        trees.for_each(|pieces| {
            pieces.tree.search(
                0.0,
                |bounds, _| {
                    f64::from(
                        bounds.high[0] < at.x || bounds.high[1] < at.y || bounds.low[1] > at.y,
                    )
                },
                |&index| {
                    let edge = &obstacles.edges[index as usize];
                    let Solid::Capsule { ends: [a, b], .. } = edge.solid else { return 0.0 };
                    let counts = (index as usize) < obstacles.originals
                        && is_polygon(obstacles.owner(index));
                    odd ^= counts
                        && (a.y > at.y) != (b.y > at.y)
                        && ((b - a).cross(&(at - a)).z > 0.0) == (b.y > a.y);
                    0.0
                },
            )
        });
        odd
    }

    fn points(&self, packing: f64, random: &mut Random) -> Option<Vec<Vec3>> {
        let count = self.radii.len();
        let axes = self.metric.axes();
        if self.collides()
            && 2.0 * self.largest > self.size.iter().take(axes).copied().fold(f64::INFINITY, min)
        {
            return None;
        }
        if !self.collides() || self.largest == 0.0 || self.room.model.physics.ensemble {
            // It gives up as soon as under a thousandth of the draws have been free.
            let (mut points, mut draws) = (Vec::new(), 0);
            while points.len() < count && draws < 1000 * count.min(points.len() + 100) {
                let radius = if self.collides() { self.radii[points.len()] } else { 0.0 };
                points.extend(
                    Some(self.draw(radius, random)).filter(|&point| self.free(point, radius)),
                );
                draws += 1;
            }
            return (points.len() == count).then_some(points);
        }
        let equal = self.radii[count - 1] == self.largest && axes == 2 && self.ends().count() != 1;
        ((packing <= DILUTE[axes - 2]).then(|| self.thrown(random)).flatten())
            .or_else(|| equal.then(|| self.shaken(random)).flatten())
            .or_else(|| {
                (packing <= JAMMED[axes - 2]).then(|| relax::points(self, random)).flatten()
            })
    }

    fn thrown(&self, random: &mut Random) -> Option<Vec<Vec3>> {
        let mut scatter = Scatter::new(self.radii.len(), 2.0 * self.largest, self.metric);
        let draw = |radius| self.draw(radius, random);
        scatter
            .throw(self.radii, draw, |point, radius| self.free(point, radius))
            .then(|| scatter.points())
    }

    /// Random sites of the widest lattice that has enough, each disc displaced as far as it safely can be.
    fn shaken(&self, random: &mut Random) -> Option<Vec<Vec3>> {
        let (count, radius) = (self.radii.len(), self.largest);
        let (size, wraps) = (planar(self.size), self.metric.period().is_some());
        let tightest = match wraps {
            true => (self.size[0] * self.size[1] / (12f64.sqrt() * radius * radius)) as usize,
            false => Lattice::best(size, 2.0 * radius).sites(),
        };
        let most = tightest.min(2 * MAX_BALLS).min(64 * count + 1024);
        let mut wanted = count;
        while wanted <= most {
            let (spacing, sites) = if wraps {
                Some(lattice::closed(size, wanted)).filter(|found| found.0 >= 2.0 * radius)?
            } else {
                let lattice = Lattice::widest(size, 2.0 * radius, wanted);
                (lattice.spacing, lattice.points(size).collect())
            };
            let slack = 0.5 * spacing - radius;
            let shake = |[x, y]: [f64; 2]| {
                let offset = heading(random.range(0.0, TAU)) * (slack * random.unit().sqrt());
                level([x + offset.x, y + offset.y])
            };
            let mut points: Vec<_> =
                sites.into_iter().map(shake).filter(|&point| self.free(point, radius)).collect();
            if points.len() >= count {
                random.shuffle(&mut points);
                points.truncate(count);
                return Some(points);
            }
            // Other balls cover some of the sites.
            wanted = if wanted == most { most + 1 } else { (wanted + wanted / 4 + 1).min(most) };
        }
        None
    }
}
