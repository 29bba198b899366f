//! Interval arithmetic: bounds on a formula over a whole step, which no narrow pulse or high frequency can slip
//! through as it can between samples.
//!
//! Every function of the language is monotone between zero and the multiples of π/2, so its extremes over an
//! interval are at those points or at the ends.

use std::f64::consts::FRAC_PI_2;

use super::{Op, STACK, Variables};
use crate::math::{max, min};

/// The least and the greatest value.
type Interval = [f64; 2];

/// The interval that holds `values`. One that is NaN is left out.
fn hull(values: impl Iterator<Item = f64>) -> Interval {
    let widen = |[low, high]: Interval, value| [min(low, value), max(high, value)];
    values.filter(|value| !value.is_nan()).fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

/// The ends of an interval, and zero if that lies between them.
fn corners([low, high]: Interval) -> impl Iterator<Item = f64> {
    [Some(low), (high > low).then_some(high), (low < 0.0 && high > 0.0).then_some(0.0)]
        .into_iter()
        .flatten()
}

/// The first four multiples of π/2 within an interval.
fn quarter_turns([low, high]: Interval) -> impl Iterator<Item = f64> {
    let first = libm::ceil(low / FRAC_PI_2);
    (0..4).map(move |k| (first + f64::from(k)) * FRAC_PI_2).take_while(move |&angle| angle < high)
}

/// Bounds on the value of `ops` while each variable stays between its values in `from` and `to`.
pub(super) fn of(ops: &[Op], from: &Variables, to: &Variables) -> Interval {
    let mix = |pick: fn(f64, f64) -> f64| Variables {
        x: pick(from.x, to.x),
        y: pick(from.y, to.y),
        vx: pick(from.vx, to.vx),
        vy: pick(from.vy, to.vy),
        z: pick(from.z, to.z),
        vz: pick(from.vz, to.vz),
        ..*from
    };
    // `r` and `speed` have their extremes at the points nearest to zero and farthest from it.
    let nearest = mix(|a, b| max(min(a, b), min(0.0, max(a, b))));
    let farthest = mix(|a, b| if a.abs() > b.abs() { a } else { b });
    let (mut stack, mut height) = ([[0.0; 2]; STACK + 2], 0);
    for op in ops {
        let top = height - op.operands();
        let [a, b, c] = [stack[top], stack[top + 1], stack[top + 2]];
        let pairs = || corners(a).flat_map(move |a| corners(b).map(move |b| (a, b)));
        stack[top] = match *op {
            Op::Number(number) => [number; 2],
            Op::Property(index) => [from.properties[index]; 2],
            Op::Read(read) => hull([from, to, &nearest, &farthest].into_iter().map(read)),
            Op::Unary(apply) => hull(corners(a).chain(quarter_turns(a)).map(apply)),
            Op::Binary(apply) => hull(pairs().map(|(a, b)| apply(a, b))),
            Op::Modulo => match hull(pairs().map(|(a, b)| libm::floor(a / b))) {
                [turns, most] if turns == most => hull(pairs().map(|(a, b)| a - b * turns)),
                _ => hull(corners(b).chain([0.0])),
            },
            Op::Ternary(apply) => {
                hull(pairs().flat_map(|(a, b)| corners(c).map(move |c| apply(a, b, c))))
            }
        };
        height = top + 1;
    }
    stack[0]
}
