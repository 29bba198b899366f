//! A table as seen from the side: a section along the path of the ball that flies highest.

use super::diagram::{Diagram, solid};
use super::drawing::{Drawing, Style};
use super::film::Film;
use super::trail::{Leg, Point};
use super::{look, outline};
use crate::math::{UP, Vec3, flat};
use crate::model::World;

/// A level line on the cloth.
#[derive(Clone, Copy)]
pub struct Section {
    through: Vec3,
    /// Of unit length, and never towards −x.
    pub along: Vec3,
}

impl Section {
    /// With no ball in the air, it runs along the middle of the table.
    pub fn of(world: &World, film: &Film) -> Self {
        let legs = film
            .tracks
            .iter()
            .flat_map(|track| track.trail.points.iter().zip(track.trail.points.iter().skip(1)));
        let flights = legs
            .filter(|(from, to)| to.leg == Leg::Air && flat(from.position) != flat(to.position));
        let height = |(_, to): &(&Point, &Point)| to.position.z;
        let Some((from, to)) = flights.max_by(|a, b| height(a).total_cmp(&height(b))) else {
            let [x, y] = world.table.size().unwrap_or_default();
            return Self { through: Vec3::new(0.5 * x, 0.5 * y, 0.0), along: Vec3::x() };
        };
        let way = flat(to.position - from.position).normalize();
        Self { through: flat(to.position), along: way * way.x.signum() }
    }

    /// Draws the bed of the table, and its rails.
    pub fn draw(self, out: &mut Drawing, diagram: &Diagram, world: &World) {
        let width = diagram.size[0] as f32;
        let left_of = |distance: f64| {
            diagram.place(self.through + self.along * distance)[0].clamp(0.0, width)
        };
        let level = |height: f64| diagram.place(self.through + UP * height)[1];
        let under = level(0.0) + 0.8 * diagram.em;
        let mut block = |[from, to]: [f64; 2], top: f64, color| {
            out.rectangle(
                [left_of(from), level(top)],
                [left_of(to), under],
                Style::Fill,
                solid(color),
            );
        };
        let (mut first, mut last) = (-1e30_f64, 1e30_f64);
        for (axis, side) in world.table.size().into_iter().flatten().enumerate() {
            let [a, b] = [0.0, side].map(|end| (end - self.through[axis]) / self.along[axis]);
            (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
        }
        block([first, last], 0.0, look::CLOTH);
        let Some(nose) = world.nose_height() else { return };
        let [cushion, frame] = outline::rail_widths(&world.table);
        for (end, outwards) in [(first, -1.0), (last, 1.0)] {
            block([end, end + outwards * frame], nose, look::WOOD);
            block([end, end + outwards * cushion], nose, look::CUSHION);
        }
    }
}
