//! Choosing each step where none is stated. ARCHITECTURE.md gives the reasons.
//!
//! A parabola errs in velocity by a sixth of the step times the change of the acceleration. So a step is tried
//! out, and is shortened until no ball's acceleration changes by more than a small share, the *angle*. For a
//! circular orbit that is the angle that it turns.

use super::bottleneck::Bottleneck;
use super::limits::Outset;
use super::pass::{Friction, Pass, View, source};
use super::runge_kutta::RungeKutta;
use super::ticker::Pace;
use crate::engine::END_OF_TIME;
use crate::engine::state::State;
use crate::field::{DIRECT_LIMIT, formulas};
use crate::math::{Vec3, ZERO, max, min};
use crate::model::{Error, Field, Motion, MotionState, Partner};
use crate::solver::contact::between;

/// More balls than this are a crowd. Only its worst ball errs by as much as is allowed, so its angle is larger.
pub const FEW: usize = 32;
const CROWD_ANGLE: f64 = 4.0;

/// Each impact ends a step of high order. A crowd changes to Verlet's method at this many impacts a step, and back
/// at half as many. The average is over [`MEMORY`] steps.
const CROWDED: f64 = 0.5;
const MEMORY: f64 = 64.0;

/// Trials of one step. Each that fails shortens it by up to [`SHRINK`].
const TRIALS: usize = 100;
const SHRINK: f64 = 100.0;

/// How far past its aim a step's excess may be, for high order and for Verlet's method. That needs no second trial
/// to shorten a step.
const LEEWAY: [f64; 2] = [1.25, 2.0];

/// The factor by which a formula's bound may overstate how much it varies.
const LOOSE_BOUND: f64 = 8.0;

/// The shortest step, as a share of the time: twice the clock's rounding.
const SHORTEST: f64 = 2.0 * f64::EPSILON;

/// How one ball's acceleration varies over a trial step, in m/s².
#[derive(Clone, Copy, Debug, Default)]
struct Variation {
    /// The larger of its sizes at the two ends.
    size: f64,
    change: f64,
    /// Its second difference, where that is known.
    curve: f64,
}

/// How a trial step turned out.
#[derive(Clone, Copy, Debug, Default)]
struct Verdict {
    /// The factor by which it is too long for the worst ball.
    excess: f64,
    bottleneck: Bottleneck,
    /// That ball's change of acceleration, times the step.
    kick: f64,
    /// How fast the balls that feel changing forces move among themselves.
    speed: f64,
}

/// Buffers for choosing a step.
#[derive(Clone, Default)]
pub struct Control {
    /// Each ball's motion at the tick, after its kick, and the pull that it has there.
    pub starts: Vec<Motion>,
    pulls: Vec<Vec3>,
    /// Each ball's position with its residual, from the ball that last held the step back. Point masses can pass so
    /// close that the rounding of their own coordinates would change the energy of a whole galaxy.
    pub places: Vec<Vec3>,
    free: Vec<usize>,
    /// For each of `free`.
    variations: Vec<Variation>,
    method: RungeKutta,
    friction: Vec<Friction>,
    rates: Vec<[f64; 2]>,
    pub bottleneck: Bottleneck,
}

impl Control {
    /// Sets `starts` to the balls' motions now, with these `kicks`, and sets their `places`.
    pub fn begin(&mut self, State { bodies, ticker, .. }: &mut State, kicks: &[Vec3]) {
        self.starts.clear();
        self.starts.extend(kicks.iter().enumerate().map(|(ball, &kick)| {
            let motion = bodies.motion(ball);
            Motion { velocity: motion.velocity + kick, ..motion }
        }));
        let Some(Pace { defects, residuals, focus, .. }) = &mut ticker.pace else { return };
        residuals.resize(defects.len(), ZERO);
        for (ball, residual) in residuals.iter_mut().enumerate() {
            let segment = bodies.segment(ball);
            let elapsed = bodies.now - segment.start;
            let travel = (segment.velocity + segment.acceleration * (0.5 * elapsed)) * elapsed;
            let lost = travel - (segment.position_at(bodies.now) - segment.position);
            *residual = if segment.start == ticker.last { *residual + lost } else { ZERO };
        }
        let origin = self.starts.get(*focus as usize).map_or(ZERO, |start| start.position);
        let residual = |ball: usize| residuals.get(ball).copied().unwrap_or_default();
        self.places.clear();
        self.places.extend((self.starts.iter().enumerate()).map(|(ball, start)| {
            bodies.space.along_axes(start.position - origin + residual(ball))
        }));
    }

    /// Chooses the step that begins now, after one of `elapsed` seconds with so many `impacts`. It sets the time
    /// of the next tick, and for a step of high order replaces the pulls in `pass`.
    pub fn choose(
        &mut self,
        (state, field): (&mut State, &Field),
        pass: &mut Pass,
        (elapsed, impacts): (f64, usize),
    ) -> Result<(), Error> {
        let mut pace = state.ticker.pace.take().unwrap_or_default();
        let bodies = &state.bodies;
        self.free.clear();
        self.free.extend(bodies.in_play().filter(|&ball| !bodies.balls[ball].pinned));
        std::mem::swap(&mut self.pulls, &mut pass.pulls);
        std::mem::swap(&mut self.friction, &mut pass.friction);
        let was_planned = !pace.defects.is_empty();
        self.note_peaks(state, &mut pace);
        let high_order = self.is_high_order(state, field, &mut pace, impacts);
        let jumped = std::mem::take(&mut pace.jumped);
        let is_whole = !(was_planned || jumped) && elapsed > 0.0 && bodies.now == pace.end;
        let step =
            self.search((state, field), pass, &mut pace, high_order, is_whole.then_some(elapsed));
        std::mem::swap(&mut self.pulls, &mut pass.pulls);
        std::mem::swap(&mut self.friction, &mut pass.friction);
        pace.defects.clear();
        if let (&Ok(step), true) = (&step, high_order) {
            pace.defects.resize(bodies.count(), ZERO);
            for &ball in &self.free {
                [pass.pulls[ball], pace.defects[ball]] = self.method.stages[ball].parabola(step);
            }
        }
        state.ticker.time = if step.is_ok() { pace.end } else { bodies.now };
        state.ticker.pace = Some(pace);
        pass.check_bounded(bodies, step?)
    }

    fn note_peaks(&self, State { world, .. }: &State, pace: &mut Pace) {
        pace.peaks
            .resize(if world.sandbox.formulas.is_empty() { 0 } else { self.starts.len() }, 0.0);
        for (ball, peak) in pace.peaks.iter_mut().enumerate() {
            let first =
                if ball < world.starts.len() { world.starts.of(ball).velocity } else { ZERO };
            *peak = max(*peak, (self.starts[ball].velocity - first).norm());
        }
    }

    /// Whether to take a step of high order. That knows only forces on free balls, and costs seven passes.
    fn is_high_order(&self, state: &State, field: &Field, pace: &mut Pace, impacts: usize) -> bool {
        let State { world, bodies, contacts, ticker, .. } = state;
        let impacts = if self.free.len() > FEW { impacts as f64 } else { 0.0 };
        pace.crowding += (impacts - pace.crowding) / MEMORY;
        if !contacts.islands.is_empty() {
            pace.crowding = max(pace.crowding, CROWDED);
        }
        let balls = || bodies.in_play().map(|ball| &bodies.balls[ball]);
        let is_slow = |&ball: &usize| {
            self.starts[ball].velocity.norm_squared() < 0.81 * ticker.top_speed * ticker.top_speed
        };
        pace.crowding < if pace.defects.is_empty() { 0.5 * CROWDED } else { CROWDED }
            && !bodies.space.has_slate()
            && state.own_laws.is_none()
            && field.speed_limit.is_none()
            && !self.free.is_empty()
            && (self.free.len() <= DIRECT_LIMIT || balls().filter(|ball| ball.mass > 0.0).count() <= DIRECT_LIMIT)
            && self.free.iter().all(is_slow)
            // The auditor can follow the heat of damping only through Verlet's kicks.
            && (world.thermal().is_none() || self.friction.is_empty())
            // Friction between soft balls turns them.
            && !(world.sandbox.yielding && balls().any(|ball| ball.is_soft() && between(ball, ball).1 > 0.0))
    }

    /// Finds the step, and leaves in `pace` when it ends. `last` is the length of the step before, if that was
    /// Verlet's and ran to its end.
    fn search(
        &mut self,
        (state, field): (&State, &Field),
        pass: &mut Pass,
        pace: &mut Pace,
        high_order: bool,
        last: Option<f64>,
    ) -> Result<f64, Error> {
        let (State { world, bodies, .. }, now) = (state, state.bodies.now);
        let angle = angle(field, self.free.len());
        let (free, motions, pulls) = (&self.free[..], &self.starts[..], &self.pulls[..]);
        let outset = Outset { state, field, free, motions, pulls, angle, high_order };
        let wanted = if pace.step > 0.0 { pace.step } else { bodies.settings.step };
        let shortest = max(SHORTEST * now, f64::MIN_POSITIVE);
        let wanted = max(wanted, shortest);
        let limit = outset.limit(min(2.0 * wanted, END_OF_TIME), pass, &mut self.rates);
        // Where no force varies, an impact could still send a ball to where one does.
        let blind = !high_order && (field.has_pair_forces() || !world.sandbox.formulas.is_empty());
        let radius = || {
            free.iter().fold(f64::INFINITY, |least, &ball| {
                min(
                    least,
                    max(
                        bodies.balls[ball].radius,
                        1e4 * bodies.settings.tolerance
                            * f64::from(bodies.balls[ball].radius == 0.0),
                    ),
                )
            })
        };
        let unvarying = if self.seeks_cutoffs(state) {
            // A trial cannot foresee how held balls will move after their own step. Fuzz case: `sliding-over-a-cutoff`.
            let awake = free.iter().filter(|&&ball| bodies.segment(ball).horizon < f64::INFINITY);
            let islands = awake.filter_map(|&ball| state.contacts.islands.of(ball));
            // Nor does it know of the cloth's friction. Fuzz case: `rolling-from-under-a-charge`.
            let rubs = |&ball: &usize| {
                let segment = bodies.segment(ball);
                !segment.held
                    && matches!(segment.state, MotionState::Sliding | MotionState::Rolling)
            };
            let longest = if free.iter().any(rubs) { bodies.settings.step } else { f64::INFINITY };
            islands.fold(
                if blind { min(longest, outset.passage(radius())) } else { longest },
                |least, island| min(least, island.step),
            )
        } else if blind && pace.surprise == f64::INFINITY {
            outset.passage(radius())
        } else {
            f64::INFINITY
        };
        if limit.step < shortest
            && let Some(balls) = limit.balls
        {
            return Err(collapse(state, Bottleneck { balls, alone: true }));
        }
        // A tick at the end of the run makes its last state as accurate as the method.
        let until = world.until.filter(|&until| until > now).unwrap_or(f64::INFINITY);
        let end_of = |step: f64| min(now + max(step, shortest), until);
        // A tree's forces are dear to work out twice. Where they are smooth, the last step serves as the trial.
        let is_smooth =
            !(world.sandbox.yielding || has_cutoff(field)) && world.sandbox.formulas.is_empty();
        let hindsight = last.filter(|_| !high_order && is_smooth && self.free.len() > DIRECT_LIMIT);
        // Verlet's trial is a little long, so that its correction can shorten it.
        let first = if high_order { wanted } else { 1.1 * wanted };
        let mut length = min(min(first, limit.step), unvarying);
        for trial in 0..TRIALS {
            let h = hindsight.filter(|_| trial == 0).unwrap_or(end_of(length) - now);
            let tried = match hindsight.filter(|_| trial == 0) {
                Some(_) => {
                    self.look_back(state);
                    Ok(())
                }
                None => self.look_ahead((state, field), pass, h, high_order),
            };
            if let Err(error) = tried {
                // A formula may have no value where a step that is too long would take a ball.
                if length <= shortest {
                    return Err(error);
                }
                length = 0.5 * h;
                continue;
            }
            let verdict = self.judge(state, pace, h, angle, high_order);
            let fitting = h / min(verdict.excess, SHRINK);
            self.bottleneck = match limit.balls {
                Some(balls) if limit.step < fitting => Bottleneck { balls, ..verdict.bottleneck },
                _ => verdict.bottleneck,
            };
            if verdict.excess > LEEWAY[usize::from(!high_order)] {
                if length > shortest {
                    length = fitting;
                    continue;
                }
                // A force that sets in from rest changes by all of itself in any step, but harms nothing.
                if verdict.kick > 1e-3 * bodies.settings.v_low {
                    break;
                }
            }
            // Verlet's step is corrected by its own trial, which makes the choice nearly symmetric in time (Hut,
            // Makino and McMillan, 1995). It may not grow into a jump of force that the trial has not seen.
            let growth = if hindsight.is_some() { 2.0 } else { 1.0 };
            let step = if high_order {
                length
            } else {
                min(min(fitting, growth * h), min(limit.step, unvarying))
            };
            pace.end = if end_of(length) == until && fitting >= h && hindsight.is_none() {
                until
            } else {
                end_of(step)
            };
            // Only a step that will be taken whole is grounds for a longer one.
            pace.step = min(fitting, max(min(2.0 * h, 2.0 * (now - state.ticker.last)), length));
            pace.focus = self.bottleneck.balls[0] as u32;
            let overlaps = |&[a, b]: &[usize; 2]| {
                bodies.gap(a, bodies.position(a), Partner::Ball(b as u32)).0 < 0.0
            };
            pace.surprise = match verdict.excess {
                // Any impact could send a ball over one. Fuzz case: `struck-over-a-cutoff`.
                _ if self.seeks_cutoffs(state) => bodies.settings.v_low,
                // Or into a soft ball, with a step far too long for that. Fuzz case: `bouncing-into-a-soft-ball`.
                _ if !pass.soft_pairs.is_empty() && !pass.soft_pairs.iter().any(overlaps) => 0.0,
                // Or pull a rope taut that has no stiffness until then. Fuzz case: `a-slack-rope-that-stiffens`.
                _ if world.bonds().iter().any(|bond| bond.slack && bond.exponent != 1.0) => 0.0,
                0.0 if !world.sandbox.yielding => f64::INFINITY,
                _ => 4.0 * verdict.speed,
            };
            // A bond that stiffens has a rate that depends on how hard its balls are hit.
            let stiffening =
                world.bonds().iter().filter(|bond| bond.exponent != 1.0 && self.free.len() <= FEW);
            for ball in stiffening
                .flat_map(|bond| bond.balls)
                .filter(|&ball| !bodies.balls[ball as usize].pinned)
            {
                pace.surprise =
                    min(pace.surprise, 4.0 * self.starts[ball as usize].velocity.norm());
            }
            return Ok(pace.end - now);
        }
        Err(collapse(state, self.bottleneck))
    }

    /// Finds the variations over the step that has just ended.
    fn look_back(&mut self, state: &State) {
        self.variations.clear();
        self.variations.extend(
            self.free
                .iter()
                .map(|&ball| Variation::between(state.ticker.pulls[ball], self.pulls[ball])),
        );
    }

    /// Finds the variations over a step of `h` seconds in which no ball meets anything.
    fn look_ahead(
        &mut self,
        (state, field): (&State, &Field),
        pass: &mut Pass,
        h: f64,
        high_order: bool,
    ) -> Result<(), Error> {
        let Self { starts, places, pulls, free, variations, method, .. } = self;
        let (bodies, now) = (&state.bodies, state.bodies.now);
        variations.clear();
        if high_order {
            method.step((state, field), (free, starts), [places, pulls], h, pass)?;
            variations.extend(free.iter().map(|&ball| {
                let (first, [change, curve]) =
                    (method.stages[ball].first(), method.stages[ball].changes());
                Variation { curve: curve.norm(), ..Variation::between(first, first + change) }
            }));
        } else {
            starts.clone_into(&mut method.motions);
            for &ball in &*free {
                let (segment, motion) = (bodies.segment(ball), &mut method.motions[ball]);
                let fall = pulls[ball] + field.uniform;
                let acceleration =
                    bodies.space.along_axes(if segment.held { segment.acceleration } else { fall });
                motion.position +=
                    (bodies.space.along_axes(motion.velocity) + acceleration * (0.5 * h)) * h;
                motion.velocity += acceleration * h;
                if bodies.space.has_slate() {
                    // A ball in the air may come down on a soft one. Fuzz case: `dropping-on-a-soft-ball`.
                    let rise = (segment.velocity_at(now).z + 0.5 * h * segment.acceleration.z) * h;
                    motion.position.z = max(motion.position.z + rise, bodies.balls[ball].radius);
                }
            }
            pass.run(View::of(state, now + h, &method.motions), field)?;
            let ends = free.iter().map(|&ball| Variation::between(pulls[ball], pass.pulls[ball]));
            variations.extend(ends);
        }
        let fields = &state.world.sandbox.formulas;
        for (&ball, own) in free.iter().zip(variations).filter(|_| !fields.is_empty()) {
            let charged = (&bodies.balls[ball], source(state, ball).charge);
            let ends = [(&starts[ball], now), (&method.motions[ball], now + h)];
            own.change = max(own.change, formulas::variation(fields, charged, ends) / LOOSE_BOUND);
        }
        Ok(())
    }

    /// Whether steps find just where a force is cut off, which a few balls can afford.
    fn seeks_cutoffs(&self, State { world, .. }: &State) -> bool {
        self.free.len() <= FEW && world.field.as_ref().is_some_and(has_cutoff)
    }

    /// Judges a step of `h` seconds by its variations.
    ///
    /// A force that passes through zero, sets in or jumps changes by more than its share in any step. So a step
    /// also suits a ball if the error in its velocity is small beside the speeds that such forces act on.
    fn judge(&self, state: &State, pace: &Pace, h: f64, angle: f64, high_order: bool) -> Verdict {
        let speed = self.speed_among_the_forced(state);
        let noise = state.bodies.settings.speed_noise(0.0);
        let share = angle
            * angle
            * if self.seeks_cutoffs(state) {
                1e-3
            } else if high_order {
                0.25
            } else {
                1.0
            };
        let (mut verdict, mut hindered) = (Verdict { speed, ..Verdict::default() }, 0);
        for (&ball, &Variation { size, change, curve }) in self.free.iter().zip(&self.variations) {
            // A formula's force on one ball owes nothing to the speeds of others.
            let own =
                pace.peaks.get(ball).map_or(speed, |peak| max(0.25 * peak, min(speed, *peak)));
            let by_share = max(change / (angle * size), (curve / size).sqrt() / angle);
            let by_speed = (max(change, curve) * h / max(share * own, noise)).sqrt();
            let excess = match change + curve {
                0.0 => 0.0,
                sum if sum.is_finite() => {
                    if by_share < by_speed {
                        by_share
                    } else {
                        by_speed
                    }
                }
                _ => f64::INFINITY,
            };
            hindered += usize::from(excess > 0.01);
            if excess > verdict.excess {
                (verdict.excess, verdict.kick, verdict.bottleneck.balls) =
                    (excess, change * h, [ball; 2]);
            }
        }
        verdict.bottleneck.alone = hindered <= 2 + self.free.len() / 50 && self.free.len() >= 8;
        verdict
    }

    /// The mean speed of the balls about their mean velocity, each weighted by the change of its force. So neither
    /// a drift nor a ball that feels nothing plays a part, unless something fixed sets a frame.
    fn speed_among_the_forced(&self, State { world, bodies, contacts, zones, .. }: &State) -> f64 {
        let each = || {
            self.free
                .iter()
                .zip(&self.variations)
                .map(|(&ball, own)| (self.starts[ball].velocity, own.change))
        };
        let total: f64 = each().map(|(_, weight)| weight).sum();
        if total == 0.0 {
            return 0.0;
        }
        let about = |centre: Vec3| {
            each().map(|(v, weight)| (v - centre).norm() * (weight / total)).sum::<f64>()
        };
        let is_anchored = self.free.len() < bodies.in_play().count()
            || !(contacts.islands.is_empty()
                && zones.is_empty()
                && world.sandbox.formulas.is_empty());
        if is_anchored {
            return about(ZERO);
        }
        // A lone light body is its own mean, and must still be able to pass where it feels nothing.
        about(each().map(|(v, weight)| v * (weight / total)).sum()) + 1e-6 * about(ZERO)
    }
}

impl Variation {
    fn between(first: Vec3, last: Vec3) -> Self {
        let size = max(first.norm_squared(), last.norm_squared()).sqrt();
        Self { size, change: (last - first).norm(), curve: 0.0 }
    }
}

/// The share by which an acceleration may change in a step, among so many `free` balls.
pub fn angle(field: &Field, free: usize) -> f64 {
    let crowd = if free > FEW { CROWD_ANGLE } else { 1.0 };
    min(crowd * (6.0 * field.accuracy).sqrt(), 0.5)
}

/// Whether a step among so many `balls` ends just before each impact, and the next begins just after it. An impact
/// makes damping jump, and sends balls where no trial of Verlet's method has looked. A few balls can afford the ticks.
/// Fuzz cases: `struck-against-a-stiff-drag`, `a-damped-bond-in-a-slot`.
#[inline]
pub fn stops_for_impacts(balls: usize, high_order: bool) -> bool {
    balls <= FEW && !high_order
}

fn has_cutoff(field: &Field) -> bool {
    [field.gravity, field.coulomb, field.magnetic]
        .into_iter()
        .flatten()
        .any(|force| force.cutoff > 0.0)
}

fn collapse(state: &State, bottleneck: Bottleneck) -> Error {
    Error::Unstable(
        bottleneck.explain(state, "the step has collapsed to the rounding of the clock"),
    )
}
