//! A table and its obstacles as triangles.

use std::f64::consts::PI;

use crate::math::{UP, Vec3, heading};
use crate::model::{Obstacle, World};
use crate::render::look::{self, Rgb};
use crate::render::markings::Markings;
use crate::render::{outline, wire};

/// The numbers are those of `table.frag`.
#[derive(Clone, Copy)]
enum Surface {
    Cloth = 0,
    Cushion = 1,
    Wood = 2,
    Pocket = 3,
    Plain = 4,
    EndlessCloth = 5,
}

type Finish = (Surface, Rgb);

/// Three corners to a triangle.
#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    /// Red, green, blue and surface.
    pub finishes: Vec<[f32; 4]>,
}

fn at([x, y]: [f64; 2], z: f64) -> Vec3 {
    Vec3::new(x, y, z)
}

fn circle([x, y]: [f64; 2], radius: f64) -> Vec<[f64; 2]> {
    outline::zone(&crate::model::Shape::Circle { center: [x, y], radius })
}

impl Mesh {
    /// Whether an obstacle on cloth is a part of it. The others are drawn as lines.
    pub fn holds(obstacle: &Obstacle) -> bool {
        wire::is_solid(obstacle) && obstacle.motion.is_none()
    }

    pub fn of(world: &World) -> Self {
        let (mut mesh, table) = (Self::default(), world.table());
        let radius = world.balls().first().map_or(0.03, |ball| ball.radius);
        let height = world.balls().first().map_or(0.04, |ball| ball.rail_height());
        let rectangle =
            |[x, y]: [f64; 2], w: f64| [[-w, -w], [x + w, -w], [x + w, y + w], [-w, y + w]];
        match (table.railed_size(), table.size()) {
            (Some(size), _) => {
                let [w, _] = outline::rail_widths(table);
                mesh.lid(&rectangle(size, w), 0.0, (Surface::Cloth, look::CLOTH));
                mesh.wall(&rectangle(size, w), [0.0, height], (Surface::Wood, look::WOOD));
                mesh.rails(world, size, height);
            }
            (None, Some(size)) => {
                mesh.lid(&rectangle(size, 0.0), 0.0, (Surface::Cloth, look::CLOTH))
            }
            (None, None) => {
                mesh.lid(&rectangle([0.0; 2], 1.0), 0.0, (Surface::EndlessCloth, look::CLOTH))
            }
        }
        for obstacle in world.obstacles().iter().filter(|own| Self::holds(own)) {
            let finish = (Surface::Plain, obstacle.color.unwrap_or(look::WALL));
            let thickness = obstacle.radius.max(0.08 * radius);
            let pieces = if obstacle.radius > 0.0 { 16 } else { 2 };
            for [from, to] in obstacle.ends() {
                let angle = libm::atan2(to.y - from.y, to.x - from.x) - 0.5 * PI;
                let cap = |end: Vec3, first: f64| {
                    let spokes =
                        (0..=pieces).map(move |k| first + PI * f64::from(k) / f64::from(pieces));
                    spokes.map(move |angle| end + heading(angle) * thickness).map(|p| [p.x, p.y])
                };
                let outline: Vec<_> = cap(to, angle).chain(cap(from, angle + PI)).collect();
                mesh.prism(&outline, 2.0 * radius, finish);
            }
        }
        mesh
    }

    fn rails(&mut self, world: &World, [x, y]: [f64; 2], height: f64) {
        let (table, wood) = (world.table(), (Surface::Wood, look::WOOD));
        let [w, width] = outline::rail_widths(table);
        for cushion in outline::cushions(table) {
            self.prism(&cushion, height, (Surface::Cushion, look::CLOTH));
        }
        // The frame's section, from the cushion over the top and down the side.
        let section = [
            (0.0, height),
            (0.84, height),
            (0.95, height - 0.04 * width),
            (1.0, height - 0.14 * width),
            (1.0, -0.5 * width),
            (0.6, -1.3 * width),
        ];
        let frame = outline::frame(table);
        for (&a, &b) in frame.iter().zip(frame.iter().cycle().skip(1)) {
            let place = |outer: [f64; 2], (share, z): (f64, f64)| {
                let inner = [outer[0].clamp(-w, x + w), outer[1].clamp(-w, y + w)];
                at(inner, z).lerp(&at(outer, z), share)
            };
            for (&from, &to) in section.iter().zip(&section[1..]) {
                self.face(&[place(a, from), place(a, to), place(b, to), place(b, from)], wood);
            }
        }
        let Markings { diamonds, lines, spots } = Markings::of(table);
        let (chalk, lift) = ((Surface::Cloth, look::CHALK), 0.003 * width);
        for ends in lines.iter().flat_map(|line| line.windows(2)) {
            let (from, to) = (at(ends[0], lift), at(ends[1], lift));
            let aside = UP.cross(&(to - from)).normalize() * (0.035 * w);
            self.face(&[from - aside, to - aside, to + aside, from + aside], chalk);
        }
        for spot in spots {
            self.lid(&circle(spot, 0.13 * w), lift, chalk);
        }
        for diamond in diamonds {
            self.lid(
                &circle(diamond, 0.13 * w),
                height + 0.005 * width,
                (Surface::Plain, look::IVORY),
            );
        }
        for pocket in &table.pockets {
            let (rim, leather) =
                (circle([pocket.centre.x, pocket.centre.y], pocket.radius), [0x24, 0x20, 0x1e]);
            self.wall(&rim, [-0.45 * width, height], (Surface::Pocket, leather));
            self.lid(&rim, -0.45 * width, (Surface::Pocket, leather));
        }
    }

    fn prism(&mut self, outline: &[[f64; 2]], height: f64, finish: Finish) {
        self.lid(outline, height, finish);
        self.wall(outline, [0.0, height], finish);
    }

    fn lid(&mut self, outline: &[[f64; 2]], z: f64, finish: Finish) {
        self.face(&outline.iter().map(|&corner| at(corner, z)).collect::<Vec<_>>(), finish);
    }

    fn wall(&mut self, outline: &[[f64; 2]], [low, high]: [f64; 2], finish: Finish) {
        for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            self.face(&[at(a, low), at(b, low), at(b, high), at(a, high)], finish);
        }
    }

    /// A convex polygon. The shader turns its normal towards the eye.
    fn face(&mut self, corners: &[Vec3], (surface, color): Finish) {
        let [r, g, b] = color.map(|channel| f32::from(channel) / 255.0);
        for (&second, &third) in corners[1..].iter().zip(&corners[2..]) {
            let normal = (second - corners[0]).cross(&(third - corners[0]));
            let Some(normal) = normal.try_normalize(0.0) else { continue };
            self.positions.extend([corners[0], second, third].map(|p| <[f32; 3]>::from(p.cast())));
            self.normals.extend([<[f32; 3]>::from(normal.cast()); 3]);
            self.finishes.extend([[r, g, b, f32::from(surface as u8)]; 3]);
        }
    }
}
