//! Where every ball and wall is, and how it moves. Nothing here decides anything.

mod growth;
pub mod seams;
mod timing;
mod walls;

use std::borrow::Cow;
use std::sync::Arc;

use crate::math::boxes::Bounds;
use crate::math::{Vec3, largest, max};
use crate::model::{
    Ball, Ending, Motion, MotionState, Partner, Segment, Segments, Settings, Space, World,
};
use crate::solver::contact::between;
use walls::Walls;

/// The balls on their segments, the walls, and the clock. A ball is known by its index.
#[derive(Clone, Debug)]
pub struct Bodies {
    /// Seconds since the start.
    pub now: f64,
    pub balls: Arc<Vec<Ball>>,
    pub segments: Segments,
    pub walls: Walls,
    pub space: Space,
    pub settings: Settings,
    /// The boxes of the periodic zones.
    pub seams: Vec<Bounds<3>>,
    /// Whether any ball may be soft or solitary.
    any_special: bool,
    /// Whether any ball may be pinned. Looking would cost a large gas a read from memory.
    any_pinned: bool,
    /// For each ball, when its radius was last brought up to date. Empty unless some ball grows.
    grown_at: Vec<f64>,
}

impl Bodies {
    /// At time zero.
    pub fn new(world: &World, balls: Arc<Vec<Ball>>, segments: Segments) -> Self {
        let (walls, space, settings) = (Walls::new(world), world.space(), world.settings);
        let began = |ball: usize| segments.get(ball).map_or(0.0, |segment| segment.start);
        let growing = if balls.iter().any(|ball| ball.growth != 0.0) { balls.len() } else { 0 };
        Self {
            now: 0.0,
            any_special: world.sandbox.yielding || balls.iter().any(Ball::is_solitary),
            any_pinned: balls.iter().any(|ball| ball.pinned),
            grown_at: (0..growing).map(began).collect(),
            balls,
            segments,
            walls,
            space,
            settings,
            seams: world.seams(),
        }
    }

    /// How many balls there have ever been.
    #[inline]
    pub fn count(&self) -> usize {
        self.balls.len()
    }

    #[inline(always)]
    pub fn segment(&self, ball: usize) -> Cow<'_, Segment> {
        self.segments.view(ball)
    }

    /// Adds a ball that is not yet in play, and returns its index.
    pub fn push(&mut self, ball: Ball, position: Vec3) -> usize {
        Arc::make_mut(&mut self.balls).push(ball);
        self.segments.whole_mut().push(Segment::still(self.now, position, MotionState::Removed));
        self.note_changed(self.count() - 1);
        self.count() - 1
    }

    /// The settings for a held step that begins now. So late in a run that the clock could not resolve
    /// the usual step, it is longer; only the slowest balls are allowed to get that far. Fuzz case:
    /// `late-in-a-run`.
    #[inline]
    pub fn held_settings(&self) -> Settings {
        Settings {
            step: max(self.settings.step, 1024.0 * f64::EPSILON * self.now),
            ..self.settings
        }
    }

    #[inline]
    pub fn is_in_play(&self, ball: usize) -> bool {
        self.segment(ball).state.in_play()
    }

    /// The balls that have not been pocketed, lost or removed.
    pub fn in_play(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&ball| self.is_in_play(ball))
    }

    #[inline]
    pub fn collides(&self, ball: usize) -> bool {
        self.is_in_play(ball) && self.balls[ball].physics.collisions
    }

    /// Two balls that meet, as an event names them: first the lower one that is not pinned.
    #[inline]
    pub fn in_order(&self, a: usize, b: usize) -> [usize; 2] {
        let (low, high) = (a.min(b), a.max(b));
        if self.is_pinned(low) { [high, low] } else { [low, high] }
    }

    #[inline]
    pub fn is_pinned(&self, ball: usize) -> bool {
        self.any_pinned && self.balls[ball].pinned
    }

    /// Whether two balls that collide meet each other as rigid bodies.
    #[inline]
    pub fn are_rigid(&self, a: usize, b: usize) -> bool {
        let is_apart =
            |a: &Ball, b: &Ball| a.is_soft() || b.is_soft() || (a.is_solitary() && b.is_solitary());
        !(self.any_special && is_apart(&self.balls[a], &self.balls[b]))
    }

    /// The speed at which growth closes the gap between a ball and `partner`.
    #[inline]
    pub fn swell(&self, ball: usize, partner: Partner) -> f64 {
        match partner {
            _ if !self.grows() => 0.0,
            Partner::Ball(other) => self.balls[ball].growth + self.balls[other as usize].growth,
            _ => self.balls[ball].growth,
        }
    }

    /// The restitution between a ball and another, or a wall.
    pub fn restitution(&self, ball: usize, partner: Partner) -> f64 {
        match partner {
            Partner::Ball(other) => between(&self.balls[ball], &self.balls[other as usize]).0,
            wall => self.walls.coefficients(&self.balls[ball], wall).0,
        }
    }

    /// A ball's centre now. In a periodic box it may lie outside.
    #[inline(always)]
    pub fn position(&self, ball: usize) -> Vec3 {
        self.segment(ball).position_at(self.now)
    }

    /// A ball's motion now, within the box if that is periodic.
    #[inline(always)]
    pub fn motion(&self, ball: usize) -> Motion {
        self.motion_on(&self.segment(ball), self.balls[ball].radius)
    }

    /// The motion now of a ball of `radius` on `segment`. A height within rounding of the cloth is exactly on it.
    #[inline(always)]
    pub fn motion_on(&self, segment: &Segment, radius: f64) -> Motion {
        let mut motion = segment.at(self.now);
        motion.position = self.space.wrap(motion.position);
        if motion.position.z != radius && !self.space.is_volume() {
            let lands = segment.ending == Ending::Land && segment.horizon == self.now;
            let fall = if lands { motion.velocity.z.abs() * self.now } else { 0.0 };
            if (motion.position.z - radius).abs() <= self.settings.gap_noise(radius + fall) {
                motion.position.z = radius;
            }
        }
        motion
    }

    /// The gap now between a ball at `position` and `partner`, and the unit normal towards the ball.
    #[inline]
    pub fn gap(&self, index: usize, position: Vec3, partner: Partner) -> (f64, Vec3) {
        let ball = &self.balls[index];
        let Partner::Ball(other) = partner else {
            let (distance, normal) =
                self.walls.distance(partner, position, self.space.rail_height(ball), self.now);
            return (distance - self.settings.clearance(self.radius(index)), normal);
        };
        let between = self.separation(index, position, other as usize);
        let distance = between.norm();
        (distance - (self.radius(index) + self.radius(other as usize)), between * (1.0 / distance))
    }

    /// A ball's velocity now, relative to `partner`, and the size of their accelerations together. Those
    /// may cancel now, and not after the next transition. Fuzz case: `push-with-equal-decelerations`.
    #[inline]
    pub fn relative_motion(&self, ball: usize, partner: Partner) -> (Vec3, f64) {
        let of = |segment: &Segment| (segment.velocity_at(self.now), largest(segment.acceleration));
        let (velocity, acceleration) = of(&self.segment(ball));
        let theirs = match partner {
            Partner::Ball(other) => Some(of(&self.segment(other as usize))),
            wall => self
                .walls
                .drive(wall)
                .map(|own| (own.velocity_at(self.now), own.motion.top_acceleration())),
        };
        theirs.map_or((velocity, acceleration), |(v, a)| (velocity - v, acceleration + a))
    }

    /// The energy of motion, spin and height of the balls in play, in joules.
    pub fn energy(&self) -> f64 {
        self.in_play()
            .fold(0.0, |sum, ball| sum + self.balls[ball].energy(&self.segment(ball).at(self.now)))
    }
}
