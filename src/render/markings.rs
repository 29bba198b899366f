//! What is marked on each kind of table.

use std::f64::consts::PI;

use super::outline::rail_widths;
use crate::math::heading;
use crate::model::{Spots, Table, TablePreset};

#[derive(Default)]
pub struct Markings {
    /// The marks on the frame by which players aim.
    pub diamonds: Vec<[f64; 2]>,
    /// On the cloth.
    pub lines: Vec<Vec<[f64; 2]>>,
    pub spots: Vec<[f64; 2]>,
}

impl Markings {
    pub fn of(table: &Table) -> Self {
        let Some(size @ [_, width]) = table.railed_size() else { return Self::default() };
        let Spots { head, centre, foot, yellow, green, brown, black, starts } = Spots::new(size);
        let across = |[x, _]: [f64; 2]| vec![[x, 0.0], [x, width]];
        let (lines, spots) = match table.preset() {
            None => (Vec::new(), Vec::new()),
            Some(TablePreset::American9ft | TablePreset::American7ft) => {
                (vec![across(head)], vec![head, foot])
            }
            Some(TablePreset::Carom) => {
                (Vec::new(), vec![head, centre, foot, starts[0], starts[1]])
            }
            Some(TablePreset::Snooker) => {
                let spokes =
                    (16..=48).map(|k| heading(f64::from(k) * PI / 32.0) * (green[1] - brown[1]));
                let d = spokes.map(|spoke| [brown[0] + spoke.x, brown[1] + spoke.y]).collect();
                return Self {
                    diamonds: Vec::new(),
                    lines: vec![across(brown), d],
                    spots: vec![yellow, green, brown, centre, foot, black],
                };
            }
        };
        Self { diamonds: diamonds(table, size), lines, spots }
    }
}

/// At each eighth of the length and each quarter of the width, but for where a pocket is.
fn diamonds(table: &Table, [x, y]: [f64; 2]) -> Vec<[f64; 2]> {
    let out = 0.66 * rail_widths(table)[1];
    let marks = |parts: u32, side: f64| {
        let is_pocket = move |k: u32| !table.pockets.is_empty() && k.is_multiple_of(4);
        (0..=parts)
            .filter(move |&k| !is_pocket(k))
            .map(move |k| f64::from(k) / f64::from(parts) * side)
    };
    (marks(8, x).flat_map(|at| [[at, -out], [at, y + out]]))
        .chain(marks(4, y).flat_map(|at| [[-out, at], [x + out, at]]))
        .collect()
}
