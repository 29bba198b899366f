//! Named sets of coefficients.

use crate::model::{
    BallModel, CushionModel, ImpactModel, MotionModel, Physics, Profile, TablePreset, named,
};

named! {
    /// A named set of coefficients.
    PhysicsPreset {
        /// Pool balls on cloth.
        Pool = "pool",
        /// Every restitution is 1 and every friction 0.
        ZeroFriction = "zero-friction",
        /// A tenth of the cloth's grip.
        Ice = "ice",
        /// Dead, rough balls on a heavy surface.
        Clay = "clay",
        /// Pool in the Moon's gravity.
        Moon = "moon",
        /// Mathavan's cushion and slip-dependent ball friction, with their published coefficients. On a
        /// regulation table it is that table's own physics.
        Realistic = "realistic",
    }
}

impl PhysicsPreset {
    /// The preset's coefficients, with the laws that suit `profile`.
    pub fn physics(self, profile: Profile) -> Physics {
        self.physics_on(profile, None)
    }

    /// The preset's coefficients on a regulation table, whose cloth `pool` and `realistic` take in part or whole.
    pub(crate) fn physics_on(self, profile: Profile, table: Option<TablePreset>) -> Physics {
        let own = table.map(TablePreset::physics);
        let physics = match self {
            Self::Pool => {
                Physics { mu_spinning: own.unwrap_or(Physics::POOL).mu_spinning, ..Physics::POOL }
            }
            Self::ZeroFriction => Physics::ZERO_FRICTION,
            Self::Realistic => own.unwrap_or(Physics::REALISTIC),
            Self::Ice => Physics {
                mu_sliding: 0.02,
                mu_rolling: 0.001,
                mu_spinning: 0.0044,
                ..Physics::POOL
            },
            Self::Clay => Physics {
                mu_sliding: 0.5,
                mu_rolling: 0.05,
                mu_spinning: 0.1,
                e_ball: 0.2,
                mu_ball: 0.4,
                e_cushion: 0.3,
                mu_cushion: 0.4,
                e_slate: 0.1,
                ..Physics::POOL
            },
            Self::Moon => Physics { gravity: 1.62, ..Physics::POOL },
        };
        // A preset's resistance to rolling is its cloth's.
        let bare = Physics {
            mu_rolling: 0.0,
            motion_model: MotionModel::Free,
            cushion_model: CushionModel::Reflect,
            ball_model: BallModel::Frictional,
            impact_model: ImpactModel::Rigid,
            ..physics
        };
        match profile {
            Profile::Pool => physics,
            Profile::Simple2d => bare,
            Profile::Simple3d => Physics {
                gravity: Physics::ZERO_FRICTION.gravity,
                mu_spinning: 0.0,
                motion_model: MotionModel::Floating,
                ..bare
            },
        }
    }

    /// The radius in metres and the mass in kilograms of a ball that states neither.
    pub(super) fn ball(self) -> (f64, f64) {
        (0.0375, if self == Self::ZeroFriction { 100.0 } else { 0.17 })
    }
}
