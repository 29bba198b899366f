//! Lattices: those that a scenario asks for, and those that a dense gas starts from.

use super::{Room, gas};
use crate::math::{Vec3, min, padded};
use crate::model::{declare, named};
use crate::scenario::validate::{self, Fault};

named! {
    /// How the rows of a lattice lie on each other.
    Pattern {
        Square = "square",
        Hexagonal = "hexagonal",
        Cubic = "cubic",
        Fcc = "fcc",
    }
}

declare! {
    /// Rows of balls along x, numbered row by row from the lowest, and layer by layer.
    #[derive(Clone, Debug, Default)]
    pub struct Grid {
        /// How many balls lie along x, or for fcc how many cells of four.
        pub columns: usize = required(),
        /// How many rows there are. Left out: 1, or as many as columns for cubic and fcc.
        pub rows: Option<usize>,
        /// How many layers there are along z, for cubic and fcc. Left out: as many as columns.
        pub layers: Option<usize>,
        /// Hexagonal shifts every other row by half a place, and draws the rows together. Cubic and fcc are those of
        /// simple3d. Left out: square.
        pub pattern: Option<Pattern>,
        /// The distance between neighbouring centres. Left out: the largest balls touch, but a cubic or an fcc lattice
        /// fills the box if there is one.
        pub spacing: Option<f64> = positive(D::LENGTH),
        /// The share of the lattice's room that the balls cover. Their radii are scaled to give it.
        pub packing: Option<f64> = within(1e-50, 1.0, "positive, and between 0 and 1"),
        /// The first centre. Left out: the lattice is in the middle of the table, or about the origin.
        pub origin: Option<Vec<f64>> = signed(D::LENGTH),
    }
}

/// The sites of a cell of a face-centred cubic lattice, in its sides. The first alone is that of any other.
const SITES: [[f64; 3]; 4] = [[0.0; 3], [0.5, 0.5, 0.0], [0.5, 0.0, 0.5], [0.0, 0.5, 0.5]];

impl Grid {
    fn is_solid(&self) -> bool {
        matches!(self.pattern, Some(Pattern::Cubic | Pattern::Fcc))
    }

    /// The cells along each axis, and the sites in each.
    fn cells(&self) -> ([usize; 3], usize) {
        let usual = if self.is_solid() { self.columns } else { 1 };
        let sites = if self.pattern == Some(Pattern::Fcc) { 4 } else { 1 };
        ([self.columns, self.rows.unwrap_or(usual), self.layers.unwrap_or(usual)], sites)
    }

    pub fn count(&self) -> usize {
        let (cells, sites) = self.cells();
        cells.into_iter().fold(sites, usize::saturating_mul)
    }

    pub(super) fn points(
        &self,
        room: &Room,
        area: Option<[f64; 3]>,
        radii: &mut [f64],
    ) -> Result<Vec<Vec3>, Fault> {
        let (place, space) = (room.place, room.world.space());
        if !space.is_volume()
            && (self.is_solid() || self.origin.as_ref().is_some_and(|origin| origin.len() > 2))
        {
            return Err(place
                .fault("pattern", "a lattice in three dimensions needs profile = \"simple3d\""));
        }
        if self.layers.is_some() && !self.is_solid() {
            return Err(place.fault(
                "layers",
                "only a lattice whose pattern is \"cubic\" or \"fcc\" has layers",
            ));
        }
        let spacing = self.spacing.unwrap_or(2.0 * room.model.radius);
        let (cells @ [columns, rows, _], sites) = self.cells();
        let (counts, hexagonal) =
            (Vec3::from(cells.map(|count| count as f64)), self.pattern == Some(Pattern::Hexagonal));
        let pitch = match area.filter(|_| self.is_solid() && self.spacing.is_none()) {
            Some(size) => Vec3::from(size).component_div(&counts),
            None => {
                validate::positive("spacing", spacing, place)?;
                let side = if sites == 4 { spacing * std::f64::consts::SQRT_2 } else { spacing };
                Vec3::new(side, if hexagonal { spacing * 0.75f64.sqrt() } else { side }, side)
            }
        };
        if let Some(wanted) = self.packing {
            let (size, axes) = (pitch.component_mul(&counts), if self.is_solid() { 3 } else { 2 });
            let factor = wanted / gas::packing(radii, &size.as_slice()[..axes]);
            gas::pack(radii, factor, axes).map_err(|why| place.fault("packing", why))?;
        }
        let shift = if hexagonal && rows > 1 { 0.5 } else { 0.0 };
        let span =
            counts.add_scalar(if sites == 4 { -0.5 } else { -1.0 }) + Vec3::new(shift, 0.0, 0.0);
        let middle = (Vec3::from(area.unwrap_or_default()) - span.component_mul(&pitch)) * 0.5;
        let origin = self.origin.as_deref().map_or(middle, padded);
        let point = |number: usize| {
            let (cell, site) = (number / sites, Vec3::from(SITES[number % sites]));
            let (column, row, layer) =
                (cell % columns, cell / columns % rows, cell / columns / rows);
            origin
                + (Vec3::new(column as f64 + shift * (row % 2) as f64, row as f64, layer as f64)
                    + site)
                    .component_mul(&pitch)
        };
        Ok((0..self.count()).map(point).collect())
    }
}

/// The staggered lattice that closes on itself in a periodic box, has at least the `wanted` sites, and
/// keeps them farthest apart: that distance, and the sites.
pub fn closed(size: [f64; 2], wanted: usize) -> (f64, Vec<[f64; 2]>) {
    let mut best = (0.0, 0, [0; 2]);
    for along in [0, 1] {
        for lines in (2..=wanted + 1).step_by(2) {
            let places = wanted.div_ceil(lines);
            let (step, rise) = (size[along] / places as f64, size[1 - along] / lines as f64);
            let spacing = min(min(step, 2.0 * rise), (0.25 * step * step + rise * rise).sqrt());
            if spacing > best.0 {
                best = (spacing, along, [places, lines]);
            }
        }
    }
    let (spacing, along, [places, lines]) = best;
    let point = |site: usize| {
        let (place, line) = (site % places, site / places);
        let mut point = [size[1 - along] * (line as f64 / lines as f64); 2];
        point[along] = size[along] * ((place as f64 + 0.5 * (line % 2) as f64) / places as f64);
        point
    };
    (spacing, (0..places * lines).map(point).collect())
}

/// Rows of touching discs of diameter `spacing`, stretched to fill a rectangle.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub spacing: f64,
    /// Along x and y.
    counts: [usize; 2],
    /// The axis along which every other line is shifted by half a place. `None` is a square lattice.
    stagger: Option<usize>,
}

impl Lattice {
    pub fn sites(&self) -> usize {
        self.counts[0].saturating_mul(self.counts[1])
    }

    /// The arrangement that holds the most discs.
    pub fn best(size: [f64; 2], spacing: f64) -> Self {
        let arranged = |stagger: Option<usize>| {
            let counts = [0, 1].map(|axis| {
                let room = size[axis] / spacing;
                match stagger {
                    None => room as usize,
                    Some(along) if along == axis => (room - 0.5) as usize,
                    Some(_) if room < 1.0 => 0,
                    Some(_) => ((room - 1.0) / 0.75f64.sqrt() + 1.0) as usize,
                }
            });
            Self { spacing, counts, stagger }
        };
        let others = [Some(0), Some(1)].map(arranged).into_iter();
        others.fold(
            arranged(None),
            |best, next| if next.sites() > best.sites() { next } else { best },
        )
    }

    /// By bisection. The lattice of the `least` spacing has the `wanted` sites.
    pub fn widest(size: [f64; 2], least: f64, wanted: usize) -> Self {
        let (mut fits, mut too_wide) = (least, min(size[0], size[1]));
        for _ in 0..60 {
            let spacing = (fits * too_wide).sqrt();
            let enough = Self::best(size, spacing).sites() >= wanted;
            *if enough { &mut fits } else { &mut too_wide } = spacing;
        }
        let mut lattice = Self::best(size, fits);
        // A channel one disc wide can have far more sites than are wanted.
        lattice.counts = lattice.counts.map(|count| count.min(wanted));
        lattice
    }

    pub fn points(self, size: [f64; 2]) -> impl Iterator<Item = [f64; 2]> {
        (0..self.sites()).map(move |site| {
            let index = [site % self.counts[0], site / self.counts[0]];
            [0, 1].map(|axis| {
                let shift = if self.stagger == Some(axis) { 0.5 } else { 0.0 };
                let place = index[axis] as f64 + shift * (index[1 - axis] % 2) as f64;
                let last = (self.counts[axis] - 1) as f64 + shift;
                let share = if last > 0.0 { place / last } else { 0.5 };
                0.5 * self.spacing + (size[axis] - self.spacing) * share
            })
        })
    }
}
