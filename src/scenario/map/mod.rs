//! The plain-text maps of github.com/adamcogen/bouncing-ball. docs/maps.md describes them.
//!
//! A pixel becomes a metre, and y is turned to point up.

mod part;
mod read;
mod write;

use std::collections::BTreeMap;

pub use read::{is_map, scenario};

/// Pixels.
const RADIUS: f64 = 5.0;

/// A map's velocities are in pixels per tick.
const TICKS_PER_SECOND: f64 = 100.0;

/// Of the border, from the window's sides, in pixels.
const INSET: f64 = 20.0;

/// The usual label of each value, in the order of a file.
pub const LABELS: [&str; 14] = [
    "height",
    "width",
    "draw_border",
    "players",
    "start_x_coordinate",
    "start_y_coordinate",
    "start_x_velocity",
    "start_y_velocity",
    "color_red_value",
    "color_green_value",
    "color_blue_value",
    "shapes",
    "number_of_vertices",
    "vertex",
];

/// What a map has beside its world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Window {
    /// Width and height, in pixels.
    pub size: [f64; 2],
    /// What stood for each usual label, each time. The last goes for any more.
    pub labels: BTreeMap<&'static str, Vec<String>>,
}

impl Window {
    pub fn border(&self) -> Vec<[f64; 2]> {
        let [right, top] = self.size.map(|side| side - INSET);
        vec![[INSET, INSET], [right, INSET], [right, top], [INSET, top]]
    }

    /// Whether the first obstacle of `world` is this window's border.
    pub fn borders(&self, world: &crate::World) -> bool {
        world.obstacles().first().is_some_and(|first| first.closed && first.points == self.border())
    }
}

/// Whether a map would read `label` back as a label.
pub fn is_label(label: &str) -> bool {
    label.trim() == label && !label.contains([':', '\n', '\r', '\0']) && !read::is_remark(label)
}
