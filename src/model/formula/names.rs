//! The variables, constants, functions and operators of formulas.

use std::f64::consts::{E, PI, TAU};

use super::Op::{self, Binary, Modulo, Number, Property, Read, Ternary, Unary};
use crate::math::{max, min};
use crate::model::{Ball, Dimension as D, Field, PairForce, Thermal};

pub type Names = &'static [(&'static str, Op)];

pub fn find(names: Names, name: &str) -> Option<Op> {
    names.iter().find(|(known, _)| *known == name).map(|(_, op)| *op)
}

/// A variable or a constant.
#[derive(Clone, Copy)]
pub struct Operand {
    pub name: &'static str,
    pub dimension: D,
    pub op: Op,
}

const fn operand(name: &'static str, dimension: D, op: Op) -> Operand {
    Operand { name, dimension, op }
}

const MOTION: [Operand; 9] = [
    operand("x", D::LENGTH, Read(|v| v.x)),
    operand("y", D::LENGTH, Read(|v| v.y)),
    operand("z", D::LENGTH, Read(|v| v.z)),
    operand("r", D::LENGTH, Read(|v| libm::hypot(libm::hypot(v.x, v.y), v.z))),
    operand("t", D::TIME, Read(|v| v.t)),
    operand("vx", D::SPEED, Read(|v| v.vx)),
    operand("vy", D::SPEED, Read(|v| v.vy)),
    operand("vz", D::SPEED, Read(|v| v.vz)),
    operand("speed", D::SPEED, Read(|v| libm::hypot(libm::hypot(v.vx, v.vy), v.vz))),
];

/// The physical constants are from CODATA 2022.
const CONSTANTS: [Operand; 12] = [
    operand("pi", D::PURE, Number(PI)),
    operand("π", D::PURE, Number(PI)),
    operand("tau", D::PURE, Number(TAU)),
    operand("e", D::PURE, Number(E)),
    operand("G", D::GRAVITY, Number(PairForce::GRAVITY)),
    operand("k_e", D::COULOMB, Number(PairForce::COULOMB)),
    operand("k_m", D::MAGNETIC, Number(PairForce::MAGNETIC)),
    operand("k_B", D::HEAT_CAPACITY, Number(crate::model::Thermostat::BOLTZMANN)),
    operand("sigma", D::RADIANCE, Number(Thermal::SIGMA)),
    operand("c", D::SPEED, Number(Field::LIGHT_SPEED)),
    operand("g", D::ACCELERATION, Number(9.806_65)),
    operand("q_e", D::CHARGE, Number(1.602_176_634e-19)),
];

/// The ball's motion, and each of its properties by its symbol and by its name.
pub fn variables() -> impl Iterator<Item = Operand> {
    let properties = Ball::PROPERTIES.iter().enumerate().flat_map(|(index, key)| {
        let names = key.symbol.into_iter().chain([key.name]);
        names.map(move |name| operand(name, key.dimension, Property(index)))
    });
    MOTION.into_iter().chain(properties)
}

/// The variables, and then the built-in constants.
pub fn operands() -> impl Iterator<Item = Operand> {
    variables().chain(CONSTANTS)
}

/// `value`, unless `a` or `b` is NaN: a choice must not hide that it was made on nonsense.
fn sound(a: f64, b: f64, value: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { value }
}

pub const FUNCTIONS: Names = &[
    ("sin", Unary(libm::sin)),
    ("cos", Unary(libm::cos)),
    ("tan", Unary(libm::tan)),
    ("asin", Unary(libm::asin)),
    ("acos", Unary(libm::acos)),
    ("atan", Unary(libm::atan)),
    ("sinh", Unary(libm::sinh)),
    ("cosh", Unary(libm::cosh)),
    ("tanh", Unary(libm::tanh)),
    ("exp", Unary(libm::exp)),
    ("ln", Unary(libm::log)),
    ("log", Unary(libm::log)),
    ("log2", Unary(libm::log2)),
    ("log10", Unary(libm::log10)),
    ("sqrt", Unary(f64::sqrt)),
    ("cbrt", Unary(libm::cbrt)),
    ("abs", Unary(f64::abs)),
    ("sign", Unary(|a| if a == 0.0 { 0.0 } else { a.signum() })),
    ("floor", Unary(libm::floor)),
    ("ceil", Unary(libm::ceil)),
    ("round", Unary(libm::round)),
    ("atan2", Binary(libm::atan2)),
    ("hypot", Binary(libm::hypot)),
    ("pow", POWER),
    ("mod", Modulo),
    ("min", Binary(|a, b| sound(a, b, min(a, b)))),
    ("max", Binary(|a, b| sound(a, b, max(a, b)))),
    ("clamp", Ternary(|a, low, high| sound(low, high, min(max(a, low), high)))),
    ("if", Ternary(|test, a, b| sound(test, test, if test != 0.0 { a } else { b }))),
];

pub const NEGATE: Op = Unary(|a| -a);

pub const POWER: Op = Binary(|a, b| if b == 2.0 { a * a } else { libm::pow(a, b) });

/// The operators that group from the left, loosest first. Longer spellings come before their prefixes.
pub const LEVELS: &[Names] = &[
    &[
        ("<=", Binary(|a, b| sound(a, b, f64::from(a <= b)))),
        (">=", Binary(|a, b| sound(a, b, f64::from(a >= b)))),
        ("==", Binary(|a, b| sound(a, b, f64::from(a == b)))),
        ("!=", Binary(|a, b| sound(a, b, f64::from(a != b)))),
        ("<", Binary(|a, b| sound(a, b, f64::from(a < b)))),
        (">", Binary(|a, b| sound(a, b, f64::from(a > b)))),
    ],
    &[("+", Binary(|a, b| a + b)), ("-", Binary(|a, b| a - b)), ("−", Binary(|a, b| a - b))],
    &[
        ("*", Binary(|a, b| a * b)),
        ("·", Binary(|a, b| a * b)),
        ("×", Binary(|a, b| a * b)),
        ("/", Binary(|a, b| a / b)),
        ("%", Modulo),
    ],
];
