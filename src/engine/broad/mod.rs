//! The broad phase: finding the balls near a ball, by boxes or by a grid. It only ever leaves out pairs that
//! cannot touch, so no choice made here changes a run.

mod layout;
pub mod prefetch;

use super::bodies::{Bodies, seams};
use crate::detect::grid::Grid;
use crate::detect::lists::Ring;
use crate::detect::neighbours::NeighbourLists;
use crate::detect::path;
use crate::detect::sieve::{Course, Sieve};
use crate::math::boxes::Bounds;
use crate::math::{max, min};
use crate::model::{Ball, Segment, Segments, World};
pub use layout::Gas;

/// Up to this many balls, comparing boxes with every other costs less than crossing cells.
const FEW: usize = 40;

/// Balls to a cell, where they are sparse enough for the choice to be ours.
const CROWDING: f64 = 1.0;

/// Balls to a cell of a gas, which crosses cells more cheaply.
const GAS_CROWDING: f64 = 0.5;

/// From this packing on, spheres hit so often before they get far that neighbour lists pay.
const DENSE: f64 = 0.3;

/// The factor by which a grid's cells are widened when balls cross too many.
const COARSER: f64 = 8.0;

/// The factor by which a ball may grow before it is too large for its cell.
const GROWING_ROOM: f64 = 1.12;

/// How neighbours are found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the fuzzer makes the other choices"))]
pub enum BroadPhaseKind {
    Automatic,
    AllPairs,
    /// A grid with about this many balls to a cell.
    Grid(f64),
}

#[derive(Clone, Debug)]
pub enum Index {
    /// The box around each ball's whole segment. It is empty for one that cannot collide.
    Boxes(Vec<Bounds>),
    Grid(Grid<2>),
    /// The grid of a volume.
    Deep(Grid<3>),
}

#[derive(Clone, Debug)]
pub struct BroadPhase {
    kind: BroadPhaseKind,
    pub index: Index,
    /// Each ball's course as of when the grid last placed it. Empty for boxes, and for a gas's lines.
    courses: Vec<Course<2>>,
    deep_courses: Vec<Course<3>>,
    /// For a dense gas of spheres. The grid then holds their anchors.
    pub neighbours: Option<NeighbourLists>,
    /// Whether the balls have proved to travel too far for those.
    is_restless: bool,
    /// How many times wider than the crowd of balls a grid takes its busy part to be.
    spread: f64,
    /// How many balls there were when it was built.
    built_for: usize,
    /// The largest radius, in a world with seams.
    widest: f64,
    /// Present if the balls are a gas, which has fast paths of its own.
    pub gas: Option<Gas>,
    /// For each list of a gas's grid, whether no ball in it can touch a fixed obstacle. Empty if there is no telling.
    open_cells: Vec<bool>,
    /// Whether no ball can meet or cross anything, so that there is nothing to predict.
    pub collisionless: bool,
    /// Whether every ball is solitary, so that none meets another.
    pub solitary: bool,
    /// The widest vectors that the processor has, with which a gas scans its neighbours.
    pub arch: pulp::Arch,
}

impl BroadPhase {
    /// One that knows of no ball until it is rebuilt.
    pub fn new(kind: BroadPhaseKind) -> Self {
        let (index, arch) = (Index::Boxes(Vec::new()), pulp::Arch::new());
        Self {
            kind,
            index,
            courses: Vec::new(),
            deep_courses: Vec::new(),
            solitary: false,
            neighbours: None,
            is_restless: false,
            spread: 1.0,
            built_for: 0,
            widest: 0.0,
            gas: None,
            open_cells: Vec::new(),
            collisionless: false,
            arch,
        }
    }

    fn wants_grid(&self, bodies: &Bodies) -> bool {
        match self.kind {
            BroadPhaseKind::Automatic => {
                bodies.count() > FEW && !self.collisionless && !self.solitary
            }
            BroadPhaseKind::AllPairs => false,
            BroadPhaseKind::Grid(_) => true,
        }
    }

    /// Decides whether the balls are collisionless, and returns whether they are a gas.
    pub fn classify(&mut self, world: &World, bodies: &Bodies) -> bool {
        self.collisionless = layout::is_collisionless(world, &bodies.balls);
        self.solitary = bodies.balls.iter().all(Ball::is_solitary);
        self.gas = if self.wants_grid(bodies) { Gas::of(world, &bodies.balls) } else { None };
        self.gas.is_some()
    }

    /// Builds it afresh. The segments of a gas are packed as lines, and any others are unpacked.
    pub fn rebuild(&mut self, world: &World, bodies: &mut Bodies) {
        let (count, is_gas) = (bodies.count(), self.classify(world, bodies));
        let (balls, period) = (&bodies.balls, bodies.space.period());
        if !is_gas {
            bodies.segments.whole_mut();
        } else if !bodies.segments.are_packed(balls, period) {
            bodies.segments = Segments::packed(balls, bodies.segments.iter(), period);
        }
        if !bodies.seams.is_empty() {
            self.widest = bodies.balls.iter().fold(0.0, |most, ball| max(most, ball.radius));
        }
        self.built_for = count;
        let gridded = self.wants_grid(bodies);
        let sieved = gridded && bodies.segments.lines().is_empty();
        let is_deep = bodies.space.is_volume();
        self.courses = vec![Course::NONE; if sieved && !is_deep { count } else { 0 }];
        self.deep_courses = vec![Course::NONE; if sieved && is_deep { count } else { 0 }];
        // This frees the old grid before the new one is made.
        self.index = Index::Boxes(vec![Bounds::EMPTY; if gridded { 0 } else { count }]);
        self.neighbours = None;
        if gridded {
            self.index = self.lay_out(bodies, is_gas);
        }
        self.open_cells = match &self.index {
            Index::Grid(grid) if is_gas => layout::open_cells(grid, bodies),
            Index::Deep(grid) if is_gas => layout::open_cells(grid, bodies),
            _ => Vec::new(),
        };
        (0..count).for_each(|ball| self.update(bodies, ball, bodies.now));
    }

    /// An empty grid that suits the balls, with neighbour lists where those suit them too.
    fn lay_out(&mut self, bodies: &Bodies, is_gas: bool) -> Index {
        let room = |ball: &Ball| if ball.growth == 0.0 { 1.0 } else { GROWING_ROOM };
        let radii: Vec<_> = bodies.balls.iter().map(|ball| ball.radius * room(ball)).collect();
        let (crowding, packing) = match self.kind {
            // A world for the fuzzer is seldom dense, so a stated grid with wide cells has lists at any packing.
            BroadPhaseKind::Grid(crowding) => (crowding, if crowding < 0.5 { DENSE } else { 0.0 }),
            _ => (if is_gas { GAS_CROWDING } else { CROWDING }, DENSE),
        };
        let reach = 2.0 * bodies.settings.skin();
        if !bodies.space.is_volume() {
            let space = layout::coverage(bodies, self.spread);
            return Index::Grid(Grid::new(space, radii, reach, crowding));
        }
        let space = layout::coverage(bodies, self.spread);
        if !(bodies.segments.lines().is_empty() || self.is_restless)
            && let Some(leash) = layout::leash(&bodies.balls, &space, packing)
        {
            let shells = radii.iter().map(|radius| radius + leash).collect();
            let grid = Grid::new(space, shells, reach, crowding);
            // A small periodic box has too few of these wider cells.
            if grid.offers_nearest_images() {
                self.neighbours = Some(NeighbourLists::new(radii.len(), leash, reach));
                return Index::Deep(grid);
            }
        }
        Index::Deep(Grid::new(space, radii, reach, crowding))
    }

    /// Makes room for balls that are new or have `changed`, which must then be updated. Returns `false` if it
    /// must be rebuilt instead: they make another kind of crowd, or so much is new that this costs little more.
    pub fn admit(&mut self, bodies: &Bodies, changed: &[u32]) -> bool {
        let (count, balls) =
            (bodies.count(), changed.iter().map(|&ball| &bodies.balls[ball as usize]));
        let is_alike = |ball| self.gas.is_none_or(|gas| gas.admits(ball));
        if count > 2 * self.built_for
            || changed.len() > FEW.max(count / 4)
            || self.wants_grid(bodies) == matches!(self.index, Index::Boxes(_))
            || (self.solitary && !balls.clone().all(Ball::is_solitary))
            || !balls.clone().all(is_alike)
            || (self.collisionless && balls.clone().any(|ball| ball.physics.collisions))
        {
            return false;
        }
        self.widest = balls.fold(self.widest, |most, ball| max(most, ball.radius));
        self.courses.resize(if self.courses.is_empty() { 0 } else { count }, Course::NONE);
        self.deep_courses
            .resize(if self.deep_courses.is_empty() { 0 } else { count }, Course::NONE);
        self.neighbours.iter_mut().for_each(|lists| lists.make_room(count));
        match &mut self.index {
            Index::Boxes(boxes) => boxes.resize(count, Bounds::EMPTY),
            Index::Grid(grid) => grid.make_room(count),
            Index::Deep(grid) => grid.make_room(count),
        }
        true
    }

    /// Whether it would pay to rebuild, given whether the cells have been `crowded`.
    pub fn is_outgrown(&self, bodies: &Bodies, crowded: bool) -> bool {
        // Segments that were unpacked have no sieve yet, and those that have one may be straight again.
        let mispacked = || {
            bodies.segments.lines().is_empty()
                && ((self.courses.is_empty() && self.deep_courses.is_empty())
                    || (self.gas.is_some()
                        && !bodies.segments.are_packed(&bodies.balls, bodies.space.period())))
        };
        !matches!(self.index, Index::Boxes(_)) && (crowded || mispacked())
    }

    /// Makes the cells of the next rebuild smaller again.
    pub fn refine(&mut self) {
        self.spread = max(1.0, self.spread / COARSER);
    }

    /// Has the next rebuild do without neighbour lists, or else with larger cells, unless those already suit the whole
    /// space.
    pub fn coarsen(&mut self) -> bool {
        if self.neighbours.is_some() {
            self.is_restless = true;
            return true;
        }
        let is_focused = match &self.index {
            Index::Boxes(_) => false,
            Index::Grid(grid) => grid.is_focused(),
            Index::Deep(grid) => grid.is_focused(),
        };
        let can = is_focused && self.spread < 1e6;
        self.spread *= if can { COARSER } else { 1.0 };
        can
    }

    /// Gives up the grid at the next rebuild.
    pub fn abandon_grid(&mut self) {
        self.kind = BroadPhaseKind::AllPairs;
    }

    /// Takes note of where a ball is at `time`, and of the segment that it is on.
    #[inline]
    pub fn update(&mut self, bodies: &Bodies, ball: usize, time: f64) {
        match (&mut self.index, bodies.segments.lines().get(ball)) {
            (Index::Grid(grid), Some(line)) => {
                grid.place(ball, line.position_at(time), line.radius)
            }
            (Index::Deep(grid), Some(line)) => match &mut self.neighbours {
                Some(lists) => lists.anchor(grid, ball, line.position_at(time), line.radius),
                None => grid.place(ball, line.position_at(time), line.radius),
            },
            _ => self.update_segment(bodies, ball, time),
        }
    }

    fn update_segment(&mut self, bodies: &Bodies, ball: usize, time: f64) {
        let (segment, radius) = (&*bodies.segment(ball), bodies.outer_radius(ball));
        let (collides, margin) =
            (bodies.collides(ball), bodies.settings.clearance(radius) + bodies.settings.tolerance);
        match &mut self.index {
            Index::Boxes(boxes) if !collides => boxes[ball] = Bounds::EMPTY,
            Index::Boxes(boxes) if bodies.space.period().is_some() => boxes[ball] = Bounds::ALL,
            Index::Boxes(boxes) => boxes[ball] = path::bounds(segment, segment.horizon, margin),
            Index::Grid(grid) if collides => {
                place(grid, &mut self.courses, (ball, segment, radius), time)
            }
            Index::Deep(grid) if let Some(lists) = &mut self.neighbours => {
                if collides {
                    lists.anchor(grid, ball, segment.position_at(time), radius);
                } else {
                    lists.remove(grid, ball);
                }
            }
            Index::Deep(grid) if collides => {
                place(grid, &mut self.deep_courses, (ball, segment, radius), time)
            }
            Index::Grid(grid) => grid.remove(ball),
            Index::Deep(grid) => grid.remove(ball),
        }
    }

    /// Whether a ball of a gas surely touches no fixed obstacle while it keeps to its cell.
    #[inline]
    pub fn is_in_open_cell(&self, ball: usize) -> bool {
        let list = match &self.index {
            Index::Boxes(_) => return false,
            Index::Grid(grid) => grid.list_of_ball(ball),
            Index::Deep(grid) => grid.list_of_ball(ball),
        };
        self.open_cells.get(list) == Some(&true)
    }

    /// When a ball on `segment` next strays from its cell or its anchor, if it has one.
    #[inline]
    pub fn crossing_time(&self, ball: usize, segment: &Segment, now: f64) -> Option<f64> {
        match &self.index {
            Index::Boxes(_) => None,
            Index::Grid(grid) => Some(grid.crossing_time(ball, segment, now)),
            Index::Deep(grid) if let Some(lists) = &self.neighbours => {
                let motion =
                    [segment.position_at(now), segment.velocity_at(now), segment.acceleration];
                Some(lists.slack_until(grid, ball, motion, now))
            }
            Index::Deep(grid) => Some(grid.crossing_time(ball, segment, now)),
        }
    }

    /// Calls `visit` with every other ball that may enter `region`, which `ball` stays within. A grid
    /// offers those in the cells around the ball's own, which hold every pair within the skin.
    #[inline]
    pub fn for_each_near(&self, ball: usize, region: &Bounds, visit: impl FnMut(usize)) {
        match &self.index {
            Index::Boxes(boxes) => for_each_overlap(boxes, region, except(ball, visit)),
            Index::Grid(grid) => grid.for_each_near(ball, visit),
            Index::Deep(grid) => grid.for_each_near(ball, visit),
        }
    }

    /// Calls `visit` with every ball but `ball` that may be in `region` now, however wide that is.
    pub fn for_each_in(&self, ball: usize, region: &Bounds<3>, visit: impl FnMut(usize)) {
        match &self.index {
            Index::Boxes(boxes) => for_each_overlap(boxes, &region.along(), except(ball, visit)),
            Index::Grid(grid) => grid.for_each_in(&region.along(), except(ball, visit)),
            Index::Deep(grid) => grid.for_each_in(region, except(ball, visit)),
        }
    }

    /// Calls `visit`, perhaps more than once, with every other ball that may enter an image of `region` across
    /// the seam of a periodic zone.
    #[inline(never)]
    pub fn for_each_across_seams(
        &self,
        bodies: &Bodies,
        ball: usize,
        region: &Bounds<3>,
        mut visit: impl FnMut(usize),
    ) {
        let margin = self.widest + bodies.settings.skin();
        for zone in bodies.seams.iter().filter(|zone| zone.overlaps(region)) {
            for shift in seams::shifts(*zone) {
                // A ball that meets the image has its centre in the zone.
                let image = Bounds {
                    low: [0, 1, 2]
                        .map(|axis| max(region.low[axis] + shift[axis], zone.low[axis] - margin)),
                    high: [0, 1, 2]
                        .map(|axis| min(region.high[axis] + shift[axis], zone.high[axis] + margin)),
                };
                if image.size().iter().all(|&side| side >= 0.0) {
                    self.for_each_in(ball, &image, &mut visit);
                }
            }
        }
    }

    /// [`BroadPhase::for_each_near`], less some balls that surely come no nearer than the `look` asks. For a span of zero, no ball need have been updated since its velocity changed.
    /// Returns how many balls it looked at.
    #[inline(always)]
    pub fn sift(
        &self,
        bodies: &Bodies,
        (ball, region): (usize, &Bounds),
        look: Look,
        mut visit: impl FnMut(usize),
    ) -> u64 {
        let mut ring = Ring::of(ball);
        let sifted = match &self.index {
            Index::Boxes(_) => None,
            Index::Grid(grid) => sift(grid, &self.courses, (bodies, ball), look, &mut ring),
            Index::Deep(grid) => sift(grid, &self.deep_courses, (bodies, ball), look, &mut ring),
        };
        let Some(looked) = sifted else {
            let mut looked = 0;
            self.for_each_near(ball, region, |other| {
                looked += 1;
                visit(other);
            });
            return looked;
        };
        ring.balls().iter().for_each(|&other| visit(other as usize));
        looked
    }
}

/// What a sieve keeps: the balls that may come within `reach` of one, from `now` for a `span` of seconds.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub reach: f64,
    pub now: f64,
    pub span: f64,
}

/// Leaves in `ring` what passes the sieve, and returns how many balls were tried. `None` if it cannot be used.
#[inline(never)]
fn sift<const D: usize>(
    grid: &Grid<D>,
    courses: &[Course<D>],
    (bodies, ball): (&Bodies, usize),
    Look { reach, now, span }: Look,
    ring: &mut Ring,
) -> Option<u64> {
    if courses.is_empty() || !grid.offers_nearest_images() || !grid.find_ring(ball, ring) {
        return None;
    }
    let own = Course::new(&bodies.segment(ball), bodies.outer_radius(ball) + reach, now);
    let (sieve, tried) = (Sieve::new(own, *grid.periods()), ring.balls().len() as u64);
    ring.retain(|other| (other != ball) & !sieve.misses(&courses[other], span));
    Some(tried)
}

#[inline(always)]
fn place<const D: usize>(
    grid: &mut Grid<D>,
    courses: &mut [Course<D>],
    (ball, segment, radius): (usize, &Segment, f64),
    time: f64,
) {
    grid.place(ball, segment.position_at(time), radius);
    if let Some(course) = courses.get_mut(ball) {
        *course = Course::new(segment, radius, time);
    }
}

#[inline(always)]
fn except(ball: usize, mut visit: impl FnMut(usize)) -> impl FnMut(usize) {
    move |other| {
        if other != ball {
            visit(other);
        }
    }
}

#[inline]
fn for_each_overlap(boxes: &[Bounds], region: &Bounds, mut visit: impl FnMut(usize)) {
    // Gathering the answers as bits first keeps the comparisons free of branches.
    for (chunk, boxes) in boxes.chunks(64).enumerate() {
        let mut near = boxes
            .iter()
            .rev()
            .fold(0u64, |bits, other| bits << 1 | u64::from(region.overlaps(other)));
        while near != 0 {
            visit(64 * chunk + near.trailing_zeros() as usize);
            near &= near - 1;
        }
    }
}
