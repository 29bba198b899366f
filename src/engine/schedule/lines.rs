//! The fast path that predicts for a disc of a gas, whose segment is a straight line. It takes eight
//! neighbours at a time in vector lanes, and gives the very bits of [`predict`](super::predict).

use super::key::{Due, Key};
use super::predict::{Prediction, or_first_wall};
use crate::detect::grid::Grid;
use crate::detect::line::{BATCH, Lookout};
use crate::detect::lists::Ring;
use crate::engine::bodies::Bodies;
use crate::engine::broad::{BroadPhase, Index};
use crate::engine::state::State;
use crate::math::Vec3;
use crate::math::boxes::Bounds;
use crate::model::Line;

/// What a look at a disc's neighbours found.
#[derive(Clone, Copy, Debug)]
pub struct Scan {
    pub prediction: Prediction,
    /// How many of them it touched as its line began.
    pub touching: u32,
}

impl Scan {
    /// Nothing yet, but that the disc leaves its cell at this time.
    #[inline(always)]
    fn until(crossing: f64, ball: u32) -> Self {
        let key = Key::crossing(crossing, ball).least(Key::NEVER);
        Self { prediction: Prediction { key, visits: 0 }, touching: 0 }
    }

    #[inline(always)]
    fn take_in(
        &mut self,
        ball: u32,
        (times, touching): ([f64; BATCH], u32),
        others: &[u32; BATCH],
    ) {
        self.prediction.key = self.prediction.key.least(Key::first_meeting(ball, times, others));
        self.touching += touching;
    }
}

/// Looks for what is first due for a disc. `None` leaves that to the general path.
#[inline]
pub fn scan(state: &State, broad: &BroadPhase, index: usize, now: f64) -> Option<Scan> {
    broad.arch.dispatch(Vectorised { state, broad, index, now })
}

/// The arguments of [`scan`], whose body is compiled for each width of vector.
struct Vectorised<'a> {
    state: &'a State,
    broad: &'a BroadPhase,
    index: usize,
    now: f64,
}

impl pulp::WithSimd for Vectorised<'_> {
    type Output = Option<Scan>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> Option<Scan> {
        let Self { state: state @ State { bodies, .. }, broad, index, now } = self;
        let (Index::Grid(grid), lines) = (&broad.index, bodies.segments.lines()) else {
            return None;
        };
        if !grid.offers_nearest_images() {
            return None;
        }
        let (line, ball, mut ring) = (&lines[index], index as u32, Ring::of(index));
        let margin = 2.0 * bodies.settings.tolerance;
        let lookout = Lookout { own: line, now, periods: grid.periods(), margin };
        let mut scan = if grid.find_ring(index, &mut ring) {
            let mut scan = Scan::until(grid.line_crossing_time(index, line, now), ball);
            for others in ring.batches() {
                scan.take_in(ball, lookout.meet(lines, others), others);
            }
            scan.prediction.visits = ring.balls().len() as u64;
            scan
        } else {
            scan_crowd(bodies, grid, index, &lookout)
        };
        let mut key = scan.prediction.key.least(Key::new(line.horizon, ball, Due::Horizon));
        if key.time() == 0.0 {
            return None;
        }
        if !(is_in_the_open(bodies, line, now) && is_in_the_open(bodies, line, key.time())) {
            key = or_first_wall(state, broad, index, key);
        }
        scan.prediction.key = key;
        Some(scan)
    }
}

/// Looks at the neighbours of a disc that has too many for a [`Ring`].
#[inline(never)]
fn scan_crowd(bodies: &Bodies, grid: &Grid<2>, index: usize, lookout: &Lookout) -> Scan {
    let (ball, lines) = (index as u32, bodies.segments.lines());
    let crossing = grid.crossing_time(index, &bodies.segment(index), lookout.now);
    let (mut scan, mut others) = (Scan::until(crossing, ball), [ball; BATCH]);
    grid.for_each_around(index, |other| {
        let lane = scan.prediction.visits as usize % BATCH;
        others[lane] = other as u32;
        scan.prediction.visits += 1;
        if lane + 1 == BATCH {
            scan.take_in(ball, lookout.meet(lines, &others), &others);
            others = [ball; BATCH];
        }
    });
    scan.take_in(ball, lookout.meet(lines, &others), &others);
    scan
}

/// Whether the world has nothing but plain rails, if any, and a disc is well clear of them at `time`.
#[inline]
fn is_in_the_open(bodies: &Bodies, line: &Line, time: f64) -> bool {
    let table = &bodies.walls.table;
    bodies.walls.obstacles.edges.is_empty()
        && table.enclosure.as_ref().is_none_or(|area| {
            table.pockets.is_empty() && surroundings(bodies, line, time).inside(area, 0.0)
        })
}

#[inline]
fn surroundings(bodies: &Bodies, line: &Line, time: f64) -> Bounds {
    let [x, y] = line.position_at(time);
    Bounds::around(Vec3::new(x, y, 0.0), line.radius + 2.0 * bodies.settings.tolerance)
}

/// Whether a disc may touch a rail or an obstacle as its line begins.
#[inline]
pub fn is_by_a_wall(bodies: &Bodies, line: &Line) -> bool {
    if is_in_the_open(bodies, line, line.start) {
        return false;
    }
    let (around, [x, y]) = (surroundings(bodies, line, line.start), line.position);
    let mut near = bodies.walls.table.enclosure.is_some_and(|area| !around.inside(&area, 0.0));
    let reach = line.radius + 2.0 * bodies.settings.tolerance;
    bodies
        .walls
        .for_each_edge_near(Vec3::new(x, y, line.radius), reach, line.start, |_| near = true);
    near
}
