//! The field pass: every ball's pull, from pair forces, soft contacts, bonds and formulas.

use serde::{Deserialize, Serialize};

use crate::engine::bodies::Bodies;
use crate::engine::broad::BroadPhase;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::field::{Forces, Source, bonds, formulas, soft};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, ZERO, largest, max};
use crate::model::{
    Bond, Effect, Error, EventKind, Field, Formula, FormulaField, Motion, Parameter, Partner, World,
};

/// The balls that a thread takes at a time. Fewer than this do not repay waking one.
pub const SHARE: usize = 2048;

/// In its own radii, how far around a soft ball the others are listed, where steps are tried out. No step lets
/// two balls come nearer by more.
pub const SOFT_MARGIN: f64 = 0.25;

/// What bonds and soft contacts do to a ball, beside pulling it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Friction {
    /// N·m.
    pub torque: Vec3,
    /// The watts that warm it.
    pub power: f64,
}

/// The balls as forces are worked out on them.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub state: &'a State,
    pub time: f64,
    /// Each ball's motion, if it is not to be read from its segment.
    pub motions: Option<&'a [Motion]>,
    /// Each ball's position from some other origin, for pair forces to use in place of that in `motions`.
    pub places: Option<&'a [Vec3]>,
    /// Half the seconds over which the pulls that are found will kick the balls.
    pub lag: f64,
}

impl<'a> View<'a> {
    /// The balls on their segments.
    pub fn now(state: &'a State) -> Self {
        Self { state, time: state.bodies.now, motions: None, places: None, lag: 0.0 }
    }

    /// The balls in these `motions` at `time`.
    pub fn of(state: &'a State, time: f64, motions: &'a [Motion]) -> Self {
        Self { state, time, motions: Some(motions), places: None, lag: 0.0 }
    }

    #[inline]
    fn motion(&self, ball: usize) -> Motion {
        self.motions.map_or_else(|| self.state.bodies.motion(ball), |motions| motions[ball])
    }

    /// The motions of two balls, and the vector from the second to the first.
    #[inline]
    pub fn couple(&self, pair: [usize; 2]) -> ([Motion; 2], Vec3) {
        let motions @ [a, b] = pair.map(|ball| self.motion(ball));
        (motions, self.state.bodies.space.separation(a.position, b.position))
    }

    /// The sum of two balls' radii, which may be growing.
    #[inline]
    pub fn reach(&self, [a, b]: [usize; 2]) -> f64 {
        self.state.bodies.radius_at(a, self.time) + self.state.bodies.radius_at(b, self.time)
    }

    /// The vector from the second of two bonded balls to the first, and their relative velocity. On cloth both are level.
    #[inline]
    pub fn span(&self, pair: [usize; 2]) -> [Vec3; 2] {
        let ([a, b], apart) = self.couple(pair);
        [apart, a.velocity - b.velocity].map(|vector| self.state.bodies.space.along_axes(vector))
    }

    /// The bonds that still act, each with its number and its balls.
    pub fn bonds(&self) -> impl Iterator<Item = (u32, &'a Bond, [usize; 2])> + use<'a> {
        let State { world, bodies, ticker, .. } = self.state;
        let all =
            (0..).zip(world.bonds()).map(|(n, bond)| (n, bond, bond.balls.map(|b| b as usize)));
        all.filter(|(number, _, pair)| {
            !ticker.snapped.contains(number) && pair.iter().all(|&ball| bodies.is_in_play(ball))
        })
    }
}

/// What a tick works with. Nothing in it outlasts one.
#[derive(Clone, Default)]
pub struct Pass {
    pub forces: Forces,
    pub sources: Vec<Source>,
    /// Each ball's new acceleration.
    pub pulls: Vec<Vec3>,
    /// What each ball's velocity gains at the tick.
    pub kicks: Vec<Vec3>,
    /// For each ball. Empty in a world with neither bonds nor soft balls.
    pub friction: Vec<Friction>,
    /// The pairs, of which one at least is soft, that touch or may do so within a step.
    pub soft_pairs: Vec<[usize; 2]>,
    /// Whether each ball has begun a segment, where threads share the kicks.
    pub restarted: Vec<bool>,
    /// A list of balls, for whichever part needs one.
    pub others: Vec<usize>,
}

impl Pass {
    /// Lists what can act through the coming step: `sources` and `soft_pairs`.
    pub fn prepare(&mut self, state: &State, broad: &BroadPhase, field: &Field) {
        if field.has_pair_forces() {
            self.find_sources(state);
        }
        self.soft_pairs.clear();
        if state.world.sandbox.yielding {
            let margin = if field.fixed_step().is_some() { 0.0 } else { SOFT_MARGIN };
            self.find_soft_pairs(&state.bodies, broad, margin);
        }
    }

    /// Works out `pulls` and `friction`.
    pub fn run(&mut self, view: View, field: &Field) -> Result<(), Error> {
        let (State { world, bodies, .. }, step) = (view.state, field.fixed_step());
        self.pulls.clear();
        if field.has_pair_forces() {
            let sources = self.sources.iter_mut();
            match (view.places, view.motions.unwrap_or_default()) {
                (Some(places), _) => sources.zip(places).for_each(|(own, &at)| own.position = at),
                (None, all) => sources
                    .zip(all)
                    .for_each(|(own, at)| own.position = bodies.space.along_axes(at.position)),
            }
            self.forces.accelerate((field, bodies.space), &self.sources, &mut self.pulls);
        }
        self.pulls.resize(bodies.count(), ZERO);
        self.friction.clear();
        if world.sandbox.yielding || !world.bonds().is_empty() {
            self.friction.resize(bodies.count(), Friction::default());
        }
        for place in 0..self.soft_pairs.len() {
            let pair = self.soft_pairs[place];
            let (balls, (motions, apart)) =
                (pair.map(|ball| &bodies.balls[ball]), view.couple(pair));
            if let Some(press) =
                soft::press(balls, motions.each_ref(), (apart, view.reach(pair)), step)
            {
                if view.time == bodies.now && soft::is_blurred(motions[0].position, balls[0].radius)
                {
                    return Err(Error::Imprecise(format!(
                        "at time {:?} soft ball {:?} meets another too far out for double precision; end the run sooner",
                        bodies.now, balls[0].id
                    )));
                }
                self.act(bodies, pair, press.force, press.torques, press.loss);
            }
        }
        for (_, bond, pair) in view.bonds() {
            let [apart, velocity] = view.span(pair);
            step.map_or(Ok(()), |step| check_step(bodies, bond, apart.norm(), step))?;
            let pull = bonds::pull(bond, apart, velocity, view.time);
            self.act(bodies, pair, pull.force, [ZERO; 2], pull.loss);
        }
        if !world.sandbox.formulas.is_empty() {
            self.apply_formulas(view)?;
        }
        Ok(())
    }

    /// Fails if a kick is too large for the products of speeds to stay finite. Fuzz cases: `runaway-force`,
    /// `runaway-formula`.
    pub fn check_bounded(&self, bodies: &Bodies, step: f64) -> Result<(), Error> {
        let bounded = |pull: &f64| pull.abs() * step <= Parameter::MAGNITUDES[1];
        match self.pulls.iter().position(|pull| !pull.iter().all(bounded)) {
            None => Ok(()),
            Some(ball) => Err(Error::Imprecise(format!(
                "at time {:?} the force on ball {:?} has grown beyond double precision; a step of {step:?} s \
                 may be too long for a bond or a formula, or bodies that pass close may need softening",
                bodies.now, bodies.balls[ball].id
            ))),
        }
    }

    /// Applies `force` to the first of a `pair` and its opposite to the second. They share the `loss`, in watts.
    fn act(
        &mut self,
        bodies: &Bodies,
        pair: [usize; 2],
        force: Vec3,
        torques: [Vec3; 2],
        loss: f64,
    ) {
        // A pinned ball may have no mass, and so take no heat. Fuzz case: `rubbing-a-massless-pin`.
        let takes = pair.map(|ball| f64::from(bodies.balls[ball].mass > 0.0));
        for (side, ball) in pair.into_iter().enumerate() {
            self.accelerate(ball, force * ([1.0, -1.0][side] * bodies.balls[ball].inv_mass()));
            self.friction[ball].torque += torques[side];
            self.friction[ball].power += loss * (takes[side] / max(1.0, takes[0] + takes[1]));
        }
    }

    #[inline]
    pub fn accelerate(&mut self, ball: usize, acceleration: Vec3) {
        self.pulls[ball] += acceleration;
    }

    fn find_sources(&mut self, state: &State) {
        self.sources.resize(state.bodies.count(), Source::default());
        let find = |(share, sources): (usize, &mut [Source])| {
            (share * SHARE..).zip(sources).for_each(|(ball, own)| *own = source(state, ball));
        };
        if self.sources.len() > SHARE {
            self.forces.share(self.sources.chunks_mut(SHARE).enumerate(), find);
        } else {
            find((0, &mut self.sources));
        }
    }

    /// Lists the pairs that are within `margin` radii of a soft ball.
    fn find_soft_pairs(&mut self, bodies: &Bodies, broad: &BroadPhase, margin: f64) {
        for a in (0..bodies.count()).filter(|&a| bodies.balls[a].is_soft() && bodies.collides(a)) {
            let (ball, position) = (&bodies.balls[a], bodies.space.wrap(bodies.position(a)));
            // The margin for rounding makes every broad phase agree. Fuzz case: `soft-balls-far-out`.
            let noise = bodies.settings.gap_noise(largest(position));
            let (reach, first) = (ball.radius * (1.0 + margin), self.soft_pairs.len());
            let region = Bounds::<3>::around(position, reach + noise);
            let visit = |b: usize| {
                let other = &bodies.balls[b];
                let near = || {
                    bodies.space.separation(position, bodies.position(b)).norm()
                        <= reach + bodies.radius(b)
                };
                if (a < b || !other.is_soft())
                    && bodies.collides(b)
                    && !(ball.pinned && other.pinned)
                    && !(ball.is_solitary() && other.is_solitary())
                    && near()
                {
                    self.soft_pairs.push([a, b]);
                }
            };
            if margin == 0.0 {
                broad.for_each_near(a, &region.along(), visit);
            } else {
                broad.for_each_in(a, &region, visit);
            }
            self.soft_pairs[first..].sort_unstable();
        }
    }

    /// Adds the formulas' part. It comes last, as one that depends on velocity must know the rest of the kick.
    fn apply_formulas(&mut self, view @ View { state, time, lag, .. }: View) -> Result<(), Error> {
        let (bodies, fields) = (&state.bodies, &state.world.sandbox.formulas);

        let implicit = lag > 0.0 && fields.iter().any(FormulaField::reads_velocity);
        for index in bodies.in_play().filter(|&index| !bodies.balls[index].pinned) {
            let charged = (&bodies.balls[index], source(state, index).charge);
            let mut motion = view.motion(index);
            motion.position = bodies.space.wrap(motion.position);
            let found = if implicit {
                let guess = state.ticker.pulls[index] - self.pulls[index];
                motion.velocity -= guess * lag;
                formulas::implicit_acceleration(fields, charged, &motion, (time, lag), guess)
            } else {
                formulas::acceleration(fields, charged, &motion, time)
            };
            let acceleration = found.map_err(|formula| {
                Error::Numeric(format!(
                    "at time {time:?} the formula {:?} has no finite value for ball {:?}",
                    formula.text(),
                    charged.0.id
                ))
            })?;
            self.accelerate(index, acceleration);
        }
        Ok(())
    }

    /// The potential energy of the uniform field, and that of pair forces, bonds and soft contacts, in joules.
    pub fn potential_energy(&mut self, state: &State, broad: &BroadPhase) -> [f64; 2] {
        let (State { world, bodies, .. }, view) = (state, View::now(state));
        let Some(field) = &world.field else { return [0.0; 2] };
        self.prepare(state, broad, field);
        let uniform = world.conservative_pull();
        let height = |ball: usize| bodies.balls[ball].mass * -uniform.dot(&bodies.position(ball));
        let mut mutual = self.forces.potential_energy((field, bodies.space), &self.sources);
        for (_, bond, pair) in view.bonds() {
            mutual += bonds::energy(bond, view.span(pair)[0], bodies.now);
        }
        for &pair in &self.soft_pairs {
            let balls = pair.map(|ball| &bodies.balls[ball]);
            let overlap = view.reach(pair) - view.couple(pair).1.norm();
            mutual += if overlap > 0.0 { soft::energy(balls, overlap) } else { 0.0 };
        }
        [bodies.in_play().map(height).sum(), mutual]
    }
}

/// Snaps the bonds that are stretched too far.
pub fn snap_bonds(state: &mut State, out: &mut Resolution) {
    let (view, first) = (View::now(state), out.events.len());
    for (number, bond, pair) in view.bonds() {
        let Some(most) = bond.breaking_tension else { continue };
        let [apart, velocity] = view.span(pair);
        if bonds::pull(bond, apart, velocity, view.time).tension > most {
            out.note(EventKind::Snap, pair[0]).partner = Some(Partner::Bond(number));
        }
    }
    for event in &out.events[first..] {
        if let Some(Partner::Bond(number)) = event.partner {
            state.ticker.snapped.insert(number);
            state.drift.break_off();
        }
    }
}

/// A ball as the pair forces see it now: without what a null zone hides, and with nothing once out of play.
#[inline]
pub fn source(State { world, bodies, zones, .. }: &State, index: usize) -> Source {
    let (ball, segment) = (&bodies.balls[index], &*bodies.segment(index));
    let position = segment.position_at(bodies.now);
    let inertia = if ball.pinned { f64::INFINITY } else { ball.inertial_mass() };
    let mut source = Source {
        position: bodies.space.along_axes(position),
        inertia,
        mass: ball.inertial_mass(),
        charge: ball.charge,
        moment: ball.moment,
    };
    let mut hide = |gravity: bool, charge: bool, magnetism: bool| {
        for (hidden, value) in [
            (gravity, &mut source.mass),
            (charge, &mut source.charge),
            (magnetism, &mut source.moment),
        ] {
            *value = if hidden { 0.0 } else { *value };
        }
    };
    if !segment.state.in_play() {
        hide(true, true, true);
    } else if !zones.is_empty() {
        for zone in zones.of(world, index) {
            if let Effect::Null { gravity, charge, magnetism } = zone.effect {
                hide(gravity, charge, magnetism);
            }
        }
    }
    source
}

/// Refuses a bond that has stiffened beyond what the step can follow. Loading has checked linear ones.
fn check_step(bodies: &Bodies, bond: &Bond, length: f64, step: f64) -> Result<(), Error> {
    /// The ω·step at which Verlet's method becomes unstable.
    const UNSTABLE: f64 = 2.0;
    if bond.exponent == 1.0 {
        return Ok(());
    }
    let [a, b] = bond.balls.map(|index| &bodies.balls[index as usize]);
    let inv_mass = a.inv_mass() + b.inv_mass();
    let frequency = (bonds::stiffness(bond, length, bodies.now) * inv_mass).sqrt();
    if frequency * step > UNSTABLE {
        return Err(Error::Unstable(format!(
            "at time {:?} the bond between {:?} and {:?} has grown too stiff for a step of {step:e} s; \
             a step of {:.1e} s would do at this stretch, or leave `step` out",
            bodies.now,
            a.id,
            b.id,
            1.0 / frequency
        )));
    }
    Ok(())
}

/// Whether some force can change while every ball stays still.
pub fn is_time_dependent(world: &World) -> bool {
    let parts = &world.sandbox;
    parts.formulas.iter().any(|field| field.components().any(Formula::reads_time))
        || parts.bonds.iter().any(|bond| bond.amplitude != 0.0)
}
