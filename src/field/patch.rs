//! A smooth field over a rectangle, from its values at the corners and the middles of the sides.
//!
//! This is the eight-node serendipity element. It is exact for every quadratic, as a pole's series is.

use super::bounds::Bounds;

/// How many values make a patch.
pub(super) const NODES: usize = 8;

/// Where the values are wanted, row by row from the lowest corner.
pub(super) fn nodes(
    &Bounds { low: [west, south], high: [east, north] }: &Bounds,
) -> [[f64; 2]; NODES] {
    let (x, y) = (0.5 * (west + east), 0.5 * (south + north));
    [
        [west, south],
        [x, south],
        [east, south],
        [west, y],
        [east, y],
        [west, north],
        [x, north],
        [east, north],
    ]
}

/// The coefficients of 1, u, v, u², uv, v², u²v and uv², where u and v run from −1 to 1 over the rectangle.
pub(super) struct Patch([f64; NODES]);

impl Patch {
    /// The patch that takes these values at the [`nodes`].
    pub fn through([sw, s, se, w, e, nw, n, ne]: [f64; NODES]) -> Self {
        let (across, up) = (0.5 * (e + w), 0.5 * (n + s));
        let (u, v) = (0.5 * (e - w), 0.5 * (n - s));
        let corners = 0.25 * ((ne + nw) + (se + sw));
        Self([
            across + up - corners,
            u,
            v,
            corners - up,
            0.25 * ((ne - nw) - (se - sw)),
            corners - across,
            0.25 * ((ne + nw) - (se + sw)) - v,
            0.25 * ((ne - nw) + (se - sw)) - u,
        ])
    }

    /// Its value at a place that [`Bounds::local`] gives.
    #[inline]
    pub fn at(&self, [u, v]: [f64; 2]) -> f64 {
        let [one, cu, cv, uu, uv, vv, uuv, uvv] = self.0;
        one + u * (cu + u * (uu + v * uuv) + v * uv) + v * (cv + v * (vv + u * uvv))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_is_exact_for_its_own_terms_even_on_a_line() {
        let f = |[x, y]: [f64; 2]| {
            1.0 + x * (2.0 - 3.0 * x + 5.0 * y + 7.0 * x * y) + y * (y * (x - 4.0) - 6.0)
        };
        for high in [[3.0, 1.5], [3.0, -2.0], [1.0, -2.0]] {
            let bounds = Bounds { low: [1.0, -2.0], high };
            let patch = Patch::through(nodes(&bounds).map(f));
            for point in [[1.3, 0.9], [2.9, -1.7], [2.2, 0.1]].map(|point| bounds.clamp(point)) {
                assert!((patch.at(bounds.local(point)) - f(point)).abs() < 1e-13, "{point:?}");
            }
        }
    }
}
