//! The couples that resist rolling and spinning at a held contact.

use crate::laws::cloth;
use crate::math::{ZERO, capped, largest, max, min};
use crate::model::{Ball, Partner, Settings};
use crate::solver::body::Body;
use crate::solver::contact::Contact;
use crate::solver::system::System;
use crate::solver::tuning::CALM_SPEED;

/// The lever arms of a contact's resistance: its greatest couple over its normal force, in metres.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resistance {
    pub rolling: f64,
    spinning: f64,
}

impl Resistance {
    /// On the cloth, the arms give the decelerations of a free ball, which meets no rolling resistance while it
    /// slides. A ball off the cloth gets the same from whatever it lies on or is wedged in, or it would never
    /// stop. Fuzz case: `spinning-between-two-rails`.
    pub fn at(contact: &Contact, system: &System, balls: &[Ball], settings: &Settings) -> Self {
        let bodies = &system.bodies;
        if system.is_bare {
            return Self::without_cloth(contact, bodies, balls);
        }
        let anchored = contact.is_anchored(bodies);
        let body = &bodies[if contact.normal.z < 0.0 && !anchored { contact.b } else { contact.a }];
        let physics = &balls[body.index as usize].physics;
        let on_slate = contact.partner == Partner::Slate;
        let wedged = anchored && body.motion.position.z > body.radius;
        let lies_on = !body.grounded && (contact.normal.z != 0.0 || wedged);
        if !(physics.motion_model.has_cloth() && (on_slate || lies_on)) {
            return Self::default();
        }
        let radius = if anchored {
            body.radius
        } else {
            min(bodies[contact.a].radius, bodies[contact.b].radius)
        };
        // The slip that sliding friction removes in one step.
        let grip = 3.5 * physics.mu_sliding * physics.gravity * settings.step;
        let slides = on_slate
            && cloth::slip(radius, &body.motion).norm() > grip + CALM_SPEED * settings.v_low;
        let rolling = if slides { 0.0 } else { 1.4 * physics.mu_rolling * radius };
        Self { rolling, spinning: physics.mu_spinning * radius }
    }

    /// Without cloth, a ball that rolls on a wall slows by `mu_rolling` times what presses it there. Two balls take the
    /// shorter of their arms. A smooth contact has no grip to resist with. In three dimensions the same arm resists
    /// twisting, unless `mu_spinning` gives another: or a pile would hold a spinning top for ever.
    fn without_cloth(contact: &Contact, bodies: &[Body], balls: &[Ball]) -> Self {
        let least = |arm: fn(&Ball) -> f64| {
            let of = |place: usize| match balls.get(bodies[place].index as usize) {
                Some(ball) if !ball.turns() || contact.friction == 0.0 => 0.0,
                ball => ball.map_or(f64::INFINITY, arm),
            };
            min(of(contact.a), of(contact.b))
        };
        fn rolling(ball: &Ball) -> f64 {
            (1.0 + ball.physics.inertia_factor) * ball.physics.mu_rolling * ball.radius
        }
        Self {
            rolling: least(rolling),
            spinning: least(|ball| match ball.physics.mu_spinning {
                _ if !ball.physics.motion_model.floats() => 0.0,
                0.0 => rolling(ball),
                stated => stated * ball.radius,
            }),
        }
    }

    /// One Gauss-Seidel update of the couple of `contact`. Returns the change of a surface's speed.
    #[inline]
    pub fn relax(&self, contact: &mut Contact, bodies: &mut [Body]) -> f64 {
        if self.rolling == 0.0 && self.spinning == 0.0 && contact.load.couple == ZERO {
            return 0.0;
        }
        let (a, b) = (&bodies[contact.a], &bodies[contact.b]);
        let inv_inertia = a.inv_inertia + b.inv_inertia;
        let leverage = max(a.inv_inertia * a.radius, b.inv_inertia * b.radius);
        let wanted = contact.load.couple - (a.motion.spin - b.motion.spin) * (1.0 / inv_inertia);
        let (about, most) = (wanted.dot(&contact.normal), self.spinning * contact.load.push);
        let couple = capped(wanted - contact.normal * about, self.rolling * contact.load.push)
            + contact.normal * max(-most, min(about, most));
        let change = couple - contact.load.couple;
        contact.load.couple = couple;
        contact.apply_torque(bodies, change);
        largest(change) * leverage
    }
}
