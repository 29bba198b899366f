//! Seeded random numbers that are the same on every platform.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// A seeded stream of random numbers.
#[derive(Clone, Debug)]
pub struct Random(Pcg32);

impl Random {
    /// One of the many independent streams that belong to `seed`.
    pub fn new(seed: u64, stream: u64) -> Self {
        // Hashed, because PCG streams with nearby numbers are correlated.
        let state = xxhash_rust::xxh3::xxh3_64_with_seed(&stream.to_le_bytes(), seed);
        Self(Pcg32::new(state, stream))
    }

    /// Uniform in `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in `[low, high)`.
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Uniform in `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// Normal with mean 0 and variance 1, by Box and Muller's method.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.unit())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.unit())
    }

    /// A vector whose components along the first so many `axes` are [`normal`](Self::normal).
    pub fn gaussian(&mut self, axes: usize) -> super::Vec3 {
        let mut vector = super::ZERO;
        vector.iter_mut().take(axes).for_each(|part| *part = self.normal());
        vector
    }

    /// Exponential, with mean 1.
    pub fn exponential(&mut self) -> f64 {
        -libm::log(1.0 - self.unit())
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
