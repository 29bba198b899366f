//! Expressions in a ball's place, time and properties, compiled once to a small stack machine.

mod names;
mod parse;
mod range;
#[cfg(test)]
mod tests;

use parse::SyntaxError;
pub(crate) use parse::substitute;
use serde::{Deserialize, Serialize};

use super::physics::named;
use super::{Ball, Dimension, Error};
use crate::math::Vec3;

/// A field given by a formula for each axis, in SI units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FormulaField {
    /// Its component along x.
    pub x: Formula,
    /// Its component along y.
    pub y: Formula,
    /// Its component along z, in three dimensions.
    pub z: Option<Formula>,
    /// What the values are.
    pub acts: Acts,
}

impl FormulaField {
    /// Compiles the two components.
    pub fn new(acts: Acts, x: &str, y: &str) -> Result<Self, Error> {
        Ok(Self { x: Formula::new(x)?, y: Formula::new(y)?, z: None, acts })
    }

    /// The same field, with a component along z.
    pub fn with_z(self, z: &str) -> Result<Self, Error> {
        Ok(Self { z: Some(Formula::new(z)?), ..self })
    }

    /// Those along x, y and, if it has one, z.
    pub(crate) fn components(&self) -> impl Iterator<Item = &Formula> {
        [&self.x, &self.y].into_iter().chain(&self.z)
    }

    /// Whether it depends on a ball's velocity.
    pub(crate) fn reads_velocity(&self) -> bool {
        self.components().any(Formula::reads_velocity)
    }
}

named! {
    /// What the value of a [`FormulaField`] is.
    Acts {
        /// Newtons.
        Force = "force",
        /// m/s².
        Acceleration = "acceleration",
        /// Newtons per coulomb of the ball's charge.
        Electric = "electric",
    }
}

/// What a formula can read, in SI units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variables {
    pub x: f64,
    pub y: f64,
    /// Zero, like `vz`, unless the space is a volume.
    pub z: f64,
    pub t: f64,
    pub vx: f64,
    pub vy: f64,
    pub vz: f64,
    /// The value of each of [`Ball::PROPERTIES`].
    pub properties: [f64; Ball::PROPERTIES.len()],
}

impl Variables {
    /// Those of `ball` at time `t`.
    pub fn of(ball: &Ball, position: Vec3, velocity: Vec3, t: f64) -> Self {
        let (x, y, vx, vy) = (position.x, position.y, velocity.x, velocity.y);
        let (z, vz) =
            if ball.physics.motion_model.floats() { (position.z, velocity.z) } else { (0.0, 0.0) };
        Self { x, y, z, t, vx, vy, vz, properties: ball.properties() }
    }
}

/// One instruction. Each takes its operands from the top of the stack, and leaves its result there.
#[derive(Clone, Copy)]
enum Op {
    Number(f64),
    Read(fn(&Variables) -> f64),
    /// Reads the ball's property with this index.
    Property(usize),
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// The remainder, which takes the sign of the divisor so that it repeats through zero.
    Modulo,
    Ternary(fn(f64, f64, f64) -> f64),
}

impl Op {
    fn operands(self) -> usize {
        match self {
            Self::Number(_) | Self::Read(_) | Self::Property(_) => 0,
            Self::Unary(_) => 1,
            Self::Binary(_) | Self::Modulo => 2,
            Self::Ternary(_) => 3,
        }
    }
}

/// The most values that may wait for their operators.
const STACK: usize = 48;

fn run(ops: &[Op], variables: &Variables) -> f64 {
    let (mut stack, mut height) = ([0.0; STACK], 0);
    for op in ops {
        let top = height - op.operands();
        stack[top] = match op {
            Op::Number(number) => *number,
            Op::Read(read) => read(variables),
            Op::Property(index) => variables.properties[*index],
            Op::Unary(apply) => apply(stack[top]),
            Op::Binary(apply) => apply(stack[top], stack[top + 1]),
            Op::Modulo => stack[top] - stack[top + 1] * libm::floor(stack[top] / stack[top + 1]),
            Op::Ternary(apply) => apply(stack[top], stack[top + 1], stack[top + 2]),
        };
        height = top + 1;
    }
    stack[0]
}

/// A compiled expression, such as `-x^2 * sin(2*pi*t)`. It has the same value on every platform.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Formula {
    text: String,
    ops: Vec<Op>,
    reads: Reads,
}

/// Which of the variables that a formula reads can change while its ball stays in one place.
#[derive(Clone, Copy, Default)]
struct Reads {
    time: bool,
    velocity: bool,
}

impl Formula {
    /// Compiles `text`. An error gives the column at fault.
    pub fn new(text: &str) -> Result<Self, Error> {
        Self::compile(text, &[]).map_err(|error| Error::scenario(format!("formula: {error}")))
    }

    /// Compiles `text` with further named `constants`, which hide those that are built in.
    pub(crate) fn compile(text: &str, constants: &[(&str, f64)]) -> Result<Self, SyntaxError> {
        let (ops, reads) = parse::compile(text, constants)?;
        Ok(Self { text: text.into(), ops, reads })
    }

    /// As it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether `t` appears in it.
    pub(crate) fn reads_time(&self) -> bool {
        self.reads.time
    }

    /// Whether `vx`, `vy`, `vz` or `speed` appears in it.
    pub(crate) fn reads_velocity(&self) -> bool {
        self.reads.velocity
    }

    /// A bound on how much its value varies while each variable stays between its values in `from` and `to`.
    pub(crate) fn variation(&self, from: &Variables, to: &Variables) -> f64 {
        let [low, high] = range::of(&self.ops, from, to);
        high - low
    }

    /// Its value, which may be infinite or NaN.
    pub(crate) fn eval(&self, variables: &Variables) -> f64 {
        run(&self.ops, variables)
    }

    /// Whether `name` is that of a variable or a function, and so not free for a constant. Stored scenarios
    /// have constants with the names of three variables, which they then hide.
    pub(crate) fn reserves(name: &str) -> bool {
        names::variables().any(|known| known.name == name && !["z", "vz", "growth"].contains(&name))
            || names::find(names::FUNCTIONS, name).is_some()
    }

    /// What the variable or the built-in constant with this `name` measures.
    pub(crate) fn dimension_of(name: &str) -> Option<Dimension> {
        names::operands().find(|known| known.name == name).map(|known| known.dimension)
    }
}

impl TryFrom<String> for Formula {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        Self::new(&text)
    }
}

impl From<Formula> for String {
    fn from(formula: Formula) -> Self {
        formula.text
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl std::fmt::Debug for Formula {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Formula").field(&self.text).finish()
    }
}
