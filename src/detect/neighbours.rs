//! Neighbour lists, for a dense gas of spheres (Donev, Torquato and Stillinger, 2005).
//!
//! Each ball has an *anchor*, and stays within a *leash* of it. So it can only touch the balls whose anchors are
//! near its own, which are fewer than the cells around it hold. The grid holds the anchors, in wider cells, and is
//! read only when a ball has reached the end of its leash.

use prefetch_index::prefetch_index as fetch;

use super::grid::Grid;
use super::line::BATCH;
use super::lists::Ring;
use crate::math::roots::quadratic_descent;
use crate::math::{Vec3, ZERO, max, nearest_whole};

/// The most neighbours that a list holds. A ball with more looks in the grid.
const MOST: usize = 3 * BATCH;

/// Room for the anchors in the cells around one.
const AROUND: usize = 160;

/// How much of its leash a ball may use. The rest is for rounding.
const TAUT: f64 = 0.99;

/// The sphere that a ball stays within.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Shell {
    anchor: Vec3,
    radius: f64,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct List {
    /// Past [`MOST`] once a neighbour has been left out.
    count: u32,
    /// The ball itself fills the places that are free.
    balls: [u32; MOST],
}

impl List {
    fn empty(own: usize) -> Self {
        Self { count: 0, balls: [own as u32; MOST] }
    }

    #[inline]
    fn whole(&self) -> Option<&[u32]> {
        self.balls.get(..self.count as usize)
    }

    #[inline]
    fn push(&mut self, other: usize) {
        if let Some(place) = self.balls.get_mut(self.count as usize) {
            *place = other as u32;
        }
        self.count = self.count.saturating_add(1);
    }

    /// Visits the balls at the places that have a bit.
    #[inline]
    fn each_of(&self, mut places: u32, mut visit: impl FnMut(usize)) {
        while places != 0 {
            visit(self.balls[places.trailing_zeros() as usize] as usize);
            places &= places - 1;
        }
    }

    /// A bit for each place that holds this ball.
    #[inline]
    fn find(&self, ball: u32) -> u32 {
        (0..MOST).fold(0, |bits, place| bits | u32::from(self.balls[place] == ball) << place)
    }

    /// A bit for each place of a whole list whose ball `other` lacks.
    #[inline]
    fn less(&self, other: &Self) -> u32 {
        let lacks = |ball| other.balls.iter().fold(true, |lacks, &theirs| lacks & (theirs != ball));
        (0..self.count)
            .fold(0, |bits, place| bits | u32::from(lacks(self.balls[place as usize])) << place)
    }

    #[inline]
    fn remove(&mut self, own: usize, other: usize) {
        let place = self.find(other as u32).trailing_zeros() as usize;
        if self.whole().is_some_and(|all| place < all.len()) {
            self.count -= 1;
            self.balls[place] = self.balls[self.count as usize];
            self.balls[self.count as usize] = own as u32;
        }
    }
}

#[derive(Clone, Debug)]
pub struct NeighbourLists {
    leash: f64,
    /// Balls within this of touching are neighbours too.
    reach: f64,
    shells: Vec<Shell>,
    lists: Vec<List>,
}

impl NeighbourLists {
    pub fn new(count: usize, leash: f64, reach: f64) -> Self {
        let mut lists = Self { leash, reach, shells: Vec::new(), lists: Vec::new() };
        lists.make_room(count);
        lists
    }

    pub fn make_room(&mut self, count: usize) {
        self.shells.resize(count, Shell { anchor: ZERO, radius: 0.0 });
        self.lists.extend((self.lists.len()..count).map(List::empty));
    }

    /// Takes a ball out of the grid, and out of its neighbours' lists.
    pub fn remove(&mut self, grid: &mut Grid<3>, ball: usize) {
        self.leave(grid, ball);
        grid.remove(ball);
    }

    fn leave(&mut self, grid: &Grid<3>, ball: usize) {
        let old = std::mem::replace(&mut self.lists[ball], List::empty(ball));
        let mut leave = |other: usize| self.lists[other].remove(other, ball);
        match old.whole() {
            Some(others) => others.iter().for_each(|&other| leave(other as usize)),
            None => grid.for_each_around(ball, leave),
        }
    }

    /// Anchors a ball where it is now.
    #[inline(never)]
    pub fn anchor(&mut self, grid: &mut Grid<3>, ball: usize, anchor: Vec3, radius: f64) {
        if self.lists[ball].whole().is_none() {
            self.leave(grid, ball);
        }
        self.shells[ball] = Shell { anchor, radius: radius + self.leash };
        grid.place(ball, anchor, radius + self.leash);
        let Self { shells, lists, reach, .. } = self;
        let own = shells[ball];
        let is_near = |other: usize| {
            let (theirs, reach) = (&shells[other], own.radius + *reach);
            let squared = nearest(grid, anchor - theirs.anchor).norm_squared();
            (squared < (reach + theirs.radius) * (reach + theirs.radius)) & (other != ball)
        };
        let (mut ring, mut new) = (Ring::<AROUND>::sized(ball), List::empty(ball));
        let is_found = grid.find_ring(ball, &mut ring);
        // In a large gas, asking for all at once overlaps the waits for memory.
        ring.balls().iter().for_each(|&other| fetch(&*shells, other as usize));
        ring.retain(is_near);
        let (old, near) = (lists[ball], ring.balls());
        if is_found && near.len() <= MOST {
            near.iter().for_each(|&other| fetch(&*lists, other as usize));
            // Most neighbours stay.
            new.balls[..near.len()].copy_from_slice(near);
            new.count = near.len() as u32;
            old.each_of(old.less(&new), |other| lists[other].remove(other, ball));
            new.each_of(new.less(&old), |other| lists[other].push(ball));
        } else {
            old.each_of((1 << old.count) - 1, |other| lists[other].remove(other, ball));
            grid.for_each_around(ball, |other| {
                if is_near(other) {
                    new.push(other);
                    lists[other].push(ball);
                }
            });
        }
        lists[ball] = new;
    }

    /// A ball's neighbours, in batches that it fills up itself, and how many they are. `None` if they are too many.
    #[inline(always)]
    pub fn batches(&self, ball: usize) -> Option<(&[[u32; BATCH]], usize)> {
        let List { count, balls } = &self.lists[ball];
        let filled = balls.get(..(*count as usize).next_multiple_of(BATCH))?;
        Some((filled.as_chunks().0, *count as usize))
    }

    /// A time after `now`, until which a ball that is at `position` then surely keeps to its leash.
    #[inline(always)]
    pub fn slack_until(
        &self,
        grid: &Grid<3>,
        ball: usize,
        [position, velocity, acceleration]: [Vec3; 3],
        now: f64,
    ) -> f64 {
        let (out, leash) = (nearest(grid, position - self.shells[ball].anchor), TAUT * self.leash);
        let span = if acceleration == ZERO {
            let room = leash * leash - out.norm_squared();
            quadratic_descent(room, -2.0 * out.dot(&velocity), -velocity.norm_squared())
        } else {
            quadratic_descent(leash - out.norm(), -velocity.norm(), -0.5 * acceleration.norm())
        };
        max(now + span, now.next_up())
    }

    /// Brings a ball's list and its anchor into the cache.
    #[inline]
    pub fn fetch(&self, ball: usize) {
        fetch(&self.lists, ball);
        fetch(&self.shells, ball);
    }

    /// Brings each neighbour's entry in `records` into the cache.
    #[inline]
    pub fn fetch_records<T>(&self, ball: usize, records: &[T]) {
        for &other in self.lists.get(ball).map_or(&[][..], |list| &list.balls[..2 * BATCH]) {
            fetch(records, other as usize);
        }
    }
}

/// The shortest of the images of `apart`.
#[inline(always)]
fn nearest(grid: &Grid<3>, apart: Vec3) -> Vec3 {
    let [period, frequency] = grid.periods();
    let along = |k: usize| apart[k] - period[k] * nearest_whole(apart[k] * frequency[k]);
    Vec3::new(along(0), along(1), along(2))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detect::grid::Coverage;
    use crate::math::boxes::Bounds;
    use crate::math::random::Random;

    #[test]
    fn each_whole_list_has_just_the_near_anchors_however_many_have_overflowed() {
        const COUNT: usize = 150;
        let (area, mut random) = (Bounds { low: [0.0; 3], high: [9.0; 3] }, Random::new(1, 0));
        let space = Coverage { area, busy: None, periodic: [true; 3] };
        let mut grid = Grid::new(space, vec![0.75; COUNT], 0.0, 4.0);
        let mut lists = NeighbourLists::new(COUNT, 0.25, 0.0);
        let (mut anchors, mut overflows) = ([None; COUNT], 0);
        for _ in 0..3000 {
            let (ball, spread) = (random.below(COUNT), [0.7, 9.0][random.below(2)]);
            anchors[ball] = (random.below(10) > 0).then(|| random.gaussian(3) * spread);
            match anchors[ball] {
                Some(anchor) => lists.anchor(&mut grid, ball, anchor, 0.5),
                None => lists.remove(&mut grid, ball),
            }
            let own = random.below(COUNT);
            let is_near = |other: usize| {
                let pair = anchors[own].zip(anchors[other]);
                other != own && pair.is_some_and(|(a, b)| nearest(&grid, a - b).norm() < 1.5)
            };
            let Some(mut listed) = lists.lists[own].whole().map(<[u32]>::to_vec) else {
                overflows += 1;
                continue;
            };
            listed.sort_unstable();
            assert!(
                listed.into_iter().eq((0..COUNT as u32).filter(|&other| is_near(other as usize)))
            );
        }
        assert!((100..2000).contains(&overflows), "{overflows}");
    }
}
