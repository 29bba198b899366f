//! Gauss-Seidel sweeps for the thousands of contacts of a planar pile.
//!
//! Plain sweeps need about the square of a pile's depth to carry a load to its floor. Each sweep here is
//! followed by a conjugate-gradient step (Silcowitz-Hansen, Niebe and Erleben, 2010), which needs about
//! the depth itself.

use super::contact::Load;
use super::system::System;
use super::tuning::PILE_BALLS;
use crate::math::{Vec3, max, min};
use crate::model::Solver;

/// Contacts that follow each other share a ball, so one update would wait for the last. They are taken
/// from this many parts of the list in turn.
const STRANDS: usize = 4;

/// A ball in a plane, in half a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct Disc {
    vx: f64,
    vy: f64,
    /// The spin times the radius.
    rim_speed: f64,
    inv_mass: f64,
}

/// A contact's impulse, or a change to it.
#[derive(Clone, Copy, Debug, Default)]
struct Impulse {
    normal: f64,
    tangent: f64,
}

/// A contact in a plane.
#[derive(Clone, Copy, Debug)]
struct Row {
    /// Its index among the system's contacts.
    contact: u32,
    places: [u32; 2],
    normal: [f64; 2],
    target: f64,
    effective_mass: f64,
    friction: f64,
    impulse: Impulse,
    /// The conjugate direction in which the impulse is being changed.
    direction: Impulse,
}

/// A contact's resistance to rolling.
#[derive(Clone, Copy, Debug)]
struct Brake {
    /// Its index among the pile's rows.
    row: u32,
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
    rows: Vec<Row>,
    brakes: Vec<Brake>,
    discs: Vec<Disc>,
    /// The discs before the latest sweep.
    before: Vec<Disc>,
    /// What the rows' directions do to the discs.
    directions: Vec<Disc>,
}

impl Pile {
    /// One sweep, after a step of `beta` along the directions that the discs have already taken. Returns
    /// the largest change of speed, and the sum of squares of the changes, as an energy.
    #[inline]
    fn sweep<const ROUGH: bool>(&mut self, beta: f64) -> (f64, f64) {
        let (mut largest, mut squares) = (0.0, 0.0);
        let (give, turning, firmness) = (self.give, self.give - 1.0, 1.0 / self.give);
        for row in &mut self.rows {
            let (a, b, [x, y]) = (row.places[0] as usize, row.places[1] as usize, row.normal);
            let (first, second) = (self.discs[a], self.discs[b]);
            let (vx, vy) = (first.vx - second.vx, first.vy - second.vy);
            let inv_mass = first.inv_mass + second.inv_mass;
            let step = Impulse {
                normal: beta * row.direction.normal,
                tangent: beta * row.direction.tangent,
            };
            let old = Impulse {
                normal: row.impulse.normal + step.normal,
                tangent: row.impulse.tangent + step.tangent,
            };
            let normal =
                max(0.0, old.normal + (row.target - (vx * x + vy * y)) * row.effective_mass);
            let tangent = if ROUGH {
                let slip = vy * x - vx * y - (first.rim_speed + second.rim_speed);
                let most = row.friction * normal;
                max(-most, min(old.tangent - slip * (row.effective_mass * firmness), most))
            } else {
                old.tangent
            };
            let (along, across) = (normal - old.normal, tangent - old.tangent);
            row.impulse = Impulse { normal, tangent };
            row.direction = Impulse { normal: step.normal + along, tangent: step.tangent + across };
            let kicked = |disc: Disc, by: f64| Disc {
                vx: disc.vx + (x * along - y * across) * by,
                vy: disc.vy + (y * along + x * across) * by,
                rim_speed: disc.rim_speed + -turning * across * disc.inv_mass,
                ..disc
            };
            (self.discs[a], self.discs[b]) =
                (kicked(first, first.inv_mass), kicked(second, -second.inv_mass));
            largest = max(largest, max(along.abs(), give * across.abs()) * inv_mass);
            squares += (along * along + give * across * across) * inv_mass;
        }
        for brake in &mut self.brakes {
            let (row, [first, second]) = (&self.rows[brake.row as usize], brake.curvatures);
            let [a, b] = row.places.map(|place| place as usize);
            // The speed that a unit couple gives each rim.
            let yields = [
                turning * self.discs[a].inv_mass * first,
                turning * self.discs[b].inv_mass * second,
            ];
            let inv_inertia = yields[0] * first + yields[1] * second;
            let rolling = self.discs[a].rim_speed * first - self.discs[b].rim_speed * second;
            let (step, most) = (beta * brake.direction, brake.arm * row.impulse.normal);
            let old = brake.couple + step;
            brake.couple = max(-most, min(old - rolling / inv_inertia, most));
            let change = brake.couple - old;
            brake.direction = step + change;
            self.discs[a].rim_speed += change * yields[0];
            self.discs[b].rim_speed -= change * yields[1];
            largest = max(largest, change.abs() * max(yields[0], yields[1]));
            squares += change * change * inv_inertia;
        }
        (largest, squares)
    }

    fn solve<const ROUGH: bool>(&mut self, most: u32, enough: f64) -> u32 {
        self.before.clone_from(&self.discs);
        self.directions.clear();
        self.directions.resize(self.discs.len(), Disc::default());
        let (mut beta, mut last) = (0.0, 0.0);
        for done in 1..most {
            let (largest, squares) = self.sweep::<ROUGH>(beta);
            if largest <= enough {
                return done;
            }
            // Fletcher and Reeves's ratio. A sweep that changed more than the last begins afresh.
            let next = if squares < last { squares / last } else { 0.0 };
            for ((disc, before), direction) in
                self.discs.iter_mut().zip(&mut self.before).zip(&mut self.directions)
            {
                let follow = |speed: &mut f64, before: f64, direction: &mut f64| {
                    *direction = beta * *direction + (*speed - before);
                    *speed += next * *direction;
                };
                follow(&mut disc.vx, before.vx, &mut direction.vx);
                follow(&mut disc.vy, before.vy, &mut direction.vy);
                follow(&mut disc.rim_speed, before.rim_speed, &mut direction.rim_speed);
                *before = *disc;
            }
            (beta, last) = (next, squares);
        }
        self.sweep::<ROUGH>(beta);
        most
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
        pile.discs.clear();
        pile.discs.extend(bodies.iter().map(|body| {
            let velocity = body.motion.velocity;
            let rim_speed = body.motion.spin.z * body.radius;
            Disc { vx: velocity.x, vy: velocity.y, rim_speed, inv_mass: body.inv_mass.x }
        }));
        let strand = contacts.len().div_ceil(STRANDS);
        let order = (0..strand * STRANDS).map(|k| k % STRANDS * strand + k / STRANDS);
        pile.rows.clear();
        pile.rows.extend(order.filter_map(|row| {
            let contact = contacts.get(row)?;
            let (normal, Load { push, friction, .. }) = (contact.normal, contact.load);
            Some(Row {
                contact: row as u32,
                places: [contact.a as u32, contact.b as u32],
                normal: [normal.x, normal.y],
                target: contact.target + contact.swell,
                effective_mass: contact.effective_mass,
                friction: contact.friction,
                impulse: Impulse {
                    normal: push,
                    tangent: friction.y * normal.x - friction.x * normal.y,
                },
                direction: Impulse::default(),
            })
        }));
        pile.brakes.clear();
        pile.brakes.extend((0..).zip(&pile.rows).filter_map(|(row, own)| {
            let (arm, couple) =
                (arm(own.contact as usize), contacts[own.contact as usize].load.couple.z);
            let curvature = |place: u32| match &bodies[place as usize] {
                wall if wall.is_kinematic() => 0.0,
                disc => 1.0 / disc.radius,
            };
            (arm > 0.0).then(|| Brake {
                row,
                arm,
                curvatures: own.places.map(curvature),
                couple,
                direction: 0.0,
            })
        }));
        self.sweeps += pile.solve::<ROUGH>(most, enough);
        self.solver = self.solver.max(Solver::Sweeps);
        let velocities = self.pile.discs.iter().map(|disc| Vec3::new(disc.vx, disc.vy, 0.0));
        if !ROUGH {
            let mut pushes = vec![0.0; if self.has_drives() { self.contacts.len() } else { 0 }];
            for row in self.pile.rows.iter().take(pushes.len()) {
                pushes[row.contact as usize] =
                    row.impulse.normal - self.contacts[row.contact as usize].load.push;
            }
            if self.has_gained(self.bodies.iter().zip(velocities), |row| pushes[row]) {
                return;
            }
        }
        let Self { bodies, contacts, pile, .. } = self;
        for (body, disc) in bodies.iter_mut().zip(&pile.discs).skip(self.first_ball) {
            body.motion.velocity = Vec3::new(disc.vx, disc.vy, 0.0);
            if ROUGH {
                body.motion.spin.z = disc.rim_speed / body.radius;
            }
        }
        for Row { contact, normal: [x, y], impulse: Impulse { normal, tangent }, .. } in &pile.rows
        {
            let load = &mut contacts[*contact as usize].load;
            (load.push, load.friction) = (*normal, Vec3::new(-y * tangent, x * tangent, 0.0));
        }
        for brake in &pile.brakes {
            contacts[pile.rows[brake.row as usize].contact as usize].load.couple.z = brake.couple;
        }
    }
}
