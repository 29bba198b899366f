//! Polynomials, root isolation, portable trigonometry and seeded randomness.

pub mod boxes;
pub mod random;
pub mod roots;

/// A vector in three dimensions: x and y lie in the cloth, z is up.
pub type Vec3 = nalgebra::Vector3<f64>;

/// The zero vector.
pub const ZERO: Vec3 = Vec3::new(0.0, 0.0, 0.0);

/// The unit vector that points up.
pub const UP: Vec3 = Vec3::new(0.0, 0.0, 1.0);

/// The horizontal unit vector at `angle`, anticlockwise from +x.
pub fn heading(angle: f64) -> Vec3 {
    Vec3::new(libm::cos(angle), libm::sin(angle), 0.0)
}

/// `v` without its vertical part.
#[inline]
pub fn flat(v: Vec3) -> Vec3 {
    Vec3::new(v.x, v.y, 0.0)
}

/// The part of `v` at right angles to the unit vector `normal`.
#[inline]
pub fn tangential(v: Vec3, normal: Vec3) -> Vec3 {
    v - normal * v.dot(&normal)
}

/// `v`, shortened if it is longer than `limit`.
#[inline]
pub fn capped(v: Vec3, limit: f64) -> Vec3 {
    let squared = v.norm_squared();
    if squared > limit * limit { v * (limit / squared.sqrt()) } else { v }
}

/// The smaller number. Unlike `f64::min`, it picks the same zero on every platform.
#[inline]
pub fn min(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// The larger number. Unlike `f64::max`, it picks the same zero on every platform.
#[inline]
pub fn max(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// Whether one number is positive and the other negative. Their product would not tell, as it can underflow.
#[inline]
pub fn opposed(a: f64, b: f64) -> bool {
    (a < 0.0 && b > 0.0) || (a > 0.0 && b < 0.0)
}

/// The whole number nearest to `x`, which is below 2⁵¹ in magnitude. `round` would be a library call.
#[inline]
pub fn nearest_whole(x: f64) -> f64 {
    const SHIFT: f64 = 1.5 / f64::EPSILON;
    (x + SHIFT) - SHIFT
}

/// The largest magnitude among the components of `v`.
#[inline]
pub fn largest(v: Vec3) -> f64 {
    max(max(v.x.abs(), v.y.abs()), v.z.abs())
}

/// Whether every component of `v` is finite.
pub fn finite(v: Vec3) -> bool {
    v.x.is_finite() && v.y.is_finite() && v.z.is_finite()
}

/// The point at these x and y, and no height.
#[inline]
pub fn level([x, y]: [f64; 2]) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

/// The x and y of a point.
#[inline]
pub fn planar(point: Vec3) -> [f64; 2] {
    [point.x, point.y]
}

/// The first `D` coordinates of a point.
#[inline(always)]
pub fn leading<const D: usize>(point: Vec3) -> [f64; D] {
    std::array::from_fn(|axis| point[axis])
}

/// The point with these coordinates, and zero for any that is missing.
#[inline(always)]
pub fn padded(coordinates: &[f64]) -> Vec3 {
    let part = |axis: usize| coordinates.get(axis).copied().unwrap_or(0.0);
    Vec3::new(part(0), part(1), part(2))
}
