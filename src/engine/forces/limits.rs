//! Limits on a step that are known before it is tried: the time scales of bonds, soft contacts, pairs, zones and
//! heat. They catch what a trial could miss, such as a stiff spring that is at rest.

use std::f64::consts::{PI, TAU};

use super::pass::{Pass, SOFT_MARGIN, View};
use super::{FEW, stops_for_impacts};
use crate::engine::state::State;
use crate::field::{Care, bonds, soft};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, max, min};
use crate::model::{Effect, Field, Motion};

/// The longest step so far, and the balls that set it.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub step: f64,
    pub balls: Option<[usize; 2]>,
}

impl Limit {
    #[inline]
    fn lower(&mut self, step: f64, balls: Option<[usize; 2]>) {
        if step < self.step {
            *self = Self { step, balls };
        }
    }
}

/// The share that a step may take of the time in which a zone or heat acts.
pub fn share_of_a_time_scale(angle: f64) -> f64 {
    min(angle, 1.0 / 32.0)
}

/// The balls at the start of a step.
#[derive(Clone, Copy)]
pub struct Outset<'a> {
    pub state: &'a State,
    pub field: &'a Field,
    /// Those that are in play and not pinned.
    pub free: &'a [usize],
    pub motions: &'a [Motion],
    pub pulls: &'a [Vec3],
    /// The radians of the fastest motion that a step may take.
    pub angle: f64,
    pub high_order: bool,
}

impl Outset<'_> {
    /// The longest step that the world's time scales allow, up to `most`. `rates` is a buffer.
    pub fn limit(&self, most: f64, pass: &mut Pass, rates: &mut Vec<[f64; 2]>) -> Limit {
        let mut limit = Limit { step: most, balls: None };
        self.by_bonds(&mut limit, rates);
        self.by_breaking(&mut limit);
        self.by_soft_contacts(&mut limit, &pass.soft_pairs);
        self.by_surroundings(&mut limit);
        if self.field.has_pair_forces() {
            // A flyby matters if it errs by a hundredth of what a step may.
            let care = Care {
                angle: 2.0 * self.angle,
                deflection: 1e-2 * self.angle * self.angle / 6.0,
                may_be_cut: stops_for_impacts(self.state.bodies.count(), self.high_order),
            };
            let bodies = (&pass.sources[..], self.motions);
            let (step, pair) = pass.forces.encounter_step(
                (self.field, self.state.bodies.space),
                bodies,
                care,
                limit.step,
            );
            limit.lower(step, pair);
        }
        limit
    }

    fn view(&self) -> View<'_> {
        View::of(self.state, self.state.bodies.now, self.motions)
    }

    /// Gershgorin's bound on the frequency and the damping rate of every mode. For Hooke's law it is constant, and
    /// Verlet's method keeps energy best at a constant step.
    fn by_bonds(&self, limit: &mut Limit, rates: &mut Vec<[f64; 2]>) {
        let (view, balls) = (self.view(), &self.state.bodies.balls);
        rates.clear();
        rates.resize(if self.state.world.bonds().is_empty() { 0 } else { balls.len() }, [0.0; 2]);
        for (_, bond, pair) in view.bonds() {
            let stiffness = if bond.exponent == 1.0 {
                bond.stiffness
            } else {
                bonds::stiffness(bond, view.span(pair)[0].norm(), view.time)
            };
            for ball in pair {
                rates[ball][0] += stiffness * balls[ball].inv_mass();
                rates[ball][1] += bond.damping * balls[ball].inv_mass();
            }
        }
        // The trial follows what damping leaves of a motion, but cannot foresee an impact within a Verlet step.
        let (angle, decay) = if self.high_order {
            (2.0 * self.angle, 0.5)
        } else if self.free.len() <= FEW {
            (self.angle, min(self.angle, 0.125))
        } else {
            (self.angle, min(4.0 * self.angle, 0.125))
        };
        for (_, bond, pair) in view.bonds() {
            let [a, b] = pair.map(|ball| rates[ball]);
            let muscle = if bond.amplitude > 0.0 { TAU / bond.period } else { 0.0 };
            let rate = max((a[0] + b[0]).sqrt(), muscle);
            limit.lower(min(angle / rate, decay / (a[1] + b[1])), Some(pair));
        }
    }

    /// A bond snaps only at a tick, so steps close in on its breaking tension.
    fn by_breaking(&self, limit: &mut Limit) {
        let view = self.view();
        for (_, bond, pair) in view.bonds() {
            let Some(most) = bond.breaking_tension else { continue };
            let [apart, velocity] = view.span(pair);
            let length = apart.norm();
            let rate = bonds::stiffness(bond, length, view.time) * apart.dot(&velocity) / length;
            let left = most - bonds::pull(bond, apart, velocity, view.time).tension;
            if rate > 0.0 {
                limit.lower(max(0.9 * left, self.angle * self.angle * most) / rate, Some(pair));
            }
        }
    }

    fn by_soft_contacts(&self, limit: &mut Limit, pairs: &[[usize; 2]]) {
        let (bodies, view) = (&self.state.bodies, self.view());
        if !self.state.world.sandbox.yielding {
            return;
        }
        // No pair that is not listed may come to touch.
        let soft = bodies.in_play().map(|ball| &bodies.balls[ball]).filter(|ball| ball.is_soft());
        limit.lower(
            self.passage(SOFT_MARGIN * soft.fold(f64::INFINITY, |least, b| min(least, b.radius))),
            None,
        );
        for &pair in pairs {
            let (balls, ([a, b], apart)) =
                (pair.map(|ball| &bodies.balls[ball]), view.couple(pair));
            let (reach, velocity) = (view.reach(pair), a.velocity - b.velocity);
            let nearest = -apart.dot(&velocity) / velocity.norm_squared();
            if apart.norm() < reach {
                limit.lower(
                    2.0 * self.angle / soft::frequency(balls, reach - apart.norm()),
                    Some(pair),
                );
            } else if nearest > 0.0 && (apart + velocity * nearest).norm() < reach {
                // A graze is tried at its deepest, and so is not stepped over.
                limit.lower(nearest, Some(pair));
            }
        }
    }

    /// The least time in which the gap between two colliding balls can change by `length`.
    pub fn passage(&self, length: f64) -> f64 {
        let bodies = &self.state.bodies;
        let spread = |of: &dyn Fn(usize) -> Vec3| {
            let each = bodies
                .in_play()
                .filter(|&ball| bodies.collides(ball))
                .map(|ball| Bounds::<3>::around(of(ball), 0.0));
            each.reduce(Bounds::with).map_or(0.0, |all| all.diagonal(bodies.space.axes()))
        };
        let pull = |ball: usize| {
            let is_still = bodies.balls[ball].pinned || bodies.segment(ball).held;
            if is_still { -self.field.uniform } else { self.pulls[ball] }
        };
        let growth = self.free.iter().fold(0.0, |most, &ball| max(most, bodies.balls[ball].growth));
        min(
            0.5 * length / (spread(&|ball| self.motions[ball].velocity) + 2.0 * growth),
            (length / spread(&pull)).sqrt(),
        )
    }

    /// Zones, heat, the cull radius and the speed limit.
    fn by_surroundings(&self, limit: &mut Limit) {
        let (State { world, bodies, ticker, .. }, field) = (self.state, self.field);
        let radiation = world.thermal().filter(|thermal| thermal.radiation);
        let (mut speed, mut pull, mut lightest, mut cooling) = (0.0, 0.0, f64::INFINITY, 0.0);
        for &index in self.free {
            speed = max(speed, self.motions[index].velocity.norm_squared());
            pull = max(pull, (self.pulls[index] + field.uniform).norm_squared());
            lightest = min(lightest, bodies.balls[index].inertial_mass());
        }
        if let Some(thermal) = radiation {
            for ball in bodies.in_play().map(|index| &bodies.balls[index]) {
                let hot = max(ball.temperature, thermal.ambient);
                let area = 4.0 * PI * ball.radius * ball.radius * ball.material().emissivity;
                cooling = max(
                    cooling,
                    4.0 * thermal.sigma * area * hot * hot * hot / ball.heat_capacity(),
                );
            }
        }
        let (speed, pull) = (speed.sqrt(), pull.sqrt());
        let crossing = |length: f64, own: f64| min(length / speed, (length / (pull + own)).sqrt());
        let mut time = min(
            1.0 / cooling,
            field.cull_radius.map_or(f64::INFINITY, |radius| crossing(radius, 0.0)),
        );
        for zone in world.zones() {
            let scale = match zone.effect {
                Effect::Thermal { rate, .. } => 1.0 / rate,
                Effect::Chaos { length, period, strength } => {
                    min(period, crossing(length, strength))
                }
                // A step of high order tries these out, and ends where a ball enters one.
                _ if self.high_order => f64::INFINITY,
                Effect::Viscosity { drag } => lightest / drag,
                Effect::Vortex { radial, tangential } => crossing(
                    0.25 * zone.shape.bounds().diagonal(2),
                    radial.abs() + tangential.abs(),
                ),
                effect => effect
                    .steady_pull()
                    .map_or(f64::INFINITY, |pull| ticker.top_speed / pull.norm()),
            };
            time = min(time, scale);
        }
        // A body that is held at the speed of light has no right motion to follow closely.
        let capping = max(
            ticker.top_speed / pull,
            if field.speed_limit.is_some() { 0.0 } else { bodies.now },
        );
        limit.lower(share_of_a_time_scale(self.angle) * min(time, capping), None);
    }
}
