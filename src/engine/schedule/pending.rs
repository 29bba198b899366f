//! The queue as the inspector lists it.

use ordered_float::OrderedFloat;

use super::{Due, Schedule};
use crate::engine::state::State;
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

impl Schedule {
    /// The first `most` entries of the queue, in order of time: all of them, or one ball's.
    pub fn pending(&self, state: &State, most: usize, of: Option<usize>) -> Vec<Pending> {
        let plain = |time, what| Pending { time, what, ball: None, partner: None, stale: false };
        let commands = state.commands_to_come().iter().take(most);
        let commands = commands.map(|(time, command)| {
            plain(
                *time,
                if matches!(command, Command::Strike { .. }) { "strike" } else { "command" },
            )
        });
        let predictions = self.queue.keys().map(|key| {
            let stale = key.is_meeting() && self.is_stale(key);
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
        let all = commands
            .chain(predictions)
            .chain([plain(state.ticker.time, "tick"), plain(state.works.next_bath, "thermostat")]);
        let mut due: Vec<_> = all
            .filter(|due| {
                due.time.is_finite() && of.is_none_or(|ball| !due.stale && named(due, ball as u32))
            })
            .collect();
        let order = |due: &Pending| (OrderedFloat(due.time), due.ball);
        if due.len() > most {
            due.select_nth_unstable_by_key(most, order);
            due.truncate(most);
        }
        due.sort_by_key(order);
        due
    }
}
