//! The keys with which an `[[expect]]` entry makes its claims.

use super::Measure::{self, *};
use super::Vector::{self, *};
use super::{Claim, Conserved};
use crate::model::key::{Data, Key, Kind, List, key};
use crate::model::{Dimension as D, MotionState};

/// What a key makes a claim about.
pub enum Subject {
    State,
    AtRest,
    Conserves,
    /// Each component that is given.
    Components(Vector),
    /// One number, which is given as a value or as bounds.
    Number(Measure),
    /// The number of events of the kinds that `of` names.
    Events,
}

const BOUNDS: &[Key] = &[
    key("min", Kind::Quantity, "The least value allowed.").of(D::OF_TABLE),
    key("max", Kind::Quantity, "The greatest value allowed.").of(D::OF_TABLE),
];

/// A quantity, or a table of `min` and `max`.
const TARGET: Kind = Kind::OrTable(&Kind::Quantity, &[BOUNDS]);
const POINT: Kind = Kind::List(List::POINT);

/// Defines each list of keys, and the subject of each key.
macro_rules! claims {
    ($($list:ident {
        $($(#[doc = $help:literal])+
        $name:ident: $kind:expr, $dimension:expr => $subject:expr;)*
    })*) => {
        impl Claim {
            $(pub const $list: &[Key] =
                &[$(key(stringify!($name), $kind, concat!($($help),+)).of($dimension),)*];)*

            /// What the key with this name claims, if it is a claim.
            pub fn subject(name: &str) -> Option<Subject> {
                use Subject::*;
                match name {
                    $($(stringify!($name) => Some($subject),)*)*
                    _ => None,
                }
            }
        }
    };
}

claims! {
    OF_BALL {
        /// The kind of motion.
        state: MotionState::KIND, D::PURE => State;
        /// The position of the centre.
        position: POINT, D::LENGTH => Components(Position);
        /// The velocity of the centre.
        velocity: POINT, D::SPEED => Components(Velocity);
        /// The angular velocity.
        spin: Kind::Axial, D::SPIN => Components(Spin);
        /// The position of the centre along x.
        x: TARGET, D::LENGTH => Number(Component(Position, 0));
        /// The position of the centre along y.
        y: TARGET, D::LENGTH => Number(Component(Position, 1));
        /// The position of the centre along z.
        z: TARGET, D::LENGTH => Number(Component(Position, 2));
        /// The velocity of the centre along x.
        vx: TARGET, D::SPEED => Number(Component(Velocity, 0));
        /// The velocity of the centre along y.
        vy: TARGET, D::SPEED => Number(Component(Velocity, 1));
        /// The velocity of the centre along z.
        vz: TARGET, D::SPEED => Number(Component(Velocity, 2));
        /// The speed of the centre.
        speed: TARGET, D::SPEED => Number(Speed);
        /// The distance of the centre from the origin: in the plane, or in simple3d in space.
        distance: TARGET, D::LENGTH => Number(Distance);
        /// The temperature of the ball.
        temperature: TARGET, D::TEMPERATURE => Number(Temperature);
        /// The direction of the velocity, anticlockwise from +x, from -π to π.
        heading: TARGET, D::ANGLE => Number(Direction(Velocity));
        /// The direction of the position, anticlockwise from +x, from -π to π.
        bearing: TARGET, D::ANGLE => Number(Direction(Position));
    }
    OF_WORLD {
        /// The time on the clock.
        time: TARGET, D::TIME => Number(Time);
        /// Whether nothing moves.
        at_rest: Kind::Flag, D::PURE => AtRest;
        /// The energy of motion, spin and height of the balls in play.
        energy: TARGET, D::ENERGY => Number(Energy);
        /// The momentum of the balls in play.
        momentum: POINT, D::MOMENTUM => Components(Momentum);
        /// The centre of mass of the balls in play.
        center_of_mass: POINT, D::LENGTH => Components(Centre);
        /// The root-mean-square distance of the balls in play from their centre of mass, weighted by mass.
        spread: TARGET, D::LENGTH => Number(Spread);
        /// The temperature of the balls in play, weighted by mass.
        mean_temperature: TARGET, D::TEMPERATURE => Number(MeanTemperature);
        /// Sums that are as at the start.
        conserves: Kind::Several(&Conserved::KIND), D::PURE => Conserves;
        /// How many balls are on the table.
        in_play: TARGET, D::PURE => Number(InPlay);
        /// How many events there have been of the kinds in `of`.
        count: TARGET, D::PURE => Events;
    }
}
