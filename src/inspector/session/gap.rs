//! The polynomial whose root timed a contact, worked out again from the segments before it.

use crate::math::{UP, Vec3, flat};
use crate::model::{Ball, Event, Partner, Round, Segment, Solid, Solver, World};

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    /// Constant term first, in the time since `start`.
    pub coefficients: [f64; 5],
    /// Whether it is a distance squared less the contact distance squared, and not a plain distance.
    pub squared: bool,
    /// The later start of the segments.
    pub start: f64,
    /// When the contact came, in seconds since `start`.
    pub root: f64,
    /// About the time that the ball takes to close by its own radius.
    pub scale: f64,
}

impl Gap {
    /// `before` gives the segment that a ball was on until the event. A contact that a shared impact
    /// reached across a gap was timed by another, and has none. Nor has one of a growing ball or a moving wall.
    pub fn of(
        event: &Event,
        world: &World,
        balls: &[Ball],
        before: impl Fn(usize) -> Option<Segment>,
    ) -> Option<Self> {
        if event.balls().any(|ball| balls[ball].growth != 0.0) {
            return None;
        }
        let gap = Self::between(event, world, balls, before)?;
        // A squared distance changes by twice the distance for each unit of gap.
        let span = event.balls().map(|ball| balls[ball].radius).sum::<f64>();
        let unit = if gap.squared { 2.0 * span } else { 1.0 };
        (!matches!(event.solver, Solver::Hertz | Solver::Volley)
            || gap.at(gap.root) <= unit * world.settings().tolerance)
            .then_some(gap)
    }

    fn between(
        event: &Event,
        world: &World,
        balls: &[Ball],
        before: impl Fn(usize) -> Option<Segment>,
    ) -> Option<Self> {
        let index = event.ball? as usize;
        let (mut path, ball) = (before(index)?, &balls[index]);
        let (at, radius) = (path.position_at(event.time), ball.radius);
        // Each gives the gap as a function of a path in the frame of what is touched.
        let round = |mut path: Segment, centre: Vec3, reach: f64| {
            (path.position, path.velocity) = (flat(path.position - centre), flat(path.velocity));
            path.acceleration = flat(path.acceleration);
            Self::from_point(&path, reach, event.time, radius)
        };
        // Whether a contact's normal comes from this centre, and so from a round part.
        let is_along =
            |centre: Vec3, normal: Vec3| ((flat(at) - centre).normalize() - normal).norm() < 1e-9;
        let plane = |(distance, normal): (f64, Vec3)| {
            let c0 = distance - radius + normal.dot(&(path.position - at));
            let c =
                [c0, normal.dot(&path.velocity), 0.5 * normal.dot(&path.acceleration), 0.0, 0.0];
            Self::new(c, false, &path, event.time, radius)
        };
        Some(match event.partner? {
            Partner::Ball(other) => {
                let (theirs, other) = (before(other as usize)?, &balls[other as usize]);
                let start = path.start.max(theirs.start);
                let apart = |time| path.position_at(time) - theirs.position_at(time);
                // The image that is touched need not be the nearest one at the start.
                let image = world.space().separation(at, theirs.position_at(event.time))
                    - apart(event.time);
                (path.position, path.velocity) =
                    (apart(start) + image, path.velocity_at(start) - theirs.velocity_at(start));
                (path.acceleration, path.start) = (path.acceleration - theirs.acceleration, start);
                Self::from_point(&path, radius + other.radius, event.time, radius)
            }
            Partner::Slate => plane((at.z, UP)),
            Partner::Pocket(pocket) => {
                let pocket = world.table.pockets.get(pocket as usize)?;
                round(path, pocket.centre, pocket.radius)
            }
            Partner::Rail(rail) => {
                let rail = world.table.rails.get(rail as usize)?;
                let (distance, normal) = rail.distance(at, world.space().rail_height(ball));
                let mut arcs = rail.jaws.iter().map(|(_, arc)| arc);
                match arcs.find(|arc| is_along(arc.centre, normal)) {
                    Some(arc) => round(path, arc.centre, arc.radius + radius),
                    None => plane((distance, normal)),
                }
            }
            Partner::Edge(edge) => {
                let solid = world
                    .obstacles
                    .edges
                    .get(edge as usize)
                    .filter(|edge| edge.drive.is_none())?
                    .solid;
                let (distance, normal) = solid.distance(at);
                let about = |own: Round, sign: f64| {
                    let [position, velocity, acceleration] =
                        [path.position - own.centre, path.velocity, path.acceleration]
                            .map(|part| own.across(part));
                    let gap = Self::from_point(
                        &Segment { position, velocity, acceleration, ..path },
                        own.radius + sign * radius,
                        event.time,
                        radius,
                    );
                    Self { coefficients: gap.coefficients.map(|own| sign * own), ..gap }
                };
                match solid {
                    Solid::Capsule { ends, radius: own } => {
                        match ends.into_iter().find(|&end| is_along(end, normal)) {
                            Some(end) => round(path, end, own + radius),
                            None => plane((distance, normal)),
                        }
                    }
                    Solid::HalfSpace { .. } => plane((distance, normal)),
                    Solid::Ball(own) => about(own, 1.0),
                    Solid::Hollow(own) => about(own, -1.0),
                    Solid::Arc(bow) if bow.faces(at) => {
                        about(bow.circle, bow.circle.beyond(at).0.signum())
                    }
                    Solid::Arc(_) => round(path, flat(at) - normal * distance, radius),
                }
            }
            _ => return None,
        })
    }

    fn from_point(path: &Segment, reach: f64, time: f64, radius: f64) -> Self {
        let (p, v, a) = (path.position, path.velocity, path.acceleration);
        let c0 = p.norm_squared() - reach * reach;
        let c =
            [c0, 2.0 * p.dot(&v), v.norm_squared() + p.dot(&a), v.dot(&a), 0.25 * a.norm_squared()];
        Self::new(c, true, path, time, radius)
    }

    fn new(coefficients: [f64; 5], squared: bool, path: &Segment, time: f64, radius: f64) -> Self {
        let coasting = radius / path.velocity_at(time).norm();
        let scale = coasting.min((2.0 * radius / path.acceleration.norm()).sqrt());
        let scale = if scale.is_normal() { scale } else { 1.0 };
        Self { coefficients, squared, start: path.start, root: time - path.start, scale }
    }

    /// The polynomial's value `t` seconds after its start.
    pub fn at(&self, t: f64) -> f64 {
        self.coefficients.iter().rev().fold(0.0, |sum, c| sum * t + c)
    }
}
