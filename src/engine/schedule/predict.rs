//! Finding the first thing that is due for a ball. Cheap candidates come first, to narrow the search for
//! the rest.

use super::key::{Due, Key};
use super::lines;
use crate::detect::{Watch, exit, path, zone};
use crate::engine::broad::{BroadPhase, Index, Look};
use crate::engine::state::State;
use crate::math::boxes::Bounds;
use crate::math::min;
use crate::model::{Ending, Partner, Pieces, Segment, images};

#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    pub key: Key,
    /// How many neighbours it took a look at.
    pub visits: u64,
}

/// What is first due for a ball. Nothing is before `now`.
#[inline]
pub fn predict(state: &State, broad: &BroadPhase, ball: usize, now: f64) -> Prediction {
    if !state.bodies.segments.lines().is_empty()
        && let Some(scan) = lines::scan(state, broad, ball, now)
    {
        return scan.prediction;
    }
    predict_segment(state, broad, ball, now)
}

#[inline(never)]
fn predict_segment(state: &State, broad: &BroadPhase, index: usize, now: f64) -> Prediction {
    let (segment, ball) = (&*state.bodies.segment(index), &state.bodies.balls[index]);
    let mut first = Earliest { state, broad, index, segment, key: Key::NEVER };
    // The tick renews every segment that ends with it, but comes after all else at its time. Fuzz case:
    // `contact-on-a-tick`.
    let at_tick = Key::last_at(state.ticker.time);
    if ends_with_tick(state, segment) {
        first.key = at_tick;
    } else {
        first.offer(Some(segment.horizon), Due::Horizon);
    }
    if state.driven && segment.state.in_play() {
        first.offer_zones();
    }
    let mut visits = 0;
    if segment.state.in_play() && ball.physics.collisions {
        let path = if ball.pinned {
            first.offer_movable_walls();
            Bounds::around(segment.position, ball.radius + state.bodies.settings.tolerance)
        } else {
            if let Some(time) = broad.crossing_time(index, segment, now) {
                first.key = first.key.least(Key::crossing(time, index as u32));
                // No cell can follow a ball that is this fast. Fuzz case: `across-the-grid-in-no-time`.
                if is_sudden(time, now) && state.bodies.check_precision(time, [index; 2]).is_err() {
                    first.offer_every_ball(now);
                }
            }
            first.offer_walls()
        };
        if !broad.solitary {
            visits = first.offer_balls(&path, now);
        }
    }
    Prediction { key: if first.key == at_tick { Key::NEVER } else { first.key }, visits }
}

/// Whether `time` is so soon after `now` that its rounding is over a thousandth of the wait.
#[inline]
pub(super) fn is_sudden(time: f64, now: f64) -> bool {
    time <= now * (1.0 + 1e3 * f64::EPSILON)
}

/// Whether a segment needs no event of its own to end, as the next tick renews it or nothing does.
#[inline]
pub(super) fn ends_with_tick(state: &State, segment: &Segment) -> bool {
    segment.horizon == state.ticker.time
        && (segment.ending == Ending::Replan || segment.horizon == f64::INFINITY)
}

/// The earlier of `key` and the first wall that a ball meets.
#[inline(never)]
pub(super) fn or_first_wall(state: &State, broad: &BroadPhase, index: usize, key: Key) -> Key {
    let mut first = Earliest { state, broad, index, segment: &state.bodies.segment(index), key };
    if state.bodies.is_pinned(index) {
        first.offer_movable_walls();
    } else {
        first.offer_walls();
    }
    first.key
}

/// How a ball on `segment` is watched against `partner`.
#[inline]
fn watch(state: &State, ball: usize, segment: &Segment, partner: Partner) -> Watch {
    if segment.held && state.contacts.islands.holds(ball, partner) {
        Watch::Held
    } else {
        Watch::Free
    }
}

/// The earliest candidate so far for the ball with this `index`.
struct Earliest<'a> {
    state: &'a State,
    broad: &'a BroadPhase,
    index: usize,
    segment: &'a Segment,
    key: Key,
}

impl Earliest<'_> {
    #[inline]
    fn offer(&mut self, time: Option<f64>, due: Due) {
        if let Some(time) = time {
            self.key = self.key.least(Key::new(time, self.index as u32, due));
        }
    }

    #[inline(always)]
    fn offer_wall(&mut self, partner: Partner) {
        let Self { state, index, segment, key, .. } = *self;
        let time = state.bodies.wall_time(
            index,
            segment,
            partner,
            watch(state, index, segment, partner),
            key.time(),
        );
        self.offer(time, Due::Contact(partner));
    }

    /// Offers those of `pieces` that a centre on `path` may come within `margin` of.
    #[inline]
    fn offer_pieces(&mut self, pieces: &Pieces, path: &Segment, margin: f64) {
        pieces.unbounded.iter().for_each(|&edge| self.offer_wall(Partner::Edge(edge)));
        let arrival = |target: &Bounds, t| path::arrival(path, target, margin, t);
        pieces.tree.search(self.span(), arrival, |&edge| {
            self.offer_wall(Partner::Edge(edge));
            self.span()
        });
    }

    /// A distance from the centre within which the ball touches nothing.
    #[inline]
    fn margin(&self) -> f64 {
        let bodies = &self.state.bodies;
        bodies.settings.clearance(bodies.outer_radius(self.index)) + bodies.settings.tolerance
    }

    #[inline]
    fn offer_movable_walls(&mut self) {
        let walls = &self.state.bodies.walls;
        for ((_, pieces), drive) in walls.obstacles.movable.iter().zip(&walls.drives.0) {
            let margin = self.margin() + drive.motion.amplitude.norm();
            self.offer_pieces(pieces, &path::relative(self.segment, drive), margin);
        }
    }

    /// Offers the rails, obstacles and ways off the table. Returns the box around the ball's path so far.
    #[inline(always)]
    fn offer_walls(&mut self) -> Bounds {
        let Self { state: State { bodies, .. }, broad, index, segment, .. } = *self;
        let (ball, walls, table) = (&bodies.balls[index], &bodies.walls, &*bodies.walls.table);
        let margin = self.margin();
        if !walls.obstacles.edges.is_empty() {
            self.offer_pieces(&walls.obstacles.fixed, segment, margin);
            self.offer_movable_walls();
        }
        let mut path = match &broad.index {
            Index::Boxes(boxes) if self.key.time() == segment.horizon => boxes[index],
            _ => path::bounds(segment, self.key.time(), margin),
        };
        let Some(area) = &table.enclosure else { return path };
        if !path.inside(area, 0.0) {
            let before = self.key;
            for (rail, solid) in (0..).zip(&table.rails) {
                if solid.may_reach(&path) {
                    self.offer_wall(Partner::Rail(rail));
                }
            }
            if self.key != before {
                path = path::bounds(segment, self.key.time(), margin);
            }
        }
        let rim = bodies.space.rail_height(ball) + 0.5 * ball.radius;
        if let Some((time, pocket)) = exit::exit_time(segment, &path, rim, table) {
            self.offer(Some(time), Due::Exit(pocket));
        }
        path
    }

    /// Offers the balls that may enter `path`. Returns how many there were.
    #[inline(always)]
    fn offer_balls(&mut self, path: &Bounds, now: f64) -> u64 {
        let Self { state: State { bodies, .. }, broad, index, .. } = *self;
        let look = Look { reach: bodies.settings.tolerance, now, span: self.key.time() - now };
        let visits = broad.sift(bodies, (index, path), look, |other| self.offer_ball(other, now));
        if !bodies.seams.is_empty() {
            let path = path::bounds(self.segment, self.key.time(), self.margin());
            broad.for_each_across_seams(bodies, index, &path, |other| self.offer_ball(other, now));
        }
        visits
    }

    #[cold]
    fn offer_every_ball(&mut self, now: f64) {
        let (bodies, index) = (&self.state.bodies, self.index);
        (0..bodies.count())
            .filter(|&other| other != index && bodies.collides(other))
            .for_each(|other| self.offer_ball(other, now));
    }

    #[inline(always)]
    fn offer_ball(&mut self, other: usize, now: f64) {
        let Self { state: state @ State { bodies, .. }, index, segment, .. } = *self;
        let (pinned, partner) = (bodies.balls[index].pinned, Partner::Ball(other as u32));
        if !bodies.are_rigid(index, other) || (pinned && bodies.balls[other].pinned) {
            return;
        }
        let watch = if pinned {
            watch(state, other, &bodies.segment(other), Partner::Ball(index as u32))
        } else {
            watch(state, index, segment, partner)
        };
        let time = bodies.meeting_time([index, other], watch, now, self.key.time());
        self.offer(time, Due::Contact(partner));
    }

    fn offer_zones(&mut self) {
        let Self { state: State { world, bodies, zones, .. }, index, segment, .. } = *self;
        let Some(tree) = &zones.tree else { return };
        let (period, margin) = (bodies.space.periods(), bodies.settings.skin());
        let offer = |first: &mut Self, number: u32, inside: bool| {
            let shape = &world.zones()[number as usize].shape;
            let time = zone::crossing_time(segment, shape, inside, period, &bodies.settings);
            first.offer(time, Due::Zone(number));
        };
        zones.numbers(index).for_each(|number| offer(self, number, true));
        let arrival = |&Bounds { low, high }: &Bounds, t| {
            let times = images([period[0], period[1], f64::INFINITY]).map(|shift| {
                let [low, high] = [low, high].map(|[x, y]| [x + shift[0], y + shift[1]]);
                path::arrival(segment, &Bounds { low, high }, margin, t)
            });
            times.fold(f64::INFINITY, min)
        };
        tree.search(self.span(), arrival, |&number| {
            if !zones.contains(index, number) {
                offer(self, number, false);
            }
            self.span()
        });
    }

    /// How far into the segment a candidate can still be the earliest, with a margin for rounding.
    #[inline]
    fn span(&self) -> f64 {
        min(self.key.time() * (1.0 + 8.0 * f64::EPSILON) - self.segment.start, f64::MAX)
    }
}
