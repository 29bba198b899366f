//! A rigid impact within a *cluster* of balls that touch: rounds of bounces, then one inelastic finish.
//!
//! In each round, every contact that is closing takes an impulse. One that shares no ball with another is a
//! [lone](super::lone) impact; those that do are solved as a group.

use super::body::Body;
use super::cloth::Cloth;
use super::contact::{Contact, Load};
use super::front::Front;
use super::lone;
use super::projection::sweep;
use super::system::{System, TABLE};
use super::tuning::{self, Effort};
use crate::laws::Laws;
use crate::laws::cushion::Nose;
use crate::math::{Vec3, ZERO, largest, max, min};
use crate::model::{Ball, Partner, Settings, Solver, Tier};

/// A contact that is closing in this round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Closing {
    /// The lowest place among the bodies that closing contacts join it to.
    group: usize,
    /// Its index among the system's contacts.
    row: usize,
}

/// The solver of a cluster's impact, with its buffers.
#[derive(Clone, Debug)]
pub struct RigidSolver {
    closing: Vec<Closing>,
    front: Front,
    /// For each body, a lower one of its group: a union-find forest.
    parents: Vec<usize>,
    /// For each body, the cloth beneath it.
    cloths: Vec<Cloth>,
    /// For each contact, the rounds it has taken part in.
    hits: Vec<u32>,
    /// One connected group, and its bodies' places in the whole.
    group: System,
    places: Vec<usize>,
}

/// What a cluster is solved with.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub balls: &'a [Ball],
    pub laws: &'a dyn Laws,
    pub settings: &'a Settings,
    /// Lossy contacts that close slower than this are left to the held step of their pile. Zero outside one.
    pub deferred_speed: f64,
}

impl RigidSolver {
    /// Has room for `capacity` balls, and for `together` of them to take impulses at once.
    pub fn new(capacity: usize, together: usize) -> Self {
        Self {
            closing: Vec::with_capacity(4 * capacity + 2),
            front: Front::default(),
            parents: Vec::with_capacity(2 * together),
            cloths: Vec::with_capacity(capacity + 1),
            hits: Vec::with_capacity(4 * capacity + 2),
            group: System::new(together, together),
            places: Vec::with_capacity(9 * together),
        }
    }

    /// Gives the balls their velocities after the impact, and each contact its total impulse.
    /// Returns `false` if the rounds ran out, so that bounces still due were made inelastic.
    pub fn resolve(&mut self, system: &mut System, rules: Rules) -> bool {
        self.prepare(system, rules.balls);
        let noise = rules.settings.speed_noise(system.top_speed());
        let mut in_budget = false;
        for round in 0..tuning::ROUNDS + tuning::ROUNDS_PER_CONTACT * system.contacts.len() {
            let bouncing = self.find_closing(system, rules, round);
            if self.closing.is_empty() {
                return true;
            }
            if round > 0 && !bouncing {
                // The finish stops these, and the events must show where that is the rate limiter's doing.
                for &Closing { row, .. } in &self.closing {
                    let impacts = &mut system.contacts[row].impacts;
                    *impacts += u32::from(Tier::after(*impacts + 1) != Tier::Normal);
                }
                in_budget = true;
                break;
            }
            system.sweeps += 1;
            self.bounce(system, rules, noise);
            self.absorb(system, rules.balls);
        }
        finish(system, rules.balls, 0.25 * max(noise, 0.1 * rules.deferred_speed));
        in_budget
    }

    /// Finds the cloth beneath each body.
    fn prepare(&mut self, system: &mut System, balls: &[Ball]) {
        self.hits.clear();
        self.hits.resize(system.contacts.len(), 0);
        self.cloths.clear();
        self.cloths.extend(system.bodies.iter().map(|body| Cloth::under(body, balls)));
        for contact in &system.contacts {
            Cloth::press(&mut self.cloths, contact, &system.bodies, balls);
        }
        for contact in system.contacts.iter_mut().filter(|c| c.partner == Partner::Slate) {
            if self.cloths[contact.a].is_silent() {
                (contact.restitution, contact.friction) = (0.0, 0.0);
            }
        }
    }

    /// Lists the contacts that are closing in this `round`. Returns whether it is to be taken: one of them
    /// will bounce, and none is collapsing.
    fn find_closing(
        &mut self,
        system: &System,
        Rules { settings, deferred_speed, .. }: Rules,
        round: usize,
    ) -> bool {
        // The contact that caused the event must be stopped however slowly it closes. After that, one that
        // closes by less than half its rounding error is left alone.
        let share = if round == 0 { 0.0 } else { 0.5 };
        self.closing.clear();
        let (mut bouncing, mut collapsing, mut fastest) = (false, false, 0.0);
        for nth in 0..self.front.advance(round, system) {
            let row = self.front.row(nth);
            let contact = &system.contacts[row];
            let opening = contact.opening(&system.bodies);
            let speed = |place: usize| largest(system.bodies[place].motion.velocity);
            if opening < if contact.restitution < 1.0 { -deferred_speed } else { 0.0 }
                && opening < -share * settings.speed_noise(speed(contact.a) + speed(contact.b))
            {
                self.closing.push(Closing { group: 0, row });
                self.front.keep(row);
                fastest = max(fastest, -opening);
                // In a pile, a few inelastic rounds cost far less than a finish.
                let Contact { restitution, impacts, threshold, .. } = *contact;
                bouncing |= deferred_speed > 0.0
                    || lone::restitution(restitution, impacts + 1, opening, threshold) > 0.0;
                collapsing |= restitution < 1.0 && Tier::after(self.hits[row]) == Tier::Held;
            }
        }
        if self.closing.len() > 1 && deferred_speed == 0.0 {
            let closing = |row: usize| -system.contacts[row].opening(&system.bodies);
            self.closing.retain(|own| closing(own.row) >= tuning::SIMULTANEOUS * fastest);
        }
        bouncing && !collapsing
    }

    /// One round: each connected group of closing contacts takes its impulses.
    fn bounce(&mut self, system: &mut System, rules: Rules, noise: f64) {
        if self.closing.len() > 1 {
            self.sort_into_groups(system);
        }
        let mut first = 0;
        while first < self.closing.len() {
            let count = self.closing[first..]
                .iter()
                .take_while(|other| other.group == self.closing[first].group)
                .count();
            if count == 1 {
                let contact = &mut system.contacts[self.closing[first].row];
                let (a, b, before) =
                    (contact.a, contact.b, system.bodies[contact.a].motion.velocity);
                lone::bounce(contact, &mut system.bodies, rules.balls, rules.laws);
                system.note_given(
                    b,
                    (system.bodies[a].motion.velocity - before) * system.bodies[a].mass,
                );
                system.solver = system.solver.max(Solver::Lone);
            } else {
                self.bounce_together(first..first + count, system, rules, noise);
            }
            first += count;
        }
        for &Closing { row, .. } in &self.closing {
            self.hits[row] += 1;
            let Contact { a, b, .. } = system.contacts[row];
            (system.bodies[a].changed, system.bodies[b].changed) = (true, true);
            self.front.disturb(a);
            self.front.disturb(b);
        }
    }

    /// Puts the closing contacts that are joined through balls next to each other.
    fn sort_into_groups(&mut self, system: &System) {
        fn lowest(parents: &mut [usize], mut place: usize) -> usize {
            while parents[place] != place {
                parents[place] = parents[parents[place]];
                place = parents[place];
            }
            place
        }
        self.parents.resize(system.bodies.len(), 0);
        for &Contact { a, b, .. } in self.closing.iter().map(|own| &system.contacts[own.row]) {
            (self.parents[a], self.parents[b]) = (a, b);
        }
        for contact in self
            .closing
            .iter()
            .map(|&Closing { row, .. }| &system.contacts[row])
            .filter(|c| !c.is_anchored(&system.bodies))
        {
            let (a, b) =
                (lowest(&mut self.parents, contact.a), lowest(&mut self.parents, contact.b));
            self.parents[a.max(b)] = a.min(b);
        }
        for Closing { group, row } in &mut self.closing {
            *group = lowest(&mut self.parents, system.contacts[*row].a);
        }
        self.closing.sort_unstable();
    }

    /// Copies one group out, solves it, and copies it back.
    fn bounce_together(
        &mut self,
        span: std::ops::Range<usize>,
        system: &mut System,
        rules: Rules,
        noise: f64,
    ) {
        let rows = &self.closing[span];
        self.places.clear();
        self.places.push(TABLE);
        self.places.extend(
            rows.iter()
                .flat_map(|&Closing { row, .. }| [system.contacts[row].a, system.contacts[row].b]),
        );
        self.places.sort_unstable();
        self.places.dedup();
        let (walls, balls) = self.places[1..]
            .split_at(self.places[1..].partition_point(|&place| place < system.first_ball));
        self.group.reset(walls.iter().map(|&place| system.bodies[place]));
        self.group.bodies.extend(balls.iter().map(|&place| system.bodies[place]));
        for &Closing { row, .. } in rows {
            let contact = &mut system.contacts[row];
            let restitution = lone::count_impact(contact, &system.bodies, rules.balls);
            contact.follow_slip(&system.bodies);
            let body = &system.bodies[contact.a];
            let normal = match contact.partner {
                Partner::Rail(_) | Partner::Edge(_) => {
                    Nose::new(&rules.balls[body.index as usize], &body.motion, contact.normal)
                        .drive()
                }
                _ => contact.normal,
            };
            let [a, b] = [contact.a, contact.b]
                .map(|place| self.places.partition_point(|&other| other < place));
            self.group.contacts.push(Contact { a, b, normal, restitution, ..*contact });
        }
        let before = |place: usize| system.bodies[self.places[place]].motion.velocity;
        bounce_group(&mut self.group, before, rules.settings, 0.25 * noise);
        for (&place, body) in self.places.iter().zip(&self.group.bodies) {
            system.bodies[place].motion = body.motion;
        }
        for (&Closing { row, .. }, solved) in rows.iter().zip(&self.group.contacts) {
            system.contacts[row].impulse += solved.load.push;
            system.note_given(
                system.contacts[row].b,
                solved.normal * solved.load.push + solved.load.friction,
            );
        }
        system.solver = system.solver.max(self.group.solver);
    }

    /// The cloth takes the downward part of an impact, and all of the vertical part if balls may not hop.
    fn absorb(&mut self, system: &mut System, balls: &[Ball]) {
        let System { bodies, contacts, .. } = system;
        let count = bodies.len();
        let mut absorb = |place: usize| {
            self.cloths[place].absorb(&mut bodies[place].motion.velocity.z);
            bodies[place].forbid_hop(balls);
        };
        if self.front.is_narrow() {
            let struck =
                self.closing.iter().flat_map(|own| [contacts[own.row].a, contacts[own.row].b]);
            struck.filter(|&place| place != TABLE).for_each(absorb);
        } else {
            (1..count).for_each(&mut absorb);
        }
    }
}

/// Simultaneous impacts. Finds the impulses that just stop every contact, and gives each its own
/// restitution. With Δv their effect, M the masses and e the largest restitution, it then applies
/// α·Δv with α ≤ (1 + e)(−v·MΔv)/(Δv·MΔv), which cannot raise the energy whether or not the sweeps
/// converged, and keeps it exactly when every e is 1.
fn bounce_group(
    group: &mut System,
    before: impl Fn(usize) -> Vec3,
    settings: &Settings,
    noise: f64,
) {
    let small = group.contacts.len() <= tuning::EXACT_CONTACTS;
    let (most, enough) = if small {
        (tuning::FRICTION_SWEEPS, noise)
    } else {
        {
            let threshold =
                group.contacts.iter().fold(settings.v_low, |least, c| min(least, c.threshold));
            (tuning::ROUTINE.sweeps, max(noise, tuning::IMPACT_RESIDUAL * threshold))
        }
    };
    group.contacts.iter_mut().for_each(|contact| contact.update_effective_mass(&group.bodies));
    if small {
        group.project(tuning::ROUTINE, 0.0);
    } else {
        sweep(&mut group.bodies, &mut group.contacts, most, enough, Contact::relax_push);
        group.solver = Solver::Sweeps;
    }
    let System { bodies, contacts, .. } = group;
    // The velocities hold Δv from here on. Sums of energy are taken over contacts, where they do not
    // depend on how fast the whole group is moving.
    for (place, body) in bodies.iter_mut().enumerate() {
        body.motion.velocity -= before(place);
    }
    let largest_e = contacts.iter().fold(0.0, |most, contact| max(most, contact.restitution));
    let (mut stopping, mut bouncing) = (0.0, 0.0);
    let norm = |bodies: &[Body]| {
        bodies.iter().map(|b| b.mass * b.motion.velocity.norm_squared()).sum::<f64>()
    };
    let stop_norm = norm(bodies);
    for contact in contacts.iter_mut() {
        let work = contact.load.push
            * ((before(contact.b) - before(contact.a)).dot(&contact.normal) + contact.swell);
        let share = (1.0 + contact.restitution) / (1.0 + largest_e);
        contact.apply_impulse(bodies, contact.normal * (contact.load.push * (share - 1.0)));
        contact.load.push *= share;
        (stopping, bouncing) = (stopping + work, bouncing + work * share);
    }
    let ratio = min(stopping / stop_norm, bouncing / norm(bodies));
    let alpha = if ratio.is_finite() {
        (1.0 + largest_e) * ratio.clamp(0.0, tuning::LARGEST_SCALE)
    } else {
        0.0
    };
    for (place, body) in bodies.iter_mut().enumerate() {
        body.motion.velocity = before(place) + body.motion.velocity * alpha;
    }
    contacts.iter_mut().for_each(|contact| contact.load.push *= alpha);
    // With the normal impulses fixed, each friction update can only lower the energy.
    sweep(bodies, contacts, most, enough, Contact::relax_friction);
}

/// Stops whatever still closes, with friction, in one solve over the whole cluster.
fn finish(system: &mut System, balls: &[Ball], noise: f64) {
    system.pin_to_cloth(balls);
    let effort = Effort { sweeps: tuning::UTMOST.sweeps, ..tuning::ROUTINE };
    system.project(effort, noise);
    sweep(
        &mut system.bodies,
        &mut system.contacts,
        tuning::ROUTINE.sweeps,
        noise,
        Contact::relax_friction,
    );
    system.project(effort, noise);
    system.note_loads_given();
    for contact in &mut system.contacts {
        if contact.load.push > 0.0 || contact.load.friction != ZERO {
            (system.bodies[contact.a].changed, system.bodies[contact.b].changed) = (true, true);
        }
        // The cloth's silent support is no impact.
        if contact.partner != Partner::Slate || contact.friction > 0.0 {
            // The last projection may take back a push whose friction has acted. Fuzz case:
            // `friction-without-a-push`.
            let Load { push, friction, .. } = contact.load;
            contact.impulse += if push > 0.0 { push } else { friction.norm() };
        }
        contact.load = Load::default();
    }
}
