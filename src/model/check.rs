//! The ranges that numbers must lie in, whether they come from a file or from a command.

use super::key::Declared;
use super::{Ball, Material, Motion, Parameter, Properties};
use crate::math::{Vec3, ZERO};

/// The key at fault and what is wrong with it, if anything is.
pub type Checked = Result<(), (&'static str, String)>;

pub const GROWTH_AT_SEAMS: &str =
    "balls cannot grow in a world with a periodic zone; use a periodic box";

/// Where a number must lie. No range holds NaN or an infinity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    Any,
    /// Of either sign, and no larger than [`Parameter::MAGNITUDES`] allows.
    Signed,
    /// Zero or more.
    Amount,
    Positive,
    Between(f64, f64),
    /// Between two numbers, with the words in which a message asks for that.
    Described(f64, f64, &'static str),
}

impl Range {
    /// The least and the greatest number in it.
    #[inline]
    pub fn bounds(self) -> std::ops::RangeInclusive<f64> {
        let [least, most] = Parameter::MAGNITUDES;
        match self {
            Self::Any => f64::MIN..=f64::MAX,
            Self::Signed => -most..=most,
            Self::Amount => 0.0..=most,
            Self::Positive => least..=most,
            Self::Between(low, high) | Self::Described(low, high, _) => low..=high,
        }
    }

    /// Fails, blaming `key`, if `value` is outside the range.
    #[inline]
    pub fn check(self, key: &'static str, value: f64) -> Checked {
        if self.bounds().contains(&value) { Ok(()) } else { Err((key, self.complaint(key, value))) }
    }

    #[cold]
    fn complaint(self, key: &str, value: f64) -> String {
        let (low, high) = self.bounds().into_inner();
        let wanted = match self {
            Self::Any | Self::Signed => format!("be finite, and at most {high:e}"),
            Self::Amount => format!("be zero or more (up to {high:e})"),
            Self::Positive => format!("be positive (from {low:e} to {high:e})"),
            Self::Between(..) => format!("lie between {low} and {high}"),
            Self::Described(.., wanted) => format!("be {wanted}"),
        };
        format!("{key} must {wanted}, not {value:?}")
    }
}

pub fn vector(key: &'static str, value: Vec3) -> Checked {
    value.iter().try_for_each(|&component| Range::Signed.check(key, component))
}

fn material(material: &Material) -> Checked {
    material.check_ranges()?;
    if material.melting.is_some_and(|melting| melting.young.is_some()) && material.young.is_none() {
        let message = "only a soft ball has a hot `young`; give it a cold one too";
        return Err(("melting", message.into()));
    }
    Ok(())
}

pub fn id(id: &str) -> Checked {
    if id.is_empty() { Err(("id", "the id is empty; give the ball a name".into())) } else { Ok(()) }
}

/// Checks a ball's radius, mass and coefficients.
pub fn parameters(ball: &Ball) -> Checked {
    Properties { radius: Some(ball.radius), mass: Some(ball.mass), ..Properties::default() }
        .check_ranges()
        .and_then(|()| ball.physics.check_ranges())
}

/// Why `gravity` cannot be set in three dimensions.
pub const NO_GRAVITY: &str = "simple3d has no cloth to press balls on; to make them fall, write `uniform = [0, 0, -9.81]` in [field]";

/// Checks a ball's own numbers, and those of the motion that it begins in.
pub fn ball(ball: &Ball, motion: &Motion) -> Checked {
    Properties::of(ball).check_ranges()?;
    let Material { young, integrity, strength, .. } = *ball.material();
    let yields = young.or(integrity).or(strength).is_some();
    if ball.mass != 0.0 {
        Range::Positive.check("mass", ball.mass)?;
    } else if integrity.or(strength).is_some()
        || (!ball.pinned && (ball.charge != 0.0 || ball.moment != 0.0 || yields))
    {
        let message = "a body of no mass is a test particle, and can have no charge or moment, and be neither soft nor breakable";
        return Err(("mass", message.into()));
    }
    if ball.radius != 0.0 {
        Range::Positive.check("radius", ball.radius)?;
    } else if yields || ball.growth != 0.0 {
        let message = "a body of no radius is a point particle, and can neither grow, nor be soft or breakable";
        return Err(("radius", message.into()));
    }
    if ball.growth != 0.0 && (ball.pinned || young.is_some()) {
        return Err(("growth", "a ball that grows can be neither pinned nor soft".into()));
    }
    if ball.physics.merge && (ball.growth != 0.0 || young.is_some()) {
        return Err(("merge", "a ball that merges can neither grow nor be soft".into()));
    }
    if !ball.turns() && motion.spin != ZERO {
        return Err((
            "spin",
            "neither a point particle nor a growing ball can spin; remove its spin".into(),
        ));
    }
    ball.physics.check_ranges()?;
    ball.material.as_deref().map_or(Ok(()), material)?;
    for (key, value) in [("velocity", motion.velocity), ("spin", motion.spin)] {
        vector(key, value)?;
        if ball.pinned && value != ZERO {
            return Err((key, format!("a pinned ball cannot move; remove its {key}")));
        }
    }
    vector("position", motion.position)
}

/// Why a test particle cannot be where something would push it.
pub const NEEDS_MASS: &str = "a bond, a soft ball, a viscosity zone or a formula of kind \"force\" would give a body of no \
                              mass no finite acceleration; give it a mass";

/// Checks that a ball which collides on cloth has a weight, and meets the cushions at its centre or above. A lower
/// nose would launch it.
pub fn on_cloth(ball: &Ball) -> Checked {
    if ball.mass == 0.0 && ball.physics.collisions {
        let message = "a ball on a table needs a mass; a test particle needs profile = \"simple2d\", or collisions = false";
        return Err(("mass", message.into()));
    }
    let needs_no_cloth = [
        ("radius", "a radius of 0", ball.radius == 0.0),
        ("growth", "growth", ball.growth != 0.0),
        ("merge", "merge", ball.physics.merge),
        ("inertia_factor", "inertia_factor", ball.physics.inertia_factor != 0.4),
        ("e_tangential", "e_tangential", ball.physics.e_tangential != 0.0),
    ];
    if let Some((key, what, _)) = needs_no_cloth.into_iter().find(|&(.., is_used)| is_used) {
        return Err((
            key,
            format!(
                "{what} needs profile = \"simple2d\" or \"simple3d\"; the laws of cloth do not allow for it"
            ),
        ));
    }
    let (height, radius) = (ball.rail_height(), ball.radius);
    if height >= radius || !ball.physics.collisions {
        return Ok(());
    }
    let message = format!(
        "cushion_height is {height:?} m, which is below the ball's centre; it counts from the cloth, so \
         make it at least the radius of {radius:?} m, or \"auto\""
    );
    Err(("cushion_height", message))
}
