//! The pots that a position offers, by geometry alone: straight paths, ghost balls and mirrored cushions.

use std::f64::consts::FRAC_1_SQRT_2;

use super::aim::bearing;
use super::{Layout, Shooter, check_plain};
use crate::math::{UP, Vec3, level, max, min, planar};
use crate::model::Error;

/// The cosine of the thinnest cut that is listed, which is 80°.
const THINNEST: f64 = 0.174;

/// A ball drops if its centre passes the points of the jaws by this many radii. It is less than one because a
/// ball that brushes a jaw still goes in.
const JAW_ROOM: f64 = 0.8;

/// The search takes time in the cube of the number of balls.
const MOST_BALLS: usize = 64;

/// How a ball is sent to a pocket. A side is 0 for the cushions at x = 0, 1 for the far end, 2 for y = 0 and 3 for
/// the far side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// The struck ball hits it, and it goes straight in.
    Direct,
    /// It comes off the cushion on this side.
    Bank(u32),
    /// The struck ball comes off the cushion on this side, and then hits it.
    Kick(u32),
    /// The struck ball drives the ball with this index into it.
    Combination(usize),
}

impl Route {
    /// The name used in output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Bank(_) => "bank",
            Self::Kick(_) => "kick",
            Self::Combination(_) => "combination",
        }
    }
}

/// A pot whose paths are clear. Whether a given stroke makes it is for [`Shooter::aim`] to find.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The index of the ball to pot.
    pub ball: usize,
    /// The pocket's number.
    pub pocket: u32,
    /// How it gets there.
    pub route: Route,
    /// The aim that geometry gives, which leaves out squirt, throw and real cushions.
    pub aim: f64,
    /// The angle between the struck ball's path and that of the ball that it hits, in radians.
    pub cut: f64,
    /// Roughly how far the aim may err to each side, in radians. An easy pot has a wide margin.
    pub margin: f64,
    /// A cue speed that carries the ball to the pocket with a little to spare, in m/s.
    pub speed: f64,
    /// Where the struck ball's centre is at the contact.
    pub ghost: [f64; 2],
    /// The point in the pocket's mouth that the ball is sent at.
    pub target: [f64; 2],
    /// How far the ball may pass to each side of that, in metres.
    pub leeway: f64,
}

impl Candidate {
    /// The index of the ball that the struck ball hits.
    pub fn first(&self) -> usize {
        if let Route::Combination(first) = self.route { first } else { self.ball }
    }
}

/// A ball's way to a pocket, to be followed backwards to the struck ball.
#[derive(Clone, Copy)]
struct Plan {
    candidate: Candidate,
    /// The ball that must be hit next, and the unit vector along which it must set off.
    ball: usize,
    direction: Vec3,
    /// Radians by which that direction may err.
    margin: f64,
    /// The square of the speed at which it must roll away.
    speed_squared: f64,
}

/// The line on which a ball's centre meets the cushions of one side.
#[derive(Clone, Copy)]
struct Mirror {
    axis: usize,
    at: f64,
}

impl Mirror {
    /// A ball keeps about this share of its speed through a cushion and the slide after it.
    const KEPT: f64 = 0.6;

    fn image(self, mut point: Vec3) -> Vec3 {
        point[self.axis] = 2.0 * self.at - point[self.axis];
        point
    }

    /// Where the straight path between two points crosses it.
    fn crossing(self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let share = (self.at - from[self.axis]) / (to[self.axis] - from[self.axis]);
        (0.01 < share && share < 0.99).then(|| from + (to - from) * share)
    }
}

impl Shooter {
    /// Every pot whose paths are clear, the widest margin first: direct, off one cushion, and through one other
    /// ball.
    pub fn candidates(&self) -> Result<Vec<Candidate>, Error> {
        self.check_aimable()?;
        Ok(self.layout().candidates(|_| true, true))
    }

    pub(super) fn check_aimable(&self) -> Result<(), Error> {
        self.check_pocket(0)?;
        check_plain(self.start.world())?;
        if self.layout().on_table().count() > MOST_BALLS {
            return Err(Error::Refused(format!("candidates take up to {MOST_BALLS} balls")));
        }
        Ok(())
    }
}

impl Layout<'_> {
    /// The pots that begin by hitting a ball that `may_hit`, the widest margin first.
    pub fn candidates(&self, may_hit: impl Fn(usize) -> bool, indirect: bool) -> Vec<Candidate> {
        let mut found = Vec::new();
        let Some(mouths) = self.mouths() else { return found };
        let objects = self.on_table().map(|(ball, _)| ball).filter(|&ball| ball != self.struck);
        let sides = if indirect { 0..4 } else { 0..0 };
        for ball in objects.clone().filter(|&ball| indirect || may_hit(ball)) {
            for (pocket, mouth) in (0..).zip(mouths) {
                if may_hit(ball) {
                    let banks =
                        sides.clone().map(|side| self.last_leg(ball, pocket, mouth, Some(side)));
                    found.extend(banks.filter_map(|plan| self.stroke(plan?, None)));
                }
                let Some(plan) = self.last_leg(ball, pocket, mouth, None) else { continue };
                if may_hit(ball) {
                    found.extend(self.stroke(plan, None));
                    found.extend(sides.clone().filter_map(|side| self.stroke(plan, Some(side))));
                }
                for first in objects.clone().filter(|&own| indirect && own != ball && may_hit(own))
                {
                    let Some(mut plan) = self.driven_by(plan, first, None) else { continue };
                    plan.candidate.route = Route::Combination(first);
                    found.extend(self.stroke(plan, None));
                }
            }
        }
        found.sort_by(|a, b| b.margin.total_cmp(&a.margin));
        found
    }

    /// The points of each pocket's jaws: the right one and the left one, as an arriving ball sees them.
    fn mouths(&self) -> Option<[[[f64; 2]; 2]; 6]> {
        let ([x, y], shapes) = (self.table().size()?, self.table().pocket_shapes()?);
        let (inset, half) = (shapes.corner.mouth * FRAC_1_SQRT_2, 0.5 * shapes.side.mouth);
        Some([
            [[0.0, inset], [inset, 0.0]],
            [[0.5 * x - half, 0.0], [0.5 * x + half, 0.0]],
            [[x - inset, 0.0], [x, inset]],
            [[x, y - inset], [x - inset, y]],
            [[0.5 * x + half, y], [0.5 * x - half, y]],
            [[inset, y], [0.0, y - inset]],
        ])
    }

    fn mirror(&self, ball: usize, side: u32) -> Option<Mirror> {
        let (axis, radius) = (side as usize / 2, self.balls()[ball].radius);
        let at = if side.is_multiple_of(2) { radius } else { self.table().size()?[axis] - radius };
        Some(Mirror { axis, at })
    }

    /// The length of the struck ball's path to a point, off the cushion on one side.
    pub(super) fn kick_length(&self, side: u32, end: Vec3) -> f64 {
        let image = self.mirror(self.struck, side).map_or(end, |mirror| mirror.image(end));
        (image - self.centre(self.struck)).norm()
    }

    /// Whether a ball can roll from where it is to `end`, by way of a mirror if there is one. The balls in
    /// `gone` are not in its way.
    fn can_roll(&self, ball: usize, end: Vec3, mirror: Option<Mirror>, gone: [usize; 2]) -> bool {
        let start = self.centre(ball);
        let is_clear = |from: Vec3, to: Vec3| {
            self.is_clear(ball, [planar(from), planar(to)], |other| !gone.contains(&other))
        };
        let Some(mirror) = mirror else { return is_clear(start, end) };
        mirror.crossing(start, mirror.image(end)).is_some_and(|turn| {
            let is_at_pocket = self.table().pockets.iter().any(|hole| {
                (hole.centre - turn).norm() < 2.0 * hole.radius + self.balls()[ball].radius
            });
            !is_at_pocket && is_clear(start, turn) && is_clear(turn, end)
        })
    }

    /// The square of the speed that a rolling ball loses over this distance.
    fn rolling_loss(&self, ball: usize, distance: f64) -> f64 {
        let physics = &self.balls()[ball].physics;
        2.0 * physics.mu_rolling * physics.gravity * distance
    }

    /// The last leg: a ball's way into a pocket, off the cushion on one side or directly.
    fn last_leg(
        &self,
        ball: usize,
        pocket: u32,
        mouth: [[f64; 2]; 2],
        side: Option<u32>,
    ) -> Option<Plan> {
        let mirror = side.and_then(|side| self.mirror(ball, side));
        let seen = |point: Vec3| mirror.map_or(point, |mirror| mirror.image(point));
        let (from, room) = (seen(self.centre(ball)), JAW_ROOM * self.balls()[ball].radius);
        let [right, left] = mouth.map(|point| level(point) - from);
        // Each edge of the opening is a jaw's point, moved inwards across the line of sight.
        let edge = |point: Vec3, turn: f64| point + UP.cross(&point.normalize()) * (turn * room);
        let (path, half) = if right.cross(&left).z > room * (left - right).norm() {
            let [right, left] = [edge(right, 1.0).normalize(), edge(left, -1.0).normalize()];
            let distance = (0.5 * (level(mouth[0]) + level(mouth[1])) - from).norm();
            ((right + left).normalize() * distance, 0.5 * right.cross(&left).z)
        } else {
            // A ball that is in the mouth already is sent at the hole. One beside the mouth cannot see it.
            let is_between = right.dot(&left) < 0.0 && side.is_none();
            (
                self.table().pockets[pocket as usize].centre - from,
                if is_between { 0.3 } else { 0.0 },
            )
        };
        let (target, distance) = (from + path, path.norm());
        if !(half > 0.0 && self.can_roll(ball, target, mirror, [self.struck; 2])) {
            return None;
        }
        let kept = if side.is_some() { Mirror::KEPT } else { 1.0 };
        let candidate = Candidate {
            ball,
            pocket,
            route: side.map_or(Route::Direct, Route::Bank),
            aim: 0.0,
            cut: 0.0,
            margin: 0.0,
            speed: 0.0,
            ghost: [0.0; 2],
            target: planar(target),
            leeway: half * distance,
        };
        // It is to roll on through the jaws, with as much again to spare.
        let beyond = 4.0 * self.table().pockets[pocket as usize].radius;
        Some(Plan {
            candidate,
            ball,
            direction: (seen(target) - self.centre(ball)) / distance,
            margin: half,
            speed_squared: self.rolling_loss(ball, distance + beyond) / (kept * kept),
        })
    }

    /// One leg earlier: the way of the ball that hits the plan's, off the cushion on one side or directly.
    fn driven_by(&self, plan: Plan, ball: usize, side: Option<u32>) -> Option<Plan> {
        let mirror = side.and_then(|side| self.mirror(ball, side));
        let seen = |point: Vec3| mirror.map_or(point, |mirror| mirror.image(point));
        let (radius, hit) = (self.balls()[ball].radius, &self.balls()[plan.ball]);
        let span = radius + hit.radius;
        let ghost = self.centre(plan.ball) - plan.direction * span;
        let arrival = ghost - seen(self.centre(ball));
        let distance = arrival.norm();
        let cosine = arrival.dot(&plan.direction) / distance;
        // A ghost ball may lie a little into a cushion, as it does for a ball that is frozen to one.
        let is_on_cloth = self.table().beyond_noses(ghost) < -0.9 * radius
            || self.table().rails.iter().all(|rail| rail.outline_distance(ghost).0 > 0.9 * radius);
        let gone = [self.struck, if side.is_some() { self.struck } else { plan.ball }];
        if !(cosine > THINNEST && is_on_cloth && self.can_roll(ball, ghost, mirror, gone)) {
            return None;
        }
        // A ball that starts without spin rolls at 5/7 of its speed.
        let passed_on = 5.0 / 7.0 * 0.5 * (1.0 + hit.physics.e_ball) * cosine;
        let kept = if side.is_some() { Mirror::KEPT } else { 1.0 };
        let at_contact = plan.speed_squared / (passed_on * passed_on);
        // Past the thinnest hit there is a miss, however wide the pocket is.
        let sine = max(0.0, 1.0 - cosine * cosine).sqrt();
        let across = span * min(plan.margin * cosine, 1.0 - sine);
        Some(Plan {
            candidate: Candidate { cut: cosine, ghost: planar(ghost), ..plan.candidate },
            ball,
            direction: (seen(ghost) - self.centre(ball)) / distance,
            margin: across / max(distance, radius),
            speed_squared: (at_contact + self.rolling_loss(ball, distance)) / (kept * kept),
        })
    }

    /// The first leg, which is the struck ball's. Until this, a plan's `cut` holds the angle's cosine.
    fn stroke(&self, plan: Plan, side: Option<u32>) -> Option<Candidate> {
        /// A ball rolls at about this share of the speed of a cue that strikes its centre.
        const ROLL_PER_CUE: f64 = 0.95;
        let Plan { candidate, direction, margin, speed_squared, .. } =
            self.driven_by(plan, self.struck, side)?;
        Some(Candidate {
            route: side.map_or(candidate.route, Route::Kick),
            aim: bearing(direction),
            cut: libm::acos(min(1.0, candidate.cut)),
            margin,
            speed: speed_squared.sqrt() / ROLL_PER_CUE,
            ..candidate
        })
    }
}
