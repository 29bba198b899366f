//! A contact between two bodies, and the Gauss-Seidel updates that every solver is made of.

use super::body::Body;
use super::system::TABLE;
use crate::laws::ball::slip_friction;
use crate::laws::cloth;
use crate::math::{Vec3, ZERO, capped, largest, max, min, tangential};
use crate::model::{Ball, BallModel, Obstacle, Partner, Physics};

/// What a contact passes to its first body: impulses within a solver, forces between steps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    /// Along the normal.
    pub push: f64,
    /// Across it.
    pub friction: Vec3,
    /// The couple that resists rolling and spinning.
    pub couple: Vec3,
}

impl Load {
    #[must_use]
    pub fn times(&self, factor: f64) -> Self {
        Self {
            push: self.push * factor,
            friction: self.friction * factor,
            couple: self.couple * factor,
        }
    }
}

/// The restitution and the friction between two balls.
#[inline]
pub fn between(a: &Ball, b: &Ball) -> (f64, f64) {
    let (ours, theirs) = (&*a.physics, &*b.physics);
    let friction = match ours.ball_model.with(theirs.ball_model) {
        BallModel::Smooth => 0.0,
        BallModel::SlipDependent => slip_friction(0.0),
        BallModel::Frictional => (a.physics.mu_ball * b.physics.mu_ball).sqrt(),
    };
    (min(a.restitution(ours.e_ball), b.restitution(theirs.e_ball)), friction)
}

/// The restitution and the friction between a ball and an obstacle, or else a rail.
#[inline]
pub fn against(ball: &Ball, obstacle: Option<&Obstacle>) -> (f64, f64) {
    let (restitution, friction) =
        obstacle.map_or((None, None), |own| (own.restitution, own.friction));
    let physics = &*ball.physics;
    (
        ball.restitution(restitution.unwrap_or(physics.e_cushion)),
        friction.unwrap_or(physics.mu_cushion),
    )
}

/// `restitution`, or just below 1 if it `is_lossy` at some speed.
#[inline]
fn lossy_if(is_lossy: bool, restitution: f64) -> f64 {
    if is_lossy { min(restitution, 1.0 - f64::EPSILON) } else { restitution }
}

/// Two surfaces that touch, or nearly do.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// Places among a system's bodies. Of two balls, `a` has the lower index. Only `b` may be kinematic, as a
    /// wall or a pinned ball is.
    pub a: usize,
    pub b: usize,
    pub partner: Partner,
    /// From `b` towards `a`.
    pub normal: Vec3,
    pub gap: f64,
    pub restitution: f64,
    pub friction: f64,
    /// Whether `friction` depends on how fast the surfaces slip.
    pub follows_slip: bool,
    /// Whether the restitution depends on the speed. `restitution` is then the stated one, and below 1.
    pub follows_speed: bool,
    /// Whether it is with a wall whose normal turns as the ball moves along it.
    pub curved: bool,
    /// The speed at which growth closes the gap.
    pub swell: f64,
    /// The least normal speed that a solver may leave.
    pub target: f64,
    /// Normal impulse per unit change of normal speed.
    pub effective_mass: f64,
    /// What the current solve has applied.
    pub load: Load,
    /// The force that it carried in the previous held step, with which the next is warm-started.
    pub last_force: Load,
    /// The normal impulse of all rounds of an impact.
    pub impulse: f64,
    /// The rate limiter's count of lossy impacts.
    pub impacts: u32,
    /// The closing speed up to which a lossy impact is fully inelastic.
    pub threshold: f64,
}

impl Contact {
    /// A contact of `ball`, at place `a`, with `partner`: the ball `other` at place `b`, or else the table.
    #[inline]
    pub fn new(
        (a, ball): (usize, &Ball),
        other: Option<(usize, &Ball)>,
        partner: Partner,
        gap: f64,
        normal: Vec3,
    ) -> Self {
        let physics = &*ball.physics;
        let follows_slip = other.is_some_and(|(_, other)| {
            physics.ball_model.with(other.physics.ball_model).follows_slip()
        });
        let (restitution, friction) = match (other, partner) {
            (Some((_, other)), _) => between(ball, other),
            (None, Partner::Slate) => (ball.restitution(physics.e_slate), cloth::friction(physics)),
            (None, _) => against(ball, None),
        };
        let follows_speed = physics.follows_speed()
            || other.is_some_and(|(_, other)| other.physics.follows_speed());
        Self {
            a,
            b: other.map_or(TABLE, |(b, _)| b),
            partner,
            normal,
            gap,
            restitution: lossy_if(follows_speed, restitution),
            friction,
            follows_slip,
            follows_speed,
            curved: false,
            swell: ball.growth + other.map_or(0.0, |(_, other)| other.growth),
            target: 0.0,
            effective_mass: 0.0,
            load: Load::default(),
            last_force: Load::default(),
            impulse: 0.0,
            impacts: 0,
            threshold: 0.0,
        }
    }

    /// The same contact, with an obstacle's own restitution and friction.
    #[inline]
    pub fn with_coefficients(self, (restitution, friction): (f64, f64)) -> Self {
        Self { restitution: lossy_if(self.follows_speed, restitution), friction, ..self }
    }

    /// The least that `of` gives for its one or two balls.
    #[inline]
    pub fn least_of(&self, bodies: &[Body], balls: &[Ball], of: impl Fn(&Physics) -> f64) -> f64 {
        let own = of(&balls[bodies[self.a].index as usize].physics);
        let Partner::Ball(other) = self.partner else { return own };
        min(own, of(&balls[other as usize].physics))
    }

    /// Its restitution at this closing `speed`. A ball whose restitution is constant leaves that to the other.
    #[inline]
    pub fn restitution_at(&self, speed: f64, bodies: &[Body], balls: &[Ball]) -> f64 {
        if !self.follows_speed {
            return self.restitution;
        }
        let of = |own: &Physics| {
            if own.follows_speed() { own.restitution_at(self.restitution, speed) } else { 1.0 }
        };
        self.least_of(bodies, balls, of)
    }

    /// Whether its second body is a wall, the slate or a pinned ball.
    #[inline]
    pub fn is_anchored(&self, bodies: &[Body]) -> bool {
        bodies[self.b].is_kinematic()
    }

    /// The speed at which the gap opens.
    #[inline]
    pub fn opening(&self, bodies: &[Body]) -> f64 {
        (bodies[self.a].motion.velocity - bodies[self.b].motion.velocity).dot(&self.normal)
            - self.swell
    }

    /// Sets `friction` for the present slip, if it depends on that.
    #[inline]
    pub fn follow_slip(&mut self, bodies: &[Body]) {
        if self.follows_slip {
            let (a, b) = (&bodies[self.a], &bodies[self.b]);
            let turning = a.motion.spin * a.radius + b.motion.spin * b.radius;
            let surface = a.motion.velocity - b.motion.velocity - turning.cross(&self.normal);
            self.friction = slip_friction(tangential(surface, self.normal).norm());
        }
    }

    /// Sets `effective_mass` from the bodies' inverse masses. It is zero if neither can move along the normal.
    #[inline]
    pub fn update_effective_mass(&mut self, bodies: &[Body]) {
        let inv_mass = (bodies[self.a].inv_mass + bodies[self.b].inv_mass)
            .component_mul(&self.normal)
            .dot(&self.normal);
        self.effective_mass = if inv_mass > 0.0 { 1.0 / inv_mass } else { 0.0 };
    }

    /// Applies `impulse` through the centres.
    #[inline]
    pub fn apply_impulse(&self, bodies: &mut [Body], impulse: Vec3) {
        let a = &mut bodies[self.a];
        a.motion.velocity += impulse.component_mul(&a.inv_mass);
        let b = &mut bodies[self.b];
        b.motion.velocity -= impulse.component_mul(&b.inv_mass);
    }

    /// Applies the tangential `impulse` where the surfaces touch.
    #[inline]
    pub fn apply_friction(&self, bodies: &mut [Body], impulse: Vec3) {
        self.apply_impulse(bodies, impulse);
        let torque = impulse.cross(&self.normal);
        for place in [self.a, self.b] {
            let body = &mut bodies[place];
            body.motion.spin += torque * (body.inv_inertia * body.radius);
        }
    }

    /// Applies the angular `impulse` to the first body, and its opposite to the second.
    #[inline]
    pub fn apply_torque(&self, bodies: &mut [Body], impulse: Vec3) {
        let a = &mut bodies[self.a];
        a.motion.spin += impulse * a.inv_inertia;
        let b = &mut bodies[self.b];
        b.motion.spin -= impulse * b.inv_inertia;
    }

    /// One Gauss-Seidel update along the normal. The accumulated impulse is clamped, not the update, so
    /// it can take impulse back. Returns the change of speed.
    #[inline]
    pub fn relax_push(&mut self, bodies: &mut [Body]) -> f64 {
        let push =
            max(0.0, self.load.push + (self.target - self.opening(bodies)) * self.effective_mass);
        let change = push - self.load.push;
        if change == 0.0 {
            return 0.0;
        }
        self.load.push = push;
        self.apply_impulse(bodies, self.normal * change);
        change.abs() / self.effective_mass
    }

    /// One Gauss-Seidel update of friction, within Coulomb's limit. Returns the change of slip.
    #[inline]
    pub fn relax_friction(&mut self, bodies: &mut [Body]) -> f64 {
        let limit = self.friction * self.load.push;
        if limit == 0.0 && self.load.friction == ZERO {
            return 0.0;
        }
        let (a, b) = (&bodies[self.a], &bodies[self.b]);
        let turning = a.motion.spin * a.radius + b.motion.spin * b.radius;
        let slip = tangential(a.motion.velocity - b.motion.velocity, self.normal)
            - turning.cross(&self.normal);
        let inv_mass = a.give * (a.inv_mass.x + b.inv_mass.x) + (b.give - a.give) * b.inv_mass.x;
        let friction = capped(self.load.friction - slip * (1.0 / inv_mass), limit);
        let change = friction - self.load.friction;
        self.load.friction = friction;
        self.apply_friction(bodies, change);
        largest(change) * inv_mass
    }
}
