//! Fetching from memory, some events ahead, what a large gas will read. It changes nothing but the time.
//!
//! Events fall anywhere, and each read leads to the next: from a ball to its cell, and on to its
//! neighbours. So an entry that nears the top of the queue takes one of those steps at each prediction.

use prefetch_index::prefetch_index as fetch;

use super::{BroadPhase, Index};
use crate::model::Line;

/// Fewer balls than this fit in a processor's nearer caches.
pub const LEAST: usize = 16_000;

/// The two balls of each of the latest two entries, the older first.
#[derive(Clone, Debug, Default)]
pub struct Prefetcher([[usize; 2]; 2]);

impl Prefetcher {
    #[inline]
    pub fn advance(&mut self, broad: &BroadPhase, lines: &[Line], pair: [usize; 2]) {
        let [older, newer] = self.0;
        self.0 = [newer, pair];
        if let Some(lists) = &broad.neighbours {
            for side in 0..2 {
                fetch(lines, pair[side]);
                lists.fetch(pair[side]);
                lists.fetch_records(older[side], lines);
            }
            return;
        }
        if let Index::Deep(grid) = &broad.index {
            // A ring there has so many balls that the processor overlaps their reads by itself.
            return pair.into_iter().for_each(|ball| {
                fetch(lines, ball);
                grid.fetch_cell(ball);
            });
        }
        let Index::Grid(grid) = &broad.index else { return };
        for side in 0..2 {
            fetch(lines, pair[side]);
            grid.fetch_cell(pair[side]);
            grid.fetch_lists(newer[side]);
            grid.fetch_ring(older[side], lines);
        }
    }
}
