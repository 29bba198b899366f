//! Views of the engine's own structures, for the inspector. None of them changes a run.

use super::Simulation;
use super::neighbours::Index;
use super::queue::Due;
use crate::detect::grid::Layout;
use crate::field::Forces;
use crate::model::{Command, Partner};

/// Something that is due, unless an earlier event cancels it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pending {
    pub time: f64,
    pub what: &'static str,
    pub ball: Option<u32>,
    pub partner: Option<Partner>,
    /// Whether the partner has begun another segment since this was predicted.
    pub stale: bool,
}

impl Simulation {
    /// The first `most` entries of the queue, in order of time: all of them, or one ball's.
    pub(crate) fn pending(&self, most: usize, of: Option<usize>) -> Vec<Pending> {
        let plain = |time, what| Pending { time, what, ball: None, partner: None, stale: false };
        let commands = self.scene.world.commands[self.next_command..].iter().take(most);
        let commands = commands.map(|(time, command)| {
            plain(
                *time,
                if matches!(command, Command::Strike { .. }) { "strike" } else { "command" },
            )
        });
        let predictions = self.schedule.entries().map(|(key, stale)| {
            let (time, ball) = (key.time(), key.ids().0 as u32);
            let (what, partner) = match key.due() {
                None => ("next_cell", None),
                Some(Due::Horizon) => ("horizon", None),
                Some(Due::Exit(None)) => ("off_table", None),
                Some(Due::Exit(Some(pocket))) => ("pocket", Some(Partner::Pocket(pocket))),
                Some(Due::Contact(partner)) => ("contact", Some(partner)),
                Some(Due::Zone(zone)) => ("crossing", Some(Partner::Zone(zone))),
            };
            Pending { time, what, ball: Some(ball), partner, stale }
        });
        let named = |due: &Pending, ball| {
            due.ball == Some(ball) || due.partner == Some(Partner::Ball(ball))
        };
        let all = commands.chain(predictions).chain([plain(self.scene.tick_time, "tick")]);
        let mut due: Vec<_> = all
            .filter(|due| {
                due.time.is_finite() && of.is_none_or(|ball| !due.stale && named(due, ball as u32))
            })
            .collect();
        let order = |a: &Pending, b: &Pending| a.time.total_cmp(&b.time).then(a.ball.cmp(&b.ball));
        if due.len() > most {
            due.select_nth_unstable_by(most, order);
            due.truncate(most);
        }
        due.sort_by(order);
        due
    }

    /// The broad phase's cells, if the world is large enough to have any.
    pub(crate) fn grid(&self) -> Option<Layout> {
        match &self.scene.index {
            Index::Grid(grid) => Some(grid.layout()),
            Index::Boxes(_) => None,
        }
    }

    /// What a smaller world has instead: the corners of a box around each segment, where that is finite.
    pub(crate) fn boxes(&self) -> impl Iterator<Item = [[f64; 2]; 2]> {
        let boxes = if let Index::Boxes(boxes) = &self.scene.index { &boxes[..] } else { &[] };
        let corners = boxes.iter().map(|bounds| [bounds.low, bounds.high]);
        corners.filter(|[low, high]| {
            low[0] <= high[0] && (high[0] - low[0] + high[1] - low[1]).is_finite()
        })
    }

    /// Each held contact: the place of its island among them all, its ball, and what that is held against.
    pub(crate) fn held_contacts(&self) -> impl Iterator<Item = (usize, usize, Partner)> {
        self.islands.save().into_iter().enumerate().flat_map(|(place, island)| {
            island.links.into_iter().map(move |link| (place, link.ball as usize, link.partner))
        })
    }

    /// The corners of the cells of the tree that a tick would build now, parents first. There are none
    /// where forces are summed directly.
    pub(crate) fn tree_cells(&self) -> Vec<[[f64; 2]; 2]> {
        let Some(field) = &self.scene.world.field else { return Vec::new() };
        let sources: Vec<_> =
            (0..self.scene.balls.len()).map(|ball| self.scene.source(ball)).collect();
        let mut forces = Forces::default();
        forces.plant(field, &sources);
        forces.cells().collect()
    }
}
