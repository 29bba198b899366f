//! Scenarios saved by Carom 0.1, whose tables and racks were laid out otherwise.
//!
//! A scenario states no version. So one is taken to be old only if its balls do not fit today's layout,
//! and do fit the former one.

use super::PhysicsPreset;
use super::builder::WorldBuilder;
use super::rack::Game;
use crate::model::{Spots, TablePreset};

pub const WARNING: &str = "a ball does not fit today's pockets or rack, so they are laid out as Carom 0.1 \
                           had them; `carom convert` writes that layout out in full";

impl WorldBuilder {
    /// The same description with the former pockets and rack, if they differ from today's.
    pub(super) fn in_former_layout(self) -> Option<Self> {
        let game = self.rack.as_ref().map(|rack| rack.game).filter(|game| game.table().is_some());
        let pockets = self.table.preset.and_then(TablePreset::format_1_pockets);
        if self.table.pockets.is_some() || (game.is_none() && pockets.is_none()) {
            return None;
        }
        let size = self
            .table
            .size
            .as_ref()
            .and_then(|size| size.first_chunk().copied())
            .unwrap_or(self.table.preset.unwrap_or(TablePreset::American9ft).size());
        let mut former = self;
        former.table.pockets = pockets;
        if former.table.preset.is_none() {
            let (radius, mass) = former.preset.unwrap_or(PhysicsPreset::Pool).ball();
            former.table.size = Some(size.into());
            former.body.radius.get_or_insert(radius);
            former.body.mass.get_or_insert(mass);
        }
        if let Some(rack) = former.rack.as_mut().filter(|_| game == Some(Game::NineBall)) {
            rack.apex.get_or_insert(Spots::new(size).foot);
        }
        Some(former)
    }
}
