//! One step of an island of lasting contacts.
//!
//! For a contact with gap g and normal speed v, the step first projects the velocities so that
//! g + v·h/2 ≥ 0, then finds constant forces so that g + v·h + a·h²/2 ≥ 0. With g, those are the
//! Bernstein coefficients of the gap along the normal, which therefore stays open all through the step.
//! Every step is checked against the invariants before it is used.
//!
//! On a curved wall the force acts along the normal half way through the step. The chord of a circle is at right
//! angles to that, so the force does no work, and a ball in a smooth bowl keeps its energy.

mod checks;
mod resistance;
mod sleep;

use super::body::Body;
use super::contact::{Contact, Load};
use super::system::{Given, System, TABLE};
use super::tuning::{self, Effort};
use crate::laws::cloth;
use crate::math::{Vec3, ZERO, flat, largest, max, min, tangential};
use crate::model::{Ball, Motion, MotionState, Partner, Settings, Solver};
use resistance::Resistance;
pub use sleep::{Activity, SleepTimer};

/// What a step needs to know of a ball, beside its motion.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forcing {
    /// The acceleration that it would have without any contact.
    pub pull: Vec3,
    /// Its rates of change until now.
    pub last_acceleration: Vec3,
    pub last_spin_rate: Vec3,
}

/// What a step must ask of the walls.
pub trait Scenery {
    /// The true gap between `partner` and a ball at `position`, `delay` seconds from now, and the normal towards the
    /// ball.
    fn gap(&self, ball: u32, partner: Partner, position: Vec3, delay: f64) -> (f64, Vec3);

    /// The constant acceleration that takes the wall at this place to where it will be in `h` seconds.
    fn acceleration(&self, place: usize, h: f64) -> Vec3;
}

/// A contact with a curved wall.
#[derive(Clone, Copy, Debug)]
struct Turn {
    row: usize,
    /// At the start of the step.
    normal: Vec3,
    /// How much faster the contact closes along its normal half way through the step than along this one.
    bend: f64,
}

/// The seconds that a step may last.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// The first length to try.
    pub length: f64,
    /// When the next tick will end it in any case.
    pub cut: f64,
    /// Whether it begins with a volley, whose losses pay for parting overlaps.
    pub follows_volley: bool,
    /// Whether it follows an impact among elastic contacts, so that another may well cut it short.
    pub rattles: bool,
}

/// How one body moves through the step.
#[derive(Clone, Copy, Debug)]
pub struct BodyStep {
    /// At the start, after the projection.
    pub motion: Motion,
    pub acceleration: Vec3,
    pub spin_rate: Vec3,
    /// Whether any contact but the slate has pushed it.
    pub loaded: bool,
    /// Its motion before the projection.
    pub initial: Motion,
    pub forcing: Forcing,
}

impl BodyStep {
    /// The state that best describes a step of length `h`.
    pub fn state(&self, ball: &Ball, settings: &Settings, h: f64) -> MotionState {
        let Motion { position, velocity, spin } = self.motion;
        let halfway = Motion {
            position,
            velocity: velocity + self.acceleration * (0.5 * h),
            spin: spin + self.spin_rate * (0.5 * h),
        };
        match cloth::state(ball, &halfway) {
            MotionState::Sliding
                if largest(cloth::slip(ball.radius, &halfway))
                    <= tuning::CALM_SPEED * settings.v_low =>
            {
                MotionState::Rolling
            }
            state => state,
        }
    }
}

/// How a step turned out.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub length: f64,
    /// The length to try next.
    pub next: f64,
    pub activity: Activity,
    /// Whether no sound step was found, so that the balls have lost their relative motion.
    pub jammed: bool,
    /// Whether they could not even move as one with a wall, so that it, or their growth, must stall.
    pub crushed: bool,
}

/// The solver, and its result for each of the system's bodies.
#[derive(Clone, Debug)]
pub struct Stepper {
    pub steps: Vec<BodyStep>,
    /// For each contact, its resistance to rolling and spinning.
    resistances: Vec<Resistance>,
    /// In the order of the contacts.
    turns: Vec<Turn>,
    /// Whether a wall that is moving, or growth, has a part in the step.
    is_driven: bool,
    /// How many solutions have been thrown away so far, as unsound or too coarse.
    pub retries: u64,
}

impl Stepper {
    pub fn new(capacity: usize) -> Self {
        let (steps, resistances) =
            (Vec::with_capacity(2 * capacity), Vec::with_capacity(5 * capacity));
        Self { steps, resistances, turns: Vec::new(), is_driven: false, retries: 0 }
    }

    fn turn_of(&self, row: usize) -> Option<&Turn> {
        self.turns.binary_search_by_key(&row, |turn| turn.row).ok().map(|place| &self.turns[place])
    }

    /// Takes note of the bodies, of whether anything drives them, and of the `forcing` of the ball with each index.
    pub fn prepare(
        &mut self,
        system: &mut System,
        balls: &[Ball],
        settings: &Settings,
        is_driven: bool,
        forcing: impl Fn(usize) -> Forcing,
    ) {
        self.is_driven = is_driven;
        self.turns.clear();
        let curved = system.contacts.iter().enumerate().filter(|(_, contact)| contact.curved);
        self.turns.extend(curved.map(|(row, contact)| Turn {
            row,
            normal: contact.normal,
            bend: 0.0,
        }));
        system.pin_to_cloth(balls);
        system.contacts.iter_mut().for_each(|contact| contact.follow_slip(&system.bodies));
        self.steps.clear();
        self.steps.extend(system.bodies.iter().map(|body| BodyStep {
            motion: body.motion,
            acceleration: ZERO,
            spin_rate: ZERO,
            loaded: false,
            initial: body.motion,
            forcing: if body.is_kinematic() {
                Forcing::default()
            } else {
                forcing(body.index as usize)
            },
        }));
        self.resistances.clear();
        self.resistances.extend(
            system.contacts.iter().map(|contact| Resistance::at(contact, system, balls, settings)),
        );
    }

    /// Finds the longest sound step within `span`. Each contact is left with its impulses over it.
    pub fn step(
        &mut self,
        system: &mut System,
        settings: &Settings,
        Span { mut length, cut, follows_volley, rattles }: Span,
        scenery: &impl Scenery,
    ) -> Step {
        let (mut hard, retries) = (false, self.retries);
        let mut shortest = tuning::SHORTEST_STEP * settings.step;
        while length >= shortest {
            self.solve(system, settings, length, [hard, follows_volley && !hard], scenery);
            let is_frugal = rattles && 0.5 * length >= shortest;
            let loan = if is_frugal { tuning::RATTLE_LIFT } else { tuning::BORROWED_LIFT };
            let sound = self.is_sound(system, settings, [length; 2], (loan, hard));
            let error = max(self.error(system, length), self.overhang(system, length, scenery))
                / settings.tolerance;
            let long = length > tuning::SAME_LENGTH * settings.step;
            if sound
                && tuning::SAME_LENGTH * cut < length
                && !self.is_sound(system, settings, [cut, length], (loan, hard))
            {
                // The energy rises early in this step and falls later, but the tick would end it while it
                // is high. So the step is solved to end there. Fuzz case: `held-step-cut-by-ticks`.
                (length, shortest) = (cut, min(shortest, cut));
            } else if sound && (!long || error <= tuning::STEP_ERROR) {
                // A pile would only fail at the greater length again, and that is dear.
                let is_strained = system.is_pile() && self.retries > retries;
                let grow =
                    !is_strained && (8.0 * error <= tuning::STEP_ERROR || length < settings.step);
                let next = if grow {
                    min(2.0 * length, tuning::LONGEST_STEP * settings.step)
                } else {
                    length
                };
                return Step {
                    length,
                    next,
                    activity: self.activity(system, settings, length),
                    jammed: false,
                    crushed: false,
                };
            } else {
                if system.is_pile() {
                    // Its next try goes on from this one.
                    system
                        .contacts
                        .iter_mut()
                        .for_each(|contact| contact.last_force = contact.load.times(1.0 / length));
                }
                // A long step is halved. An ordinary one is first solved harder, and only then halved.
                if long || hard {
                    length *= 0.5;
                }
                hard = !long;
                // A pull that soon changes would send the balls where they will never be, were it kept up for even
                // the shortest step. So the last try ends at the tick. Fuzz case: `thrown-at-a-stiff-soft-ball`.
                let brief = max(cut, tuning::BRIEFEST_STEP * settings.step);
                if length < shortest && brief < shortest {
                    (length, shortest) = (brief, brief);
                }
            }
            self.retries += 1;
        }
        self.jam(system, settings, scenery)
    }

    /// The last resort, which always keeps the invariants: the balls stop if they touch the table, go with a wall that
    /// can carry them, and otherwise move as one with the momentum that they had.
    pub fn jam(
        &mut self,
        system: &mut System,
        settings: &Settings,
        scenery: &impl Scenery,
    ) -> Step {
        self.start_afresh(system);
        let anchored = system.contacts.iter().any(|contact| contact.is_anchored(&system.bodies));
        let carrier = if self.is_driven { system.carrier() } else { Some(TABLE) };
        let wall = carrier.filter(|&place| place != TABLE);
        let mass: f64 = system.balls().iter().map(|body| body.mass).sum();
        let mean = |of: fn(&BodyStep) -> Vec3| {
            self.steps
                .iter()
                .zip(&system.bodies)
                .map(|(own, body)| of(own) * body.mass)
                .sum::<Vec3>()
                / mass
        };
        let (former, pull) = (mean(|own| own.initial.velocity), mean(|own| own.forcing.pull));
        let (velocity, acceleration) = match wall {
            Some(wall) => {
                (system.bodies[wall].motion.velocity, scenery.acceleration(wall, settings.step))
            }
            None if anchored => (ZERO, ZERO),
            None => (former, pull),
        };
        if let Some(wall) = wall {
            let (impulse, force) = ((velocity - former) * mass, (acceleration - pull) * mass);
            system.given[wall - 1] = Given { impulse, force, acceleration };
        }
        for own in &mut self.steps[system.first_ball..] {
            own.motion = Motion { velocity, spin: ZERO, ..own.initial };
            (own.acceleration, own.spin_rate, own.loaded) = (acceleration, ZERO, true);
        }
        system.contacts.iter_mut().for_each(|contact| contact.load = Load::default());
        let activity = if anchored && !self.is_driven { Activity::Calm } else { Activity::Moving };
        Step {
            length: settings.step,
            next: settings.step,
            activity,
            jammed: true,
            crushed: carrier.is_none(),
        }
    }

    /// Undoes an earlier try at the step.
    fn start_afresh(&mut self, system: &mut System) {
        for (body, own) in system.bodies.iter_mut().zip(&mut self.steps) {
            (body.motion, own.loaded) = (own.initial, false);
        }
        self.turns.iter().for_each(|turn| system.contacts[turn.row].normal = turn.normal);
        system.given.fill(Given::default());
        system.swelling = 0.0;
    }

    /// Gives each contact with a curved wall the normal that it has half way along the chord of a step of `h` seconds.
    fn turn(&mut self, system: &mut System, h: f64, scenery: &impl Scenery) {
        for turn in &mut self.turns {
            let contact = &mut system.contacts[turn.row];
            let (own, wall) = (&self.steps[contact.a], &self.steps[contact.b]);
            let velocity = own.motion.velocity - wall.motion.velocity;
            let halfway = own.motion.position
                + (own.motion.velocity + own.forcing.last_acceleration * (0.5 * h)) * (0.5 * h);
            let normal =
                scenery.gap(system.bodies[contact.a].index, contact.partner, halfway, 0.5 * h).1;
            // A ball that is about to fly off, or to come back, may be guessed to pass right through a thin wall.
            contact.normal =
                if normal.dot(&turn.normal) > tuning::SAME_CURVE { normal } else { turn.normal };
            turn.bend = velocity.dot(&(turn.normal - contact.normal));
            contact.target += turn.bend;
        }
    }

    /// Solves a step of `h` seconds, with the utmost effort if it is `hard`. It `parts` overlaps, or only keeps them
    /// from deepening.
    fn solve(
        &mut self,
        system: &mut System,
        settings: &Settings,
        h: f64,
        [hard, parts]: [bool; 2],
        scenery: &impl Scenery,
    ) {
        let effort = if hard { tuning::UTMOST } else { tuning::ROUTINE };
        let enough = tuning::HELD_RESIDUAL * settings.tolerance / h;
        self.start_afresh(system);
        for contact in &mut system.contacts {
            (contact.target, contact.load) = (-2.0 * max(0.0, contact.gap) / h, Load::default());
        }
        let noise = 0.25 * settings.speed_noise(system.top_speed() + settings.v_low);
        let last_resort = hard
            && system.balls().len() <= effort.exact_balls
            && h < tuning::SHORT_STEP * settings.step;
        let (pile, most) = (system.is_pile() && !last_resort, effort.pile_sweeps);
        let mut slack = 0.0;
        if pile {
            let speed = system.top_speed() + 1e-3 * settings.v_low;
            slack = min(
                tuning::PILE_RESIDUAL * settings.tolerance / h,
                tuning::PILE_RESIDUAL_SPEED * speed,
            );
            if hard {
                slack *= if h < tuning::SHORT_STEP * settings.step {
                    tuning::PILE_LAST_RETRY
                } else {
                    tuning::PILE_RETRY
                };
            }
            system.project_pile(most, slack);
        } else {
            system.project(effort, noise);
        }
        self.note_loads(system);
        if system.has_drives() {
            system.note_loads_given();
            system.swelling =
                system.contacts.iter().map(|contact| contact.load.push * contact.swell).sum();
        }
        for contact in &mut system.contacts {
            contact.target = if parts && contact.gap < 0.0 {
                min(slack, tuning::VOLLEY_PARTING * -contact.gap / h)
            } else {
                min(0.0, contact.target - contact.opening(&system.bodies))
            };
        }
        for (body, own) in system.bodies.iter_mut().zip(&mut self.steps) {
            own.motion = body.motion;
            body.motion.velocity +=
                if body.inv_mass.z > 0.0 { own.forcing.pull } else { flat(own.forcing.pull) } * h;
        }
        for (place, given) in (1..).zip(&mut system.given) {
            given.acceleration = scenery.acceleration(place, h);
            system.bodies[place].motion.velocity += given.acceleration * h;
        }
        self.turn(system, h, scenery);
        self.warm_start(system, h, hard && !pile);
        if pile && system.is_packable() {
            system.relax_pile::<true>(most, slack, |row| self.resistances[row].rolling);
        } else if pile {
            system.relax_conjugately(most, slack, |row, contact, bodies| {
                self.relax(row, contact, bodies)
            });
        } else {
            let residual = if hard { tuning::HELD_RETRY * enough } else { enough };
            self.find_forces(system, effort, residual, noise);
        }
        self.note_loads(system);

        for (body, own) in system.bodies.iter_mut().zip(&mut self.steps) {
            if body.grounded
                && max(own.motion.velocity.z.abs(), body.motion.velocity.z.abs()) <= enough
            {
                (own.motion.velocity.z, body.motion.velocity.z) = (0.0, 0.0);
            }
            own.acceleration = (body.motion.velocity - own.motion.velocity) / h;
            own.spin_rate = (body.motion.spin - own.motion.spin) / h;
        }
        for contact in
            system.contacts.iter().filter(|contact| (1..system.first_ball).contains(&contact.b))
        {
            system.given[contact.b - 1].force +=
                (contact.normal * contact.load.push + contact.load.friction) / h;
        }
    }

    /// One Gauss-Seidel update of all that a contact passes on. Returns the largest change of a speed.
    #[inline]
    fn relax(&self, row: usize, contact: &mut Contact, bodies: &mut [Body]) -> f64 {
        let pushed = contact.relax_push(bodies);
        let rubbed = contact.relax_friction(bodies);
        max(max(pushed, rubbed), self.resistances[row].relax(contact, bodies))
    }

    /// Sweeps until no speed changes by more than `enough`. A small system's normal forces are then made exact
    /// to within `noise`.
    fn find_forces(&self, system: &mut System, effort: Effort, enough: f64, noise: f64) {
        let exact = system.balls().len() <= effort.exact_balls;
        for _ in 0..tuning::FORCE_PASSES {
            self.sweep(system, effort.sweeps, enough);
            if !exact || !system.closing(enough) {
                break;
            }
            system.project(effort, noise);
        }
        if exact {
            system.project(effort, noise);
        }
    }

    /// Applies the previous step's forces as a first guess, or none of them if `cold`.
    fn warm_start(&self, system: &mut System, h: f64, cold: bool) {
        for contact in &mut system.contacts {
            let mut load = if cold { Load::default() } else { contact.last_force.times(h) };
            load.friction = tangential(load.friction, contact.normal);
            if contact.partner == Partner::Slate {
                let weight =
                    -self.steps[contact.a].forcing.pull.z * system.bodies[contact.a].mass * h;
                if contact.effective_mass == 0.0
                    || (load.push == 0.0 && system.bodies[contact.a].grounded)
                {
                    load.push = weight;
                }
            }
            contact.apply_impulse(&mut system.bodies, contact.normal * load.push);
            contact.apply_friction(&mut system.bodies, load.friction);
            contact.apply_torque(&mut system.bodies, load.couple);
            contact.load = load;
        }
    }

    fn sweep(&self, system: &mut System, most: u32, enough: f64) {
        let System { bodies, contacts, .. } = system;
        system.solver = system.solver.max(Solver::Sweeps);
        for _ in 0..most {
            system.sweeps += 1;
            let mut change = 0.0;
            for (row, contact) in contacts.iter_mut().enumerate() {
                change = max(change, self.relax(row, contact, bodies));
            }
            if change <= enough {
                break;
            }
        }
    }

    /// Marks the bodies on which a ball or a wall has acted.
    fn note_loads(&mut self, system: &System) {
        for contact in system.side_contacts() {
            if contact.load != Load::default() {
                (self.steps[contact.a].loaded, self.steps[contact.b].loaded) = (true, true);
            }
        }
    }
}
