//! The fast path that predicts for a ball of a gas, whose segment is a straight line. It takes eight
//! neighbours at a time in vector lanes, and gives the very bits of [`predict`](super::predict).

use super::key::{Due, Key};
use super::predict::{Prediction, is_sudden, or_first_wall};
use crate::detect::grid::Grid;
use crate::detect::line::{BATCH, Lookout};
use crate::detect::lists::Ring;
use crate::engine::bodies::Bodies;
use crate::engine::broad::{BroadPhase, Index};
use crate::engine::state::State;
use crate::math::boxes::Bounds;
use crate::math::{Vec3, ZERO, largest, max};
use crate::model::{Line, Partner};

/// What a look at a ball's neighbours found.
#[derive(Clone, Copy, Debug)]
pub struct Scan {
    pub prediction: Prediction,
    /// How many of them it touched as its line began.
    pub touching: u32,
}

impl Scan {
    /// Nothing yet, but that the ball leaves its cell at this time.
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

    /// Takes in several batches, of which each lane keeps its own first meeting until the end.
    #[inline(always)]
    fn take_in_all<const D: usize>(
        &mut self,
        ball: u32,
        lookout: &Lookout<D>,
        lines: &[Line],
        batches: &[[u32; BATCH]],
    ) {
        let (mut first, mut partners, mut touching) =
            ([f64::INFINITY; BATCH], [f64::from(ball); BATCH], 0);
        for others in batches {
            let (times, touches) = lookout.meet(lines, others);
            for lane in 0..BATCH {
                let (time, other) = (times[lane], f64::from(others[lane] as i32));
                let is_first =
                    (time < first[lane]) | ((time == first[lane]) & (other < partners[lane]));
                partners[lane] = if is_first { other } else { partners[lane] };
                first[lane] = if is_first { time } else { first[lane] };
            }
            touching += touches;
        }
        self.take_in(ball, (first, touching), &partners.map(|other| other as u32));
    }
}

/// Looks for what is first due for a ball. `None` leaves that to the general path.
#[inline]
pub fn scan(state: &State, broad: &BroadPhase, index: usize, now: f64) -> Option<Scan> {
    match &broad.index {
        Index::Boxes(_) => None,
        Index::Grid(grid) => broad.arch.dispatch(Vectorised { state, broad, grid, index, now }),
        Index::Deep(grid) => broad.arch.dispatch(Vectorised { state, broad, grid, index, now }),
    }
}

/// The arguments of [`scan`], whose body is compiled for each width of vector.
struct Vectorised<'a, const D: usize> {
    state: &'a State,
    broad: &'a BroadPhase,
    grid: &'a Grid<D>,
    index: usize,
    now: f64,
}

impl<const D: usize> pulp::WithSimd for Vectorised<'_, D> {
    type Output = Option<Scan>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> Option<Scan> {
        let Self { state: state @ State { bodies, .. }, broad, grid, index, now } = self;
        if !grid.offers_nearest_images() {
            return None;
        }
        let lines = bodies.segments.lines();
        let (line, ball, mut ring) = (&lines[index], index as u32, Ring::of(index));
        let margin = 2.0 * bodies.settings.tolerance;
        let lookout = Lookout { own: line, now, periods: grid.periods(), margin };
        let mut scan = if D > 2
            && let (Index::Deep(grid), Some(lists)) = (&broad.index, &broad.neighbours)
        {
            let (batches, count) = lists.batches(index)?;
            let motion = [line.position_at(now), line.velocity.into(), ZERO];
            let mut scan = Scan::until(lists.slack_until(grid, index, motion, now), ball);
            scan.take_in_all(ball, &lookout, lines, batches);
            scan.prediction.visits = count as u64;
            scan
        } else if grid.find_ring(index, &mut ring) {
            let mut scan = Scan::until(grid.line_crossing_time(index, line, now), ball);
            if D == 2 {
                for others in ring.batches() {
                    scan.take_in(ball, lookout.meet(lines, others), others);
                }
            } else {
                scan.take_in_all(ball, &lookout, lines, ring.batches());
            }
            scan.prediction.visits = ring.balls().len() as u64;
            scan
        } else {
            scan_crowd(bodies, grid, index, &lookout)
        };
        let (mut key, [_, frequency]) = (scan.prediction.key, grid.periods());
        let mut turns = 0.0;
        for (speed, frequency) in line.velocity.iter().zip(frequency) {
            turns = max(turns, speed.abs() * frequency);
        }
        if turns > 0.0 && turns * (key.time() - line.start) > 0.49 {
            key = key.least(Key::new(line.horizon(bodies.space.period()), ball, Due::Horizon));
        }
        let is_blurred =
            scan.touching > 0 && largest(line.position.into()) > bodies.settings.reach();
        if is_sudden(key.time(), now) || is_blurred {
            return None;
        }
        if !(is_between_rails(bodies, line, now) && is_between_rails(bodies, line, key.time()))
            || !(bodies.walls.obstacles.edges.is_empty()
                || (broad.is_in_open_cell(index)
                    && is_clear_of_drives(bodies, line, [now, key.time()])))
        {
            key = or_first_wall(state, broad, index, key);
        }
        scan.prediction.key = key;
        Some(scan)
    }
}

/// Looks at the neighbours of a ball that has too many for a [`Ring`].
#[inline(never)]
fn scan_crowd<const D: usize>(
    bodies: &Bodies,
    grid: &Grid<D>,
    index: usize,
    lookout: &Lookout<D>,
) -> Scan {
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

/// Whether the table has nothing but plain rails, if any, and a ball is well clear of them at `time`.
#[inline]
fn is_between_rails(bodies: &Bodies, line: &Line, time: f64) -> bool {
    let table = &bodies.walls.table;
    table.enclosure.as_ref().is_none_or(|area| {
        table.pockets.is_empty() && surroundings(bodies, line, time).inside(area, 0.0)
    })
}

/// Whether a ball surely touches no wall that can move, between two times.
#[inline]
fn is_clear_of_drives(
    Bodies { walls, settings, .. }: &Bodies,
    line: &Line,
    [now, end]: [f64; 2],
) -> bool {
    let obstacles = &*walls.obstacles;
    obstacles.movable.iter().zip(&walls.drives.0).all(|((_, pieces), drive)| {
        let closing = Vec3::from(line.velocity).norm() + drive.motion.top_speed();
        let reach = line.radius + 4.0 * settings.tolerance + closing * (end - now);
        let (point, mut is_clear) =
            (line.position_at(now) - drive.offset_at(now), reach < f64::INFINITY);
        if is_clear {
            pieces.for_each_near(&obstacles.edges, point, reach, &mut |edge| {
                is_clear &= obstacles.edges[edge as usize].solid.distance(point).0 > reach;
            });
        }
        is_clear
    })
}

#[inline]
fn surroundings(bodies: &Bodies, line: &Line, time: f64) -> Bounds {
    Bounds::around(line.position_at(time), line.radius + 2.0 * bodies.settings.tolerance)
}

/// Whether a ball may touch a rail or an obstacle as its `line` begins.
#[inline]
pub fn is_by_a_wall(
    bodies @ Bodies { walls, settings, .. }: &Bodies,
    broad: &BroadPhase,
    (ball, line): (usize, &Line),
) -> bool {
    let around = || surroundings(bodies, line, line.start);
    let mut is_near = walls.table.enclosure.is_some_and(|area| !around().inside(&area, 0.0));
    let is_open = || walls.drives.0.is_empty() && broad.is_in_open_cell(ball);
    if !(walls.obstacles.edges.is_empty() || is_open()) {
        let (point, reach) = (Vec3::from(line.position), line.radius + 4.0 * settings.tolerance);
        walls.for_each_edge_near(point, reach, line.start, |edge| {
            is_near |=
                walls.distance(Partner::Edge(edge), point, f64::INFINITY, line.start).0 <= reach;
        });
    }
    is_near
}
