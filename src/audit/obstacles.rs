//! One ball against the obstacles, and against the sides of a box in three dimensions.

use super::boxes::Tree;
use super::path::{Bounds, Distance, Path, closest, farthest, from_origin};
use super::report::Check;
use super::space::Space;
use super::track::Body;
use super::worst::Worst;
use crate::math::{UP, Vec3, ZERO, flat, level, max, min, tangential};
use crate::model::{Drive, Drives, Form, Obstacle, Side, World, arc_sweep};

/// Far more halvings of a path than any search needs.
const HALVINGS: u32 = 1 << 14;

#[derive(Clone, Copy, Debug)]
enum Piece {
    /// Everything within `radius` of an upright strip.
    Capsule {
        ends: [Vec3; 2],
        radius: f64,
    },
    Plane {
        point: Vec3,
        normal: Vec3,
    },
    /// A sphere if it has no `axis`, and otherwise a cylinder.
    Round {
        centre: Vec3,
        axis: Vec3,
        radius: f64,
        hollow: bool,
    },
    /// It begins at the angle `from`, and turns anticlockwise by `sweep`.
    Arc {
        centre: Vec3,
        radius: f64,
        from: f64,
        sweep: f64,
    },
}

impl Piece {
    fn all(obstacle: &Obstacle, sides: [f64; 3]) -> Vec<Self> {
        let Obstacle { points, closed, radius, hollow, form, .. } = obstacle;
        let (radius, hollow, mut corners) =
            (*radius, *hollow, Vec::from_iter(points.iter().copied().map(level)));
        let unit = |vector: Vec3| (vector / vector.amax()).normalize();
        match *form {
            Form::Upright if hollow => {
                vec![Self::Round { centre: corners[0], axis: UP, radius, hollow }]
            }
            Form::Upright => {
                if *closed || corners.len() == 1 {
                    corners.extend(corners.first().copied());
                }
                corners
                    .windows(2)
                    .map(|pair| Self::Capsule { ends: [pair[0], pair[1]], radius })
                    .collect()
            }
            Form::Arc(angles) => vec![Self::Arc {
                centre: corners[0],
                radius,
                from: angles[0],
                sweep: arc_sweep(angles),
            }],
            Form::Sphere(centre) => vec![Self::Round { centre, axis: ZERO, radius, hollow }],
            Form::Cylinder { center, axis } => {
                vec![Self::Round { centre: center, axis: unit(axis), radius, hollow }]
            }
            Form::Plane { center, normal } => {
                vec![Self::Plane { point: center, normal: unit(normal) }]
            }
            Form::Sides(ref own) => own.iter().map(|&side| Self::side(side, sides)).collect(),
        }
    }

    fn side(side: Side, sides: [f64; 3]) -> Self {
        let (axis, (place, facing)) =
            (side.axis(), if side.is_far() { (sides[side.axis()], -1.0) } else { (0.0, 1.0) });
        Self::Plane { point: Vec3::ith(axis, place), normal: Vec3::ith(axis, facing) }
    }

    /// The most that a wall's moving by `shift` can change the distance to it.
    fn approach(&self, shift: Vec3) -> f64 {
        match *self {
            Self::Capsule { .. } | Self::Arc { .. } => flat(shift).norm(),
            Self::Plane { normal, .. } => normal.dot(&shift).abs(),
            Self::Round { axis, .. } => tangential(shift, axis).norm(),
        }
    }

    /// `None` for one that has no end across the plane.
    fn bounds(&self) -> Option<Bounds> {
        match *self {
            Self::Capsule { ends: [a, b], radius } => {
                Some(Bounds::around(a, radius).with(&Bounds::around(b, radius)).upright())
            }
            Self::Arc { centre, radius, .. } => Some(Bounds::around(centre, radius).upright()),
            Self::Round { centre, axis, radius, hollow: false } if axis == ZERO => {
                Some(Bounds::around(centre, radius))
            }
            Self::Round { .. } | Self::Plane { .. } => None,
        }
    }

    fn distance(&self, point: Vec3) -> Distance {
        match *self {
            Self::Capsule { ends: [from, to], radius } => {
                let (along, spoke) = (to - from, flat(point) - from);
                let (distance, outwards) = if spoke.dot(&along) <= 0.0 {
                    from_origin(spoke)
                } else if (flat(point) - to).dot(&along) >= 0.0 {
                    from_origin(flat(point) - to)
                } else {
                    let normal = Vec3::new(-along.y, along.x, 0.0) / along.norm();
                    from_origin(normal * spoke.dot(&normal))
                };
                (distance - radius, outwards)
            }
            Self::Plane { point: own, normal } => ((point - own).dot(&normal), normal),
            Self::Round { centre, axis, radius, hollow } => {
                let (distance, outwards) = from_origin(tangential(point - centre, axis));
                if hollow { (radius - distance, -outwards) } else { (distance - radius, outwards) }
            }
            Self::Arc { centre, radius, from, sweep } => {
                let spoke = flat(point) - centre;
                let turned =
                    (libm::atan2(spoke.y, spoke.x) - from).rem_euclid(std::f64::consts::TAU);
                let nearest = if turned <= sweep {
                    turned
                } else if turned - sweep < std::f64::consts::TAU - turned {
                    sweep
                } else {
                    0.0
                };
                from_origin(spoke - crate::math::heading(from + nearest) * radius)
            }
        }
    }

    /// The least distance to `path` and its time, if it is less than `below`; to within `slack`.
    fn closest(&self, path: &Path, below: f64, slack: f64) -> Option<(f64, f64)> {
        match *self {
            Self::Round { hollow: true, .. } => {
                let depth = |points: &[Vec3]| {
                    points.iter().map(|&point| -self.distance(point).0).fold(f64::MIN, max)
                };
                let mut found = (-below, 0.0);
                farthest(path, 0.0, (&depth, slack), &mut found, &mut { HALVINGS });
                (found.0 > -below).then_some((-found.0, found.1))
            }
            Self::Arc { centre, radius, .. } => {
                let mut found = (below, None);
                self.search_arc((centre, radius), (&path.level(), 0.0), slack, &mut found, &mut {
                    HALVINGS
                });
                Some((found.0, found.1?))
            }
            _ => closest(path, |point| self.distance(point), below, slack),
        }
    }

    /// A bound on the distance from an arc of all that lies within these `corners`, if they are outside its angle. Its
    /// ends are then nearest, and lie behind their tangent planes at `middle`.
    fn beyond_ends(&self, middle: Vec3, corners: [Vec3; 3]) -> f64 {
        let Self::Arc { centre, radius, from, sweep } = *self else { return f64::MIN };
        let [first, last] = [from, from + sweep].map(crate::math::heading);
        let least = |point: Vec3, normal: Vec3| {
            corners.iter().map(|corner| normal.dot(&(corner - point))).fold(f64::MAX, min)
        };
        let [before, after] =
            [first.cross(&UP), UP.cross(&last)].map(|normal| least(centre, normal) >= 0.0);
        let is_outside =
            if sweep > std::f64::consts::PI { before && after } else { before || after };
        let [a, b] = [first, last]
            .map(|end| centre + end * radius)
            .map(|end| least(end, from_origin(middle - end).1));
        if is_outside { min(a, b) } else { f64::MIN }
    }

    /// Lowers `found` to the least distance from an arc of this circle. No point of a path is nearer to the arc than to
    /// the whole circle, nor than its middle is, less its length.
    fn search_arc(
        &self,
        circle @ (centre, radius): (Vec3, f64),
        (path, start): (&Path, f64),
        slack: f64,
        found: &mut (f64, Option<f64>),
        budget: &mut u32,
    ) {
        let half = 0.5 * path.span;
        let (middle, corners) =
            (path.at(half), [path.p, path.p + path.v * half, path.at(path.span)]);
        let distance = self.distance(middle).0;
        if distance < found.0 {
            *found = (distance, Some(start + half));
        }
        let outwards = from_origin(middle - centre).1;
        let bounds = corners.map(|corner| {
            [
                radius - (corner - centre).norm(),
                outwards.dot(&(corner - centre)) - radius,
                distance - (corner - middle).norm(),
            ]
        });
        let least =
            (0..3).map(|k| bounds.iter().map(|own| own[k]).fold(f64::MAX, min)).fold(f64::MIN, max);
        if max(least, self.beyond_ends(middle, corners)) < found.0 - slack && *budget > 0 {
            *budget -= 1;
            for delay in [0.0, half] {
                self.search_arc(
                    circle,
                    (&path.part(delay, half), start + delay),
                    slack,
                    found,
                    budget,
                );
            }
        }
    }
}

/// The pieces of all that is fixed, or of an obstacle or one side that can move.
#[derive(Clone, Debug)]
struct Group {
    bounded: Tree<Piece>,
    unbounded: Vec<Piece>,
    /// One that is like all the others in the directions that it ends in.
    first: Option<Piece>,
}

impl Group {
    fn new(pieces: Vec<Piece>) -> Self {
        let bounded =
            Tree::new(pieces.iter().filter_map(|piece| Some((piece.bounds()?, *piece))).collect());
        Self {
            bounded,
            first: pieces.first().copied(),
            unbounded: pieces.into_iter().filter(|piece| piece.bounds().is_none()).collect(),
        }
    }

    /// The least distance to `path`, or to an image of it, and its time, if it is less than `below`.
    fn closest(&self, space: Space, path: &Path, [below, slack]: [f64; 2]) -> Option<(f64, f64)> {
        let mut found = None;
        for shift in space.shifts(1) {
            let path = path.moved(shift);
            let mut visit = |piece: &Piece| {
                found = piece
                    .closest(&path, found.map_or(below, |own: (f64, f64)| own.0), slack)
                    .or(found)
            };
            self.bounded.along(&path, max(below, 0.0), &mut visit);
            // A plane or a hollow is the same in every image.
            let has_images = |piece: &&Piece| {
                shift == ZERO || matches!(piece, Piece::Round { hollow: false, .. })
            };
            self.unbounded.iter().filter(has_images).for_each(visit);
        }
        found
    }
}

#[derive(Clone, Debug)]
pub(super) struct Obstacles {
    space: Space,
    fixed: Option<Group>,
    /// Each after the place of its drive.
    movable: Vec<(usize, Group)>,
    /// As the events have set them.
    pub drives: Drives,
}

impl Obstacles {
    pub fn new(world: &World, space: Space) -> Self {
        let (list, sides) = (world.obstacles(), world.table.sides());
        let is_left = |side: &Side| {
            space.is_volume && list.iter().all(|own| !own.sides_taken().contains(side))
        };
        let mut fixed: Vec<_> = world
            .table
            .walled_sides()
            .filter(is_left)
            .map(|side| Piece::side(side, sides))
            .collect();
        fixed.extend(
            list.iter().filter(|own| own.motion.is_none()).flat_map(|own| Piece::all(own, sides)),
        );
        let movable =
            list.iter().filter(|own| own.motion.is_some()).enumerate().flat_map(|(drive, own)| {
                let pieces = Piece::all(own, sides);
                let together = if own.sides_taken().is_empty() { pieces.len().max(1) } else { 1 };
                pieces
                    .chunks(together)
                    .map(|part| (drive, Group::new(part.into())))
                    .collect::<Vec<_>>()
            });
        let fixed = (!fixed.is_empty()).then(|| Group::new(fixed));
        Self { space, fixed, movable: movable.collect(), drives: Drives::new(&world.obstacles) }
    }

    /// The distance from `point` to the nearest obstacle at `time`. It may be infinite if that is more than `within`.
    pub fn distance(&self, point: Vec3, time: f64, within: f64) -> f64 {
        let moved = self
            .movable
            .iter()
            .map(|(drive, group)| (group, self.drives.0[*drive].offset_at(time)));
        let groups = moved.chain(self.fixed.iter().map(|group| (group, ZERO)));
        let each = groups.filter_map(|(group, offset)| {
            group.closest(
                self.space,
                &Path { p: point - offset, v: ZERO, a: ZERO, span: 0.0 },
                [within, 0.0],
            )
        });
        each.map(|(distance, _)| distance).fold(f64::INFINITY, min)
    }

    /// Checks a ball that follows `path` from the time `from`, when its centre must keep `clearance` from a wall.
    pub fn check(&self, body: &Body, path: &Path, [from, clearance]: [f64; 2], worst: &mut Worst) {
        let fixed =
            self.fixed.iter().filter(|_| !body.pinned).map(|group| (group, Drive::default()));
        for (group, drive) in
            fixed.chain(self.movable.iter().map(|(drive, group)| (group, self.drives.0[*drive])))
        {
            let sweep = Sweep { space: self.space, group, drive, body };
            sweep.check(path, [from, clearance], worst, &mut { HALVINGS });
        }
    }
}

/// A ball against one group.
struct Sweep<'a> {
    space: Space,
    group: &'a Group,
    drive: Drive,
    body: &'a Body,
}

impl Sweep<'_> {
    /// A swing is taken as a parabola, and a growing radius as its greatest. The path is halved for as long as their
    /// error could hide an overlap.
    fn check(&self, path: &Path, [from, clearance]: [f64; 2], worst: &mut Worst, budget: &mut u32) {
        let (Self { space, group, drive, body }, half) = (self, 0.5 * path.span);
        let (rate, swing) = (
            drive.motion.angular_frequency(),
            group.first.map_or(0.0, |piece| piece.approach(drive.motion.amplitude)),
        );
        let (angle, middle) = (rate * half, from + half);
        let (wall, error) = if angle < 1.0 {
            let about = Path {
                p: drive.offset_at(middle),
                v: drive.velocity_at(middle),
                a: drive.acceleration_at(middle),
                span: 0.0,
            };
            (about.part(-half, path.span), swing * angle * angle * angle / 6.0)
        } else {
            (
                Path {
                    p: drive.middle_at(from),
                    v: drive.motion.velocity,
                    a: ZERO,
                    span: path.span,
                },
                swing,
            )
        };
        let (error, seen) = (error + body.growth * half, path.seen_from(&wall));
        // A clock that has run long blurs the place of a wall that moves.
        let clearance = clearance + body.growth * half
            - 4.0 * f64::EPSILON * drive.motion.top_speed() * (from + path.span);
        let known = worst.value(Check::ObstacleOverlap);
        let is_exact = error <= BLUR * worst.tolerance();
        // Until then it is enough to know roughly whether the path comes near.
        let slack = if is_exact { worst.slack() } else { 0.25 * error };
        let below = clearance - known
            + if is_exact { 0.0 } else { error + slack - BLUR * worst.tolerance() };
        let Some((distance, t)) = group.closest(*space, &seen, [below, slack]) else {
            return;
        };
        if is_exact || *budget == 0 {
            return worst.note_depth(
                Check::ObstacleOverlap,
                clearance - distance - error,
                from + t,
                &[body.index],
            );
        }
        *budget -= 1;
        for delay in [0.0, half] {
            self.check(
                &path.part(delay, half),
                [from + delay, clearance + body.growth * (delay - half)],
                worst,
                budget,
            );
        }
    }
}

/// In tolerances, how closely the depth of a ball that grows, or in a wall that swings, is found.
pub(super) const BLUR: f64 = 0.02;
