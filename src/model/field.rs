//! The forces that act at a distance.

use serde::{Deserialize, Serialize};

use super::declare;
use super::key::{Declared, Kind};
use crate::math::{Vec3, ZERO};

declare! {
    /// The forces that act at a distance, and how often they are worked out, in SI units.
    ///
    /// ```
    /// use carom::{Field, NewBall, PairForce, Profile, Simulation, World};
    ///
    /// let mut field = Field::new(0.001);
    /// field.gravity = Some(PairForce::new(1.0));
    /// let sun = NewBall::at("sun", [0.0, 0.0]).mass(1.0).pinned();
    /// let planet = NewBall::at("planet", [1.0, 0.0]).velocity([0.0, 1.0, 0.0]);
    /// let world = World::builder(Profile::Simple2d).open().field(field).ball(sun).ball(planet);
    ///
    /// let mut sim = Simulation::new(&world.build()?);
    /// sim.run_until(std::f64::consts::PI)?;
    /// assert!((sim.state().balls[1].position.x + 1.0).abs() < 1e-5);
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct Field {
        /// A fixed time between ticks, at which forces are worked out afresh. Left out of a file, or zero in
        /// Rust, each step is chosen to keep to the accuracy.
        pub step: f64 = positive(D::TIME),
        /// Where no step is stated, the relative error allowed to a velocity between two ticks.
        pub accuracy: f64 = between(1e-12, 0.01),
        /// An acceleration that every body feels alike. It has a z only in simple3d.
        pub uniform: Vec3 = signed(D::ACCELERATION),
        /// The opening angle of the Barnes-Hut tree. Zero sums every pair exactly.
        pub theta: f64 = between(0.0, 2.0),
        /// `constant·m₁m₂/r²`, which attracts.
        pub gravity: Option<PairForce> = of(D::GRAVITY).written(PairForce::SWITCH),
        /// `constant·q₁q₂/r²`, which repels like charges.
        pub coulomb: Option<PairForce> = of(D::COULOMB).written(PairForce::SWITCH),
        /// `constant·M₁M₂/r⁴` between dipoles along z, which repels like moments.
        pub magnetic: Option<PairForce> = of(D::MAGNETIC).written(PairForce::SWITCH),
        /// No body is accelerated past this speed. Left out: that of light, unless a pair force has a constant
        /// of its own.
        pub speed_limit: Option<f64> = positive(D::SPEED),
        /// Whether bodies may be accelerated past the speed of light.
        pub faster_than_light: bool,
        /// A body farther than this from the origin is removed.
        pub cull_radius: Option<f64> = positive(D::LENGTH),
    }
}

impl Field {
    /// The opening angle used unless another is chosen.
    pub const DEFAULT_THETA: f64 = 0.5;

    /// The accuracy used unless another is chosen.
    pub const DEFAULT_ACCURACY: f64 = 1e-4;

    /// A drift of the energy by more than this share of its size brings a warning, and fails an audit.
    pub const LARGE_DRIFT: f64 = 0.01;

    /// What damping has taken counts so many times in that size. Friction between soft balls is of first order in
    /// the step, and its loss is booked only to within a few percent.
    pub(crate) const DAMPING_WEIGHT: f64 = 10.0;

    /// The speed of light in a vacuum. m/s.
    pub const LIGHT_SPEED: f64 = 299_792_458.0;

    /// A field that has no forces yet. It ticks every `step` seconds, or if that is zero, as often as its
    /// accuracy needs.
    pub fn new(step: f64) -> Self {
        Self {
            step,
            accuracy: Self::DEFAULT_ACCURACY,
            uniform: ZERO,
            theta: Self::DEFAULT_THETA,
            gravity: None,
            coulomb: None,
            magnetic: None,
            speed_limit: None,
            faster_than_light: false,
            cull_radius: None,
        }
    }

    /// The time between ticks, if one is stated.
    pub(crate) fn fixed_step(&self) -> Option<f64> {
        (self.step != 0.0).then_some(self.step)
    }

    /// The speed past which no force accelerates a body: the stated one, or that of light, or infinity.
    pub(crate) fn top_speed(&self) -> f64 {
        let is_own = |force: Option<PairForce>, real: f64| {
            force.is_some_and(|force| (force.constant / real - 1.0).abs() > 0.01)
        };
        let lifted = self.faster_than_light
            || is_own(self.gravity, PairForce::GRAVITY)
            || is_own(self.coulomb, PairForce::COULOMB)
            || is_own(self.magnetic, PairForce::MAGNETIC);
        self.speed_limit.unwrap_or(if lifted { f64::INFINITY } else { Self::LIGHT_SPEED })
    }

    /// Whether bodies exert any force on each other at a distance.
    pub fn has_pair_forces(&self) -> bool {
        self.gravity.is_some() || self.coulomb.is_some() || self.magnetic.is_some()
    }
}

declare! {
    /// One force between every pair of bodies. It depends on their separation `r` alone, which on cloth leaves out heights.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct PairForce {
        /// The constant of the force law. Left out of a file, it has its physical value.
        pub constant: f64 = positive(D::OF_TABLE),
        /// Plummer softening: the potential takes `√(r² + softening²)` in place of `r`.
        pub softening: f64 = amount(D::LENGTH),
        /// Pairs nearer than this exert nothing; zero for no cut-off.
        pub cutoff: f64 = amount(D::LENGTH),
    }
}

impl PairForce {
    /// A file gives a force as a table, or switches it on with `true`.
    const SWITCH: Kind = Kind::OrTable(&Kind::Flag, &[Self::KEYS]);

    /// Newton's constant G, from CODATA 2022. N·m²/kg².
    pub const GRAVITY: f64 = 6.674_30e-11;
    /// Coulomb's constant 1/4πε₀, from CODATA 2022. N·m²/C².
    pub const COULOMB: f64 = 8.987_551_786_2e9;
    /// 3μ₀/4π, from CODATA 2022. N/A².
    pub const MAGNETIC: f64 = 2.999_999_999_6e-7;

    /// A force with neither softening nor cut-off.
    pub fn new(constant: f64) -> Self {
        Self { constant, softening: 0.0, cutoff: 0.0 }
    }
}
