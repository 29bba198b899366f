//! Regions that act on the balls whose centres are within them.

use serde::{Deserialize, Serialize};

use super::check::Checked;
use super::key::Kind::{self, Quantity};
use super::key::{Json, Key, Keys, List, key};
use super::{Dimension as D, Round};
use crate::math::boxes::Bounds;
use crate::math::{UP, Vec3, ZERO, level, max};

/// A region that acts on every ball whose centre is within it.
///
/// ```
/// use carom::{Effect, NewBall, Profile, Shape, Simulation, World, Zone};
///
/// let hole = Zone::new(Shape::Circle { center: [2.0, 0.5], radius: 0.1 }, Effect::Annihilation);
/// let ball = NewBall::at("a", [1.0, 0.5]).velocity([1.0, 0.0, 0.0]);
/// let mut sim = Simulation::new(&World::builder(Profile::Simple2d).zone(hole).ball(ball).build()?);
/// sim.run()?;
/// assert!(sim.state().balls.is_empty() && (sim.time() - 0.9).abs() < 1e-5);
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Zone {
    /// Where it is. In a periodic box it lies within the box.
    pub shape: Shape,
    /// What it does.
    pub effect: Effect,
}

impl Zone {
    /// A zone of this shape and effect.
    pub fn new(shape: Shape, effect: Effect) -> Self {
        Self { shape, effect }
    }
}

/// The outline of a zone, in metres. It has an area. A rectangle or a circle holds every height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A rectangle with sides along the axes.
    Rect {
        /// The corner with the least x and y.
        low: [f64; 2],
        /// The opposite corner.
        high: [f64; 2],
    },
    /// A circle.
    Circle {
        /// Its centre.
        center: [f64; 2],
        /// Its radius.
        radius: f64,
    },
    /// A box with sides along the axes, in three dimensions.
    Box {
        /// The corner with the least x, y and z.
        low: [f64; 3],
        /// The opposite corner.
        high: [f64; 3],
    },
    /// A sphere, in three dimensions.
    Sphere {
        /// Its centre.
        center: [f64; 3],
        /// Its radius.
        radius: f64,
    },
}

/// A [`Shape`] in three dimensions. That of a flat one has no end along z.
#[derive(Clone, Copy, Debug)]
pub enum Region {
    Box(Bounds<3>),
    Round(Round),
}

impl Shape {
    #[inline]
    pub(crate) fn region(&self) -> Region {
        match *self {
            Self::Rect { low: [west, south], high: [east, north] } => Region::Box(Bounds {
                low: [west, south, f64::NEG_INFINITY],
                high: [east, north, f64::INFINITY],
            }),
            Self::Box { low, high } => Region::Box(Bounds { low, high }),
            Self::Circle { center, radius } => {
                Region::Round(Round { centre: level(center), axis: UP, radius })
            }
            Self::Sphere { center, radius } => {
                Region::Round(Round { centre: center.into(), axis: ZERO, radius })
            }
        }
    }

    /// Along how many axes it ends.
    #[inline]
    pub(crate) fn axes(&self) -> usize {
        match self {
            Self::Rect { .. } | Self::Circle { .. } => 2,
            Self::Box { .. } | Self::Sphere { .. } => 3,
        }
    }

    /// `vector`, less its part along an axis that the shape has no end on.
    #[inline]
    pub(crate) fn across(&self, vector: Vec3) -> Vec3 {
        crate::math::padded(&vector.as_slice()[..self.axes()])
    }

    /// With z = 0 for a flat shape.
    pub(crate) fn centre(&self) -> Vec3 {
        match self.region() {
            Region::Box(Bounds { low, high }) => {
                self.across((Vec3::from(low) + Vec3::from(high)) * 0.5)
            }
            Region::Round(round) => round.centre,
        }
    }

    /// The box around it. That of a flat shape has no meaning along z.
    pub(crate) fn extent(&self) -> Bounds<3> {
        match self.region() {
            Region::Box(bounds) => bounds,
            Region::Round(round) => Bounds::around(round.centre, round.radius),
        }
    }

    /// The box around it as seen from above.
    pub(crate) fn bounds(&self) -> Bounds {
        self.extent().along()
    }

    /// How far `point` is beyond the farthest side, or the rim; negative inside.
    pub(crate) fn beyond(&self, point: Vec3) -> f64 {
        match self.region() {
            Region::Box(Bounds { low, high }) => {
                let beyond = |axis: usize| max(low[axis] - point[axis], point[axis] - high[axis]);
                max(max(beyond(0), beyond(1)), beyond(2))
            }
            Region::Round(round) => self.across(point - round.centre).norm() - round.radius,
        }
    }
}

/// What a zone does. The effects of zones that overlap add up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// A ball that leaves comes back in at the far side, with the same velocity. If there is no room
    /// there it is turned back, unless it is leaving slower than `v_low`, or has been turned back more
    /// than 30 times within the rate limiter's window.
    Periodic,
    /// A force of `−drag·velocity`.
    Viscosity {
        /// Kilograms per second.
        drag: f64,
    },
    /// A constant acceleration.
    Field {
        /// m/s².
        acceleration: [f64; 2],
    },
    /// A constant acceleration in three dimensions. In a file it is a `field` too.
    SpatialField {
        /// m/s².
        acceleration: [f64; 3],
    },
    /// A bath: `dT/dt = rate·(temperature − T)`.
    Thermal {
        /// Kelvin.
        temperature: f64,
        /// Per second.
        rate: f64,
    },
    /// A ball that enters is removed.
    Annihilation,
    /// An acceleration of smooth noise, drawn from the world's seed.
    Chaos {
        /// Its typical size, in m/s².
        strength: f64,
        /// The distance over which it changes, in metres.
        length: f64,
        /// The time over which it changes, in seconds.
        period: f64,
    },
    /// An acceleration about the vertical through the zone's centre. It has one size everywhere but within a ball's radius of
    /// the centre, where it falls to zero.
    Vortex {
        /// Outwards, in m/s².
        #[serde(default)]
        radial: f64,
        /// Anticlockwise, in m/s².
        #[serde(default)]
        tangential: f64,
    },
    /// A ball within neither exerts nor feels the pair forces that are switched off.
    Null {
        /// Whether gravity is off.
        gravity: bool,
        /// Whether charge is off, for electric formula fields too.
        charge: bool,
        /// Whether magnetism is off.
        magnetism: bool,
    },
}

const VISCOSITY: &[Key] =
    &[key("drag", Quantity, "The force is -drag·velocity.").amount(D::DRAG).required()];

const PUSH: &[Key] = &[key("acceleration", Kind::List(List::POINT), "The same throughout.")
    .signed(D::ACCELERATION)
    .required()];

const BATH: &[Key] = &[
    key("temperature", Quantity, "Of the bath.").amount(D::TEMPERATURE).required(),
    key("rate", Quantity, "A ball's dT/dt is rate·(temperature - T).").amount(D::RATE).required(),
];

const CHAOS: &[Key] = &[
    key("strength", Quantity, "The typical size of the noise.").amount(D::ACCELERATION).required(),
    key("length", Quantity, "Over which the noise changes.").positive(D::LENGTH).required(),
    key("period", Quantity, "Over which the noise changes.").positive(D::TIME).required(),
];

const VORTEX: &[Key] = &[
    key("radial", Quantity, "Outwards from the zone's centre.").signed(D::ACCELERATION),
    key("tangential", Quantity, "Anticlockwise.").signed(D::ACCELERATION),
];

const NULL: &[Key] = &[key(
    "off",
    Kind::Several(&Kind::Word(&["gravity", "charge", "magnetism", "coulomb", "magnetic"])),
    "What is switched off. Charge is also coulomb, and magnetism magnetic. Left out: all three.",
)];

impl Effect {
    /// The name and keys of each variant. serde joins them to its fields.
    pub(crate) const VARIANTS: &[(&str, Keys)] = &[
        ("periodic", &[]),
        ("viscosity", &[VISCOSITY]),
        ("field", &[PUSH]),
        ("thermal", &[BATH]),
        ("annihilation", &[]),
        ("chaos", &[CHAOS]),
        ("vortex", &[VORTEX]),
        ("null", &[NULL]),
    ];

    /// The name of its variant, and each of its keys with its value.
    pub(crate) fn values(&self) -> (&'static str, Vec<(&'static Key, Json)>) {
        let mut fields = serde_json::json!(self);
        if let Self::Null { .. } = self {
            let forces = ["gravity", "charge", "magnetism"].into_iter();
            fields["off"] = forces.filter(|force| fields[force] == true).collect();
        }
        if let Self::SpatialField { .. } = self {
            fields["kind"] = "field".into();
        }
        let variant = Self::VARIANTS.iter().find(|(name, _)| fields["kind"] == *name);
        let (name, keys) = variant.expect("every effect has its keys");
        (name, keys.iter().copied().flatten().map(|key| (key, fields[key.name].take())).collect())
    }

    /// Fails if a number is out of its key's range.
    pub(crate) fn check_ranges(&self) -> Checked {
        self.values().1.iter().try_for_each(|(key, value)| key.check_json(value))
    }

    /// Its acceleration, if that is the same throughout.
    #[inline]
    pub(crate) fn steady_pull(&self) -> Option<Vec3> {
        match *self {
            Self::Field { acceleration } => Some(level(acceleration)),
            Self::SpatialField { acceleration } => Some(acceleration.into()),
            _ => None,
        }
    }

    /// Whether it changes along a ball's way, so that the world needs ticks.
    pub(crate) fn ticks(&self) -> bool {
        !matches!(
            self,
            Self::Periodic
                | Self::Field { .. }
                | Self::SpatialField { .. }
                | Self::Annihilation
                | Self::Null { .. }
        )
    }
}
