//! Finding places for labels, clear of each other and of the balls.

use super::drawing::Spot;

/// The room that is taken so far, as rectangles by their middles and half sides.
pub struct Labels {
    taken: Vec<(Spot, [f32; 2])>,
    /// The corners between which labels must lie.
    within: [Spot; 2],
}

impl Labels {
    pub fn within(corners: [Spot; 2]) -> Self {
        Self { taken: Vec::new(), within: corners }
    }

    /// Keeps labels off a ball.
    pub fn avoid(&mut self, centre: Spot, radius: f32) {
        self.taken.push((centre, [0.8 * radius; 2]));
    }

    /// The middle of a label of this `size`: above a disc if there is room, or else elsewhere around it. `None` if there is
    /// no room, as a label that is far from its ball would mislead.
    pub fn place(&mut self, size: [f32; 2], [x, y]: Spot, radius: f32) -> Option<Spot> {
        const WAYS: [[f32; 2]; 8] = [
            [0.0, -1.0],
            [0.0, 1.0],
            [1.0, 0.0],
            [-1.0, 0.0],
            [0.8, -0.8],
            [-0.8, -0.8],
            [0.8, 0.8],
            [-0.8, 0.8],
        ];
        let half = size.map(|side| 0.5 * side);
        let reach = half.map(|half| half + radius + 0.15 * size[1]);
        let beside = WAYS.into_iter().map(|[dx, dy]| [x + dx * reach[0], y + dy * reach[1]]);
        let stacked = [-1.0, 1.0].map(|way| [x, y + way * (reach[1] + size[1])]);
        let is_free = |at: &Spot| {
            let overlaps = |(other, own): &(Spot, [f32; 2])| {
                (0..2).all(|axis| (at[axis] - other[axis]).abs() < half[axis] + own[axis])
            };
            let [low, high] = self.within;
            (0..2).all(|axis| {
                low[axis] <= at[axis] - half[axis] && at[axis] + half[axis] <= high[axis]
            }) && !self.taken.iter().any(overlaps)
        };
        let found = beside.chain(stacked).find(is_free)?;
        self.taken.push((found, half));
        Some(found)
    }
}

/// A generous guess at the width of a line of text of this size.
pub fn width_of(text: &str, size: f32) -> f32 {
    size * text.chars().map(|letter| if letter.is_ascii() { 0.56 } else { 0.9 }).sum::<f32>()
}
