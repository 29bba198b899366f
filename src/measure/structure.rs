//! The radial distribution function, g(r).

use std::f64::consts::PI;

use crate::math::boxes::{Bounds, BoxTree};
use crate::math::{max, min};
use crate::model::{Edges, Error, Space, State, World, images};

const MOST_BINS: usize = 1_000_000;

/// By default it reaches this many times the balls' mean spacing.
const SPACINGS: f64 = 6.0;

/// How many pairs of centres lie at each distance, over how many would in an ideal gas.
///
/// In a closed box, that gas fills the room that centres can reach. Obstacles, and the motion of its sides, are not
/// allowed for. Heights play a part only in three dimensions.
#[derive(Clone, Debug)]
pub struct RadialDistribution {
    space: Space,
    /// Along each axis of the space.
    sides: Vec<f64>,
    /// Of each bin.
    width: f64,
    /// For each bin, the ordered pairs found and those expected.
    pairs: Vec<[f64; 2]>,
}

impl RadialDistribution {
    /// With so many `bins` out to `reach`. That is at most half the shortest side of the box, and by default six
    /// mean spacings.
    pub fn new(world: &World, bins: usize, reach: Option<f64>) -> Result<Self, Error> {
        let refuse = |why: String| Err(Error::Refused(why));
        let (space, table) = (world.space(), &world.table);
        if table.edges[..space.axes()].contains(&Edges::Open) {
            return refuse(
                "open space has no mean density, and so no g(r); give the table a size".into(),
            );
        }
        let sides = table.sides()[..space.axes()].to_vec();
        let each = sides.iter().product::<f64>() / world.balls.len() as f64;
        let (most, spacing) = (
            0.5 * sides.iter().copied().fold(f64::INFINITY, min),
            if space.is_volume() { libm::cbrt(each) } else { each.sqrt() },
        );
        let reach = reach.unwrap_or(min(most, SPACINGS * spacing));
        if !(reach > 0.0 && reach <= most) {
            return refuse(format!(
                "reach must be positive and at most half the box, {most:?} m, not {reach:?}"
            ));
        }
        if !(1..=MOST_BINS).contains(&bins) {
            return refuse(format!("bins must be from 1 to {MOST_BINS}, not {bins}"));
        }
        Ok(Self { space, sides, width: reach / bins as f64, pairs: vec![[0.0; 2]; bins] })
    }

    /// Counts the balls that are in play at one more instant.
    pub fn add(&mut self, state: &State) {
        let balls = || state.balls.iter().filter(|ball| ball.state.in_play());
        let tree = BoxTree::<_, 3>::new(
            balls().map(|ball| self.space.along_axes(ball.position)).collect(),
            8,
            |&at| Bounds::around(at, 0.0),
        );
        let (count, reach) = (tree.items().len() as f64, self.width * self.pairs.len() as f64);
        for shift in images(self.space.periods()) {
            for own in tree.items() {
                tree.for_each_in(&Bounds::around(own + shift, reach), |other| {
                    let bin =
                        self.pairs.get_mut(((own + shift - other).norm() / self.width) as usize);
                    if let Some([found, _]) = bin.filter(|_| !std::ptr::eq(own, other)) {
                        *found += 1.0;
                    }
                });
            }
        }
        let diameter = 2.0 * balls().map(|ball| ball.radius).sum::<f64>() / max(count, 1.0);
        // Each side that centres can reach, and its inverse if it ends at walls.
        let (mut room, mut ends) = (1.0, [0.0; 3]);
        for (axis, &side) in self.sides.iter().enumerate() {
            let is_walled = self.space.periods()[axis].is_infinite();
            room *= if is_walled { side - diameter } else { side };
            ends[axis] = if is_walled { 1.0 / (side - diameter) } else { 0.0 };
        }
        let [x, y, z] = ends;
        // The chance that two points of the box are within r of each other.
        let within = |r: f64| match self.space.is_volume() {
            false => (PI - r * (4.0 / 3.0 * (x + y) - 0.5 * r * x * y)) * r * r / room,
            true => {
                let edges = 8.0 / 15.0 * (x * y + y * z + z * x) - r / 6.0 * x * y * z;
                (4.0 / 3.0 * PI - r * (0.5 * PI * (x + y + z) - r * edges)) * r * r * r / room
            }
        };
        for (bin, [_, expected]) in self.pairs.iter_mut().enumerate() {
            let [inner, outer] = [bin, bin + 1].map(|edge| within(edge as f64 * self.width));
            *expected += count * (count - 1.0) * (outer - inner);
        }
    }

    /// The middle of each bin in metres, and g there. That is NaN until there have been two balls.
    pub fn values(&self) -> impl Iterator<Item = (f64, f64)> {
        let bins = self.pairs.iter().enumerate();
        bins.map(|(bin, [found, expected])| ((bin as f64 + 0.5) * self.width, found / expected))
    }
}
