//! From a world back to the text of a map.

use std::collections::BTreeMap;

use super::{TICKS_PER_SECOND, Window};
use crate::model::World;

struct Writer<'a> {
    window: &'a Window,
    /// How often each usual label has been written.
    counts: BTreeMap<&'static str, usize>,
    text: String,
}

impl Writer<'_> {
    fn line(&mut self, usual: &'static str, value: impl std::fmt::Display) {
        let count = self.counts.entry(usual).or_default();
        let own =
            self.window.labels.get(usual).and_then(|labels| labels.get(*count).or(labels.last()));
        *count += 1;
        // The original program reads a label as one word, and looks for the two counts by name.
        let is_count = ["players", "shapes"].contains(&usual);
        let label = own
            .filter(|own| !is_count || own.eq_ignore_ascii_case(usual))
            .map_or(usual, String::as_str);
        self.text += &format!(
            "{}: {value}\n",
            label.replace(|c: char| c.is_whitespace() || c.is_control(), "_")
        );
    }
}

/// The number near `about` that has the fewest digits and that `read` turns into `wanted`.
fn simplest(about: f64, wanted: f64, read: impl Fn(f64) -> f64) -> String {
    let mut rounded = (0..20).filter_map(|digits| format!("{about:.digits$}").parse().ok());
    format!("{:?}", rounded.find(|&number| read(number) == wanted).unwrap_or(about) + 0.0)
}

impl Window {
    /// The balls and obstacles of `world` as a map. Whatever else it has is left out.
    pub fn write(&self, world: &World) -> String {
        /// Of a ball that has no colour.
        const GREY: [u8; 3] = [128; 3];
        // The original program reads only whole sizes.
        let size @ [width, height] = self.size.map(|side| libm::ceil(side).min(i32::MAX.into()));

        let down = |y: f64| simplest(height - y, y, |pixels| height - pixels);
        let per_tick = |speed: f64| {
            simplest(speed / TICKS_PER_SECOND, speed, |pixels| pixels * TICKS_PER_SECOND)
        };
        let border = Self { size, ..Self::default() }.borders(world);

        let mut out = Writer { window: self, counts: BTreeMap::new(), text: String::new() };
        out.line("height", height);
        out.line("width", width);
        out.line("draw_border", border);
        out.text.push('\n');
        out.line("players", world.balls.len());
        for (ball, start) in world.balls.iter().zip(world.starts.iter()) {
            let [red, green, blue] = ball.color.unwrap_or(GREY);
            out.text.push('\n');
            out.line("start_x_coordinate", format_args!("{:?}", start.position.x));
            out.line("start_y_coordinate", down(start.position.y));
            out.line("start_x_velocity", per_tick(start.velocity.x));
            out.line("start_y_velocity", per_tick(-start.velocity.y));
            out.line("color_red_value", red);
            out.line("color_green_value", green);
            out.line("color_blue_value", blue);
        }
        // Every shape of a map closes itself, so an open chain becomes its lines.
        let shapes = world.obstacles().iter().skip(border.into()).flat_map(|obstacle| {
            let length = obstacle.points.len();
            obstacle.points.windows(if obstacle.closed { length } else { length.min(2) })
        });
        out.text.push('\n');
        out.line("shapes", shapes.clone().count());
        for points in shapes {
            out.text.push('\n');
            out.line("number_of_vertices", points.len());
            points.iter().for_each(|[x, y]| out.line("vertex", format_args!("{x:?} {}", down(*y))));
        }
        out.text
    }
}
