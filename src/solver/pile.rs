//! Gauss-Seidel sweeps for the thousands of contacts of a planar pile.
//!
//! Plain sweeps need about the square of a pile's depth to carry a load to its floor. Each sweep here is
//! followed by a conjugate-gradient step (Silcowitz-Hansen, Niebe and Erleben, 2010), which needs about
//! the depth itself.

use std::array::from_fn;

use super::body::Body;
use super::contact::{Contact, Load};
use super::system::System;
use super::tuning::PILE_BALLS;
use crate::math::{Vec3, max, min};
use crate::model::Solver;

/// The contacts that are updated at once, in vector lanes. Those that follow each other share a ball, so each lane takes
/// its own part of the list. The number is the same for every processor, as the order of updates changes bits.
const LANES: usize = 8;

type Lanes = [f64; LANES];

/// The row of a lane that has no contact.
const IDLE: u32 = u32::MAX;

/// A ball in a plane, in half a cache line: its velocity along x and y, its spin times its radius, and one over its mass.
type Disc = [f64; 4];
const RIM_SPEED: usize = 2;
const INV_MASS: usize = 3;

/// Contacts in a plane, no two of which share a ball.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Block {
    normal: [Lanes; 2],
    target: Lanes,
    effective_mass: Lanes,
    friction: Lanes,
    /// Along the normal and across it, and the conjugate direction in which that is being changed.
    impulse: [Lanes; 2],
    direction: [Lanes; 2],
    places: [[u32; LANES]; 2],
    /// The index of each among the system's contacts.
    rows: [u32; LANES],
}

/// A contact's resistance to rolling.
#[derive(Clone, Copy, Debug)]
struct Brake {
    block: usize,
    lane: usize,
    /// The greatest couple over the normal force, in metres.
    arm: f64,
    /// One over the radius of each disc, or zero for a wall.
    curvatures: [f64; 2],
    /// The angular impulse on the first disc, and the conjugate direction in which it is being changed.
    couple: f64,
    direction: f64,
}

/// Buffers for [`System::relax_pile`].
#[derive(Clone, Debug, Default)]
pub struct Pile {
    /// The [`give`](super::body::Body::give) of every disc.
    give: f64,
    blocks: Vec<Block>,
    brakes: Vec<Brake>,
    discs: Vec<Disc>,
    /// The discs before the latest sweep.
    before: Vec<Disc>,
    /// What the contacts' directions do to the discs.
    directions: Vec<Disc>,
    /// For each body, how many blocks there were once the last that has it was made.
    stamps: Vec<usize>,
}

/// How much a sweep has changed: the largest change of speed, and the sum of the changes' squares, as an energy.
#[derive(Clone, Copy, Default)]
struct Progress {
    largest: Lanes,
    squares: Lanes,
}

impl Block {
    fn set(&mut self, lane: usize, row: usize, contact: &Contact) {
        let (normal, Load { push, friction, .. }) = (contact.normal, contact.load);
        self.rows[lane] = row as u32;
        (self.places[0][lane], self.places[1][lane]) = (contact.a as u32, contact.b as u32);
        (self.normal[0][lane], self.normal[1][lane]) = (normal.x, normal.y);
        self.target[lane] = contact.target + contact.swell;
        (self.effective_mass[lane], self.friction[lane]) =
            (contact.effective_mass, contact.friction);
        self.impulse[0][lane] = push;
        self.impulse[1][lane] = friction.y * normal.x - friction.x * normal.y;
    }

    /// Each lane that has a contact, with its row.
    fn used(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..LANES)
            .filter(|&lane| self.rows[lane] != IDLE)
            .map(|lane| (lane, self.rows[lane] as usize))
    }

    /// Updates its contacts, after a step of `beta` along the directions that the discs have already taken.
    #[inline(always)]
    fn relax<const ROUGH: bool>(
        &mut self,
        discs: &mut [Disc],
        [give, beta]: [f64; 2],
        progress: &mut Progress,
    ) {
        let (turning, firmness) = (give - 1.0, 1.0 / give);
        let mut sides = [[[0.0; LANES]; 4]; 2];
        for (side, places) in sides.iter_mut().zip(&self.places) {
            for lane in 0..LANES {
                for (part, value) in side.iter_mut().zip(discs[places[lane] as usize]) {
                    part[lane] = value;
                }
            }
        }
        let [first, second] = &mut sides;
        for lane in 0..LANES {
            let (x, y, mass) =
                (self.normal[0][lane], self.normal[1][lane], self.effective_mass[lane]);
            let (vx, vy) = (first[0][lane] - second[0][lane], first[1][lane] - second[1][lane]);
            let steps = [beta * self.direction[0][lane], beta * self.direction[1][lane]];
            let old = [self.impulse[0][lane] + steps[0], self.impulse[1][lane] + steps[1]];
            let push = max(0.0, old[0] + (self.target[lane] - (vx * x + vy * y)) * mass);
            let slip = vy * x - vx * y - (first[RIM_SPEED][lane] + second[RIM_SPEED][lane]);
            let most = self.friction[lane] * push;
            let rub = if ROUGH {
                max(-most, min(old[1] - slip * (mass * firmness), most))
            } else {
                old[1]
            };
            let (along, across) = (push - old[0], rub - old[1]);
            (self.impulse[0][lane], self.impulse[1][lane]) = (push, rub);
            (self.direction[0][lane], self.direction[1][lane]) =
                (steps[0] + along, steps[1] + across);
            let (kick, ours, theirs) = (
                [x * along - y * across, y * along + x * across],
                first[INV_MASS][lane],
                second[INV_MASS][lane],
            );
            for axis in 0..2 {
                first[axis][lane] += kick[axis] * ours;
                second[axis][lane] -= kick[axis] * theirs;
            }
            first[RIM_SPEED][lane] -= turning * across * ours;
            second[RIM_SPEED][lane] -= turning * across * theirs;
            let change = max(along.abs(), give * across.abs()) * (ours + theirs);
            progress.largest[lane] = max(progress.largest[lane], change);
            progress.squares[lane] += (along * along + give * across * across) * (ours + theirs);
        }
        for (side, places) in sides.iter().zip(&self.places) {
            for lane in 0..LANES {
                discs[places[lane] as usize] =
                    [side[0][lane], side[1][lane], side[2][lane], side[3][lane]];
            }
        }
    }
}

impl Brake {
    /// Updates the couple, as [`Block::relax`] does an impulse.
    #[inline(always)]
    fn relax(
        &mut self,
        block: &Block,
        discs: &mut [Disc],
        [give, beta]: [f64; 2],
        progress: &mut Progress,
    ) {
        let ([a, b], [first, second]) =
            ([0, 1].map(|side| block.places[side][self.lane] as usize), self.curvatures);
        // The speed that a unit couple gives each rim.
        let yields =
            [(give - 1.0) * discs[a][INV_MASS] * first, (give - 1.0) * discs[b][INV_MASS] * second];
        let inv_inertia = yields[0] * first + yields[1] * second;
        let rolling = discs[a][RIM_SPEED] * first - discs[b][RIM_SPEED] * second;
        let (step, most) = (beta * self.direction, self.arm * block.impulse[0][self.lane]);
        let old = self.couple + step;
        self.couple = max(-most, min(old - rolling / inv_inertia, most));
        let change = self.couple - old;
        self.direction = step + change;
        discs[a][RIM_SPEED] += change * yields[0];
        discs[b][RIM_SPEED] -= change * yields[1];
        progress.largest[0] = max(progress.largest[0], change.abs() * max(yields[0], yields[1]));
        progress.squares[0] += change * change * inv_inertia;
    }
}

/// The sweeps of a pile, which are compiled for each width of vector. They give their number.
struct Sweeps<'a, const ROUGH: bool> {
    pile: &'a mut Pile,
    most: u32,
    enough: f64,
}

impl<const ROUGH: bool> pulp::WithSimd for Sweeps<'_, ROUGH> {
    type Output = u32;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> u32 {
        let Pile { give, blocks, brakes, discs, before, directions, .. } = self.pile;
        before.clone_from(discs);
        directions.clear();
        directions.resize(discs.len(), Disc::default());

        let (mut beta, mut last, mut done) = (0.0, 0.0, 0);
        loop {
            let mut progress = Progress::default();
            for block in blocks.iter_mut() {
                block.relax::<ROUGH>(discs, [*give, beta], &mut progress);
            }
            for brake in brakes.iter_mut() {
                brake.relax(&blocks[brake.block], discs, [*give, beta], &mut progress);
            }
            done += 1;
            if done >= self.most || progress.largest.iter().all(|&change| change <= self.enough) {
                return done;
            }
            // Fletcher and Reeves's ratio. A sweep that changed more than the last begins afresh.
            let squares: f64 = progress.squares.iter().sum();
            let next = if squares < last { squares / last } else { 0.0 };
            let [speeds, before, directions] =
                [&mut *discs, before, directions].map(|all| all.as_flattened_mut());
            for ((speed, before), direction) in speeds.iter_mut().zip(before).zip(directions) {
                *direction = beta * *direction + (*speed - *before);
                *speed += next * *direction;
                *before = *speed;
            }
            (beta, last) = (next, squares);
        }
    }
}

impl Pile {
    /// Deals the contacts out into blocks.
    fn pack(&mut self, bodies: &[Body], contacts: &[Contact]) {
        let strand = contacts.len().div_ceil(LANES);
        let mut strands: [_; LANES] =
            from_fn(|lane| lane * strand..contacts.len().min((lane + 1) * strand));
        self.blocks.clear();
        self.stamps.clear();
        self.stamps.resize(bodies.len(), 0);
        while strands.iter().any(|rows| !rows.is_empty()) {
            let (mut block, stamp) =
                (Block { rows: [IDLE; LANES], ..Block::default() }, self.blocks.len() + 1);
            for (lane, rows) in
                strands.iter_mut().enumerate().filter(|(_, rows)| rows.start < rows.end)
            {
                let contact @ &Contact { a, b, .. } = &contacts[rows.start];
                if self.stamps[a] < stamp && (self.stamps[b] < stamp || bodies[b].is_kinematic()) {
                    (self.stamps[a], self.stamps[b]) = (stamp, stamp);
                    block.set(lane, rows.start, contact);
                    rows.start += 1;
                }
            }
            self.blocks.push(block);
        }
    }

    /// Takes up the bodies and the contacts. `arm` gives the lever arm of each contact's resistance to rolling.
    fn load(&mut self, bodies: &[Body], contacts: &[Contact], arm: impl Fn(usize) -> f64) {
        self.discs.clear();
        self.discs.extend(bodies.iter().map(|&Body { motion, radius, inv_mass, .. }| {
            [motion.velocity.x, motion.velocity.y, motion.spin.z * radius, inv_mass.x]
        }));
        self.pack(bodies, contacts);
        self.brakes.clear();
        let curvature = |place: usize| {
            if bodies[place].is_kinematic() { 0.0 } else { 1.0 / bodies[place].radius }
        };
        for (block, own) in self.blocks.iter().enumerate() {
            self.brakes.extend(own.used().filter(|&(_, row)| arm(row) > 0.0).map(|(lane, row)| {
                Brake {
                    block,
                    lane,
                    arm: arm(row),
                    curvatures: [contacts[row].a, contacts[row].b].map(curvature),
                    couple: contacts[row].load.couple.z,
                    direction: 0.0,
                }
            }));
        }
    }
}

impl System {
    /// Whether it has no slate, and is large enough for conjugate sweeps.
    #[inline]
    pub fn is_pile(&self) -> bool {
        self.is_bare && self.balls().len() > PILE_BALLS
    }

    /// Whether it is a pile that [`System::relax_pile`] can take.
    pub(super) fn is_packable(&self) -> bool {
        let give = self.balls()[0].give;
        self.planar && give > 1.0 && self.balls().iter().all(|body| body.give == give)
    }

    /// Brings the contacts to their targets, with friction if `ROUGH`, until a sweep changes no speed by
    /// more than `enough`, or for `most` sweeps. Without friction it makes no energy. `arm` gives
    /// the lever arm of each contact's resistance to rolling.
    pub(super) fn relax_pile<const ROUGH: bool>(
        &mut self,
        most: u32,
        enough: f64,
        arm: impl Fn(usize) -> f64,
    ) {
        let Self { bodies, contacts, pile, .. } = self;
        pile.give = bodies[self.first_ball].give;
        pile.load(bodies, contacts, arm);
        self.sweeps += pulp::Arch::new().dispatch(Sweeps::<ROUGH> { pile, most, enough });
        self.solver = self.solver.max(Solver::Sweeps);
        let velocities = self.pile.discs.iter().map(|&[x, y, ..]| Vec3::new(x, y, 0.0));
        if !ROUGH {
            let mut pushes = vec![0.0; if self.has_drives() { self.contacts.len() } else { 0 }];
            for block in self.pile.blocks.iter().filter(|_| self.has_drives()) {
                block.used().for_each(|(lane, row)| {
                    pushes[row] = block.impulse[0][lane] - self.contacts[row].load.push
                });
            }
            if self.has_gained(self.bodies.iter().zip(velocities), |row| pushes[row]) {
                return;
            }
        }
        let Self { bodies, contacts, pile, .. } = self;
        for (body, &[x, y, rim_speed, _]) in
            bodies.iter_mut().zip(&pile.discs).skip(self.first_ball)
        {
            body.motion.velocity = Vec3::new(x, y, 0.0);
            if ROUGH {
                body.motion.spin.z = rim_speed / body.radius;
            }
        }
        for block @ Block { normal: [x, y], impulse: [push, rub], .. } in &pile.blocks {
            for (lane, row) in block.used() {
                let load = &mut contacts[row].load;
                (load.push, load.friction) =
                    (push[lane], Vec3::new(-y[lane] * rub[lane], x[lane] * rub[lane], 0.0));
            }
        }
        for brake in &pile.brakes {
            contacts[pile.blocks[brake.block].rows[brake.lane] as usize].load.couple.z =
                brake.couple;
        }
    }
}
