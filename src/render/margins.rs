//! What is written around a diagram: the title and the time above, and the keys to length and colour below.

use super::diagram::{Diagram, shortened, solid};
use super::drawing::{Anchor, Drawing, Style};
use super::labels::width_of;
use super::look::{self, Coloring, FEW, Rgb};
use super::wire;
use crate::model::{MotionState, StateView, World};

/// The colours that a picture shows and no label explains, with their meanings.
pub fn legend(world: &World, view: StateView, coloring: Coloring) -> Vec<(String, Rgb)> {
    /// More groups than this are no longer told apart by colour.
    const MOST_GROUPS: usize = 6;
    let mut entries: Vec<(String, Rgb)> = Vec::new();
    if coloring == Coloring::State {
        use MotionState::{Airborne, Moving, Rolling, Sliding, Spinning, Stationary};
        let cloth = [Airborne, Sliding, Rolling, Spinning, Stationary];
        let states = if world.space().has_slate() { &cloth[..] } else { &[Moving, Stationary] };
        entries.extend(
            states.iter().map(|&state| (state.name().into(), look::of_state(state, false))),
        );
        entries.push(("held".into(), look::of_state(Moving, true)));
    } else if coloring == Coloring::Ball && view.balls.len() > FEW {
        for (ball, color) in view.balls.iter().filter_map(|ball| Some((ball, ball.color?))) {
            if entries.len() <= MOST_GROUPS && entries.iter().all(|(_, known)| *known != color) {
                let group = ball.id.rsplit_once('-').map_or(&*ball.id, |(group, _)| group);
                entries.push((shortened(group, 16), color));
            }
        }
        entries.truncate(if entries.len() > MOST_GROUPS { 0 } else { MOST_GROUPS });
    }
    for (name, color) in [("moving wall", look::DRIVEN), ("hot wall", look::HOT)] {
        let is_shown =
            world.obstacles().iter().any(|own| own.color.is_none() && wire::color(own) == color);
        entries.extend(is_shown.then(|| (name.into(), color)));
    }
    entries
}

impl Diagram {
    pub(super) fn margins(&self, out: &mut Drawing, time: f64) {
        let (em, ink) = (self.em, solid(look::TEXT));
        let (left, right) = (1.5 * em, self.size[0] as f32 - 1.5 * em);
        let (top, bottom, small) = (1.5 * em, self.size[1] as f32 - 1.5 * em, 0.85 * em);
        let time = format!("t = {}", self.clock.rounded(time, 4));
        let room = ((right - left - width_of(&time, em).max(7.0 * em)) / (0.5 * em)) as usize;
        out.text(shortened(&self.title, room), [left, top], em, Anchor::Start, ink);
        out.text(time, [right, top], em, Anchor::End, ink);

        let (length, label) = look::round_length(f64::from(8.0 * em) / self.zoom);
        let (end, tick) = (left + self.pixels(length), bottom - 0.2 * em);
        let bar =
            vec![[left, tick], [left, bottom + 0.2 * em], [end, bottom + 0.2 * em], [end, tick]];
        out.line(bar, Style::Stroke(0.08 * em), ink);
        let taken = end + em + width_of(&label, small);
        out.text(label, [end + 0.5 * em, bottom], small, Anchor::Start, ink);

        let mut right = self.color_scale(out, [right, bottom]);
        for (name, color) in self.legend.iter().rev() {
            let start = right - width_of(name, small);
            if start - em > taken {
                out.text(name, [start, bottom], small, Anchor::Start, ink);
                out.circle([start - 0.6 * em, bottom], 0.35 * em, Style::Fill, solid(*color));
            }
            right = start - 1.6 * em;
        }
    }

    /// Draws the scale of a quantity, if colours show one. Returns where the room to its left ends.
    fn color_scale(&self, out: &mut Drawing, [right, bottom]: [f32; 2]) -> f32 {
        let Some(unit) = self.scale.unit() else { return right };
        let (em, small, ink) = (self.em, 0.85 * self.em, solid(look::TEXT));
        let [low, high] = self.scale.range.map(|value| look::figure(value, 3));
        let (start, cell) = (right - 14.0 * em, 0.25 * em);
        for k in 0..32_u8 {
            let (x, color) = (start + f32::from(k) * cell, self.scale.color(f64::from(k) / 31.0));
            out.rectangle(
                [x, bottom - 0.3 * em],
                [x + 1.5 * cell, bottom + 0.3 * em],
                Style::Fill,
                solid(color),
            );
        }
        let name = format!("{}  {low}", self.scale.coloring.name());
        out.text(&name, [start - 0.5 * em, bottom], small, Anchor::End, ink);
        out.text(format!("{high} {unit}"), [start + 8.6 * em, bottom], small, Anchor::Start, ink);
        start - 2.0 * em - width_of(&name, small)
    }
}
