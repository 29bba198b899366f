//! One tracked shot as a least-squares problem.

use std::sync::Arc;

use super::FittedShot;
use super::least_squares::{Normal, minimise};
use super::tracks::{Sighting, TrackedShot};
use crate::engine::Simulation;
use crate::laws::cue;
use crate::math::{UP, Vec3, flat, level, max, min};
use crate::model::{Ball, Error, Motion, Physics, Strike, World};
use crate::scenario::words::quoted;

type Field = fn(&mut Physics) -> &mut f64;

/// The constants that are fitted.
pub const CONSTANTS: [(&str, Field); 6] = [
    ("mu_sliding", |physics| &mut physics.mu_sliding),
    ("mu_rolling", |physics| &mut physics.mu_rolling),
    ("mu_spinning", |physics| &mut physics.mu_spinning),
    ("e_cushion", |physics| &mut physics.e_cushion),
    ("mu_cushion", |physics| &mut physics.mu_cushion),
    ("e_ball", |physics| &mut physics.e_ball),
];

/// The logarithm of each constant over the world's own.
pub type Scales = [f64; CONSTANTS.len()];

/// A shot's own parameters begin with the time of the stroke, the speed and the direction in which the ball sets off,
/// and the cue's elevation, side and top. The starting place of each ball that moves follows.
const STROKE: usize = 6;
const ELEVATION: usize = 3;
const SIDE: usize = 4;
const TOP: usize = 5;

/// What is expected of a stroke's elevation, side and top before the tracks say more, as standard deviations about
/// zero; and likewise of the scales.
const STROKE_PRIOR: [f64; 3] = [0.05, 0.4, 0.4];
const SCALE_PRIOR: f64 = 0.25;

/// The elevations, sides and tops from which a shot is fitted. A ball's first few frames say little of them, and once
/// a bounce has been fitted with the wrong spin, small steps do not lead to the right one.
const FIRST_GUESSES: [[f64; 3]; 5] = [
    [0.02, 0.0, 0.0],
    [0.04, 0.1, 0.25],
    [0.04, -0.1, -0.25],
    [0.01, -0.1, 0.25],
    [0.01, 0.1, -0.25],
];

/// The elevations and sides to start again from, when a fit goes astray. Neither shows much before the first bounce.
const RESTARTS: [[f64; 2]; 8] = [
    [0.01, 0.15],
    [0.01, -0.15],
    [0.05, 0.15],
    [0.05, -0.15],
    [0.03, 0.0],
    [0.03, 0.35],
    [0.03, -0.35],
    [0.12, 0.0],
];

/// The most stages of one fit at which those are tried.
const MOST_RESTARTS: usize = 4;

/// By how much the stretch of time that is fitted grows at each stage.
const GROWTH: f64 = 1.4;

/// A ball has moved once it is this many deviations of the noise from where it was.
const MOVED: f64 = 8.0;

/// A residual of more than so many deviations counts in proportion to its size, and not to its square.
const ROBUST: f64 = 5.0;

/// A trial of a shot with more events than this is given up.
const MOST_EVENTS: u64 = 20_000;

pub fn scaled(physics: &Physics, scales: Scales) -> Physics {
    let mut physics = physics.clone();
    CONSTANTS
        .iter()
        .zip(scales)
        .for_each(|((_, field), scale)| *field(&mut physics) *= libm::exp(scale));
    physics
}

/// A shot's parameters, and how well they fit.
#[derive(Clone)]
pub struct Estimate {
    struck: usize,
    own: Vec<f64>,
    pub scales: Scales,
    /// The sum of the squared residuals.
    pub cost: f64,
    /// The root mean square distance from the tracks, in metres.
    pub error: f64,
}

impl Estimate {
    /// Whichever of the two fits better.
    pub fn or_better(self, other: Self) -> Self {
        if other.cost < self.cost { other } else { self }
    }
}

/// A tracked shot, with the table that it is simulated on.
pub struct Model<'a> {
    tracked: &'a TrackedShot,
    /// With the shot's balls where they were first seen.
    world: World,
    noise: f64,
    /// The balls that move, each with the time at which it is first seen to.
    movers: Vec<(usize, f64)>,
    /// The sightings of those.
    sightings: Vec<Sighting>,
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (level(a) - level(b)).norm()
}

impl<'a> Model<'a> {
    pub fn new(world: &World, tracked: &'a TrackedShot, noise: f64) -> Result<Self, Error> {
        let refused =
            |cause: String| Err(Error::Refused(format!("shot {}: {cause}", quoted(&tracked.name))));
        let (Some(like), Some([length, width]), true) =
            (world.balls().first(), world.table().size(), world.space().has_slate())
        else {
            return Err(Error::Refused(
                "a fit needs a table with cloth, and a ball to give the size of all".into(),
            ));
        };
        if let Some(Sighting { at, .. }) = tracked
            .sightings
            .iter()
            .find(|own| world.table().beyond_noses(level(own.at)) > 0.25 * width)
        {
            return refused(format!(
                "a ball is at {at:?}, far off the table of {length} by {width} m; measure in metres from \
                 a corner, with x along the table, or give a unit, as in `x (mm)`"
            ));
        }
        let (mut movers, mut starts) = (Vec::new(), Vec::new());
        for (ball, track) in (0..tracked.ids.len()).map(|ball| (ball, tracked.of(ball))) {
            // A misspelt name would otherwise put a ball that is not there in the way of the others.
            if track.len() == 1 {
                let (id, time) = (quoted(&tracked.ids[ball]), tracked.origin + track[0].time);
                return refused(format!(
                    "ball {id} is seen only once, at time {time:?}; correct its name, or remove that row"
                ));
            }
            let is_away = |own: &Sighting| distance(own.at, track[0].at) > MOVED * noise;
            let first = track.array_windows().position(|[a, b]| is_away(a) && is_away(b));
            movers.extend(first.map(|first| (ball, track[first].time)));
            let resting = &track[..first.map_or(track.len(), |first| first.div_ceil(2))];
            let mean = resting.iter().map(|own| level(own.at)).sum::<Vec3>() / resting.len() as f64;
            starts.push(Motion::at_rest(mean + UP * like.radius));
        }
        if movers.is_empty() {
            return refused("no ball moves".into());
        }
        let balls = tracked
            .ids
            .iter()
            .map(|id| Ball::new(id.as_str(), like.radius, like.mass, world.physics.clone()));
        let (balls, starts) = (Arc::new(balls.collect()), starts.into());
        let world = World { balls, starts, until: None, commands: Arc::default(), ..world.clone() };
        let sightings =
            tracked.sightings.iter().filter(|own| movers.iter().any(|mover| mover.0 == own.ball));
        Ok(Self { tracked, world, noise, sightings: sightings.copied().collect(), movers })
    }

    /// When a ball is first seen to have moved.
    fn first_motion(&self) -> f64 {
        self.movers.iter().map(|mover| mover.1).fold(f64::INFINITY, min)
    }

    /// The stroke that sends a ball off as the parameters say. Its tip never slips, since a search would be trapped
    /// among the miscues, where a wider offset gives no more spin.
    fn strike(&self, own: &[f64]) -> Strike {
        let unit =
            Strike::new(1.0, 0.0).with_elevation(own[ELEVATION]).with_offset(own[SIDE], own[TOP]);
        let offset = (unit.side * unit.side + unit.top * unit.top).sqrt();
        let unit = Strike { miscue_limit: max(unit.miscue_limit, offset), ..unit };
        let mut motion = self.world.starts.of(0);
        cue::strike(&self.world.balls[0], &mut motion, &unit);
        let squirt = libm::atan2(motion.velocity.y, motion.velocity.x);
        Strike { speed: own[1] / flat(motion.velocity).norm(), aim: own[2] - squirt, ..unit }
    }

    /// The balls at rest before the stroke, unless that is impossible. Noise can put a ball a little into a cushion or
    /// another ball, and it is moved out.
    fn start(&self, own: &[f64], scales: Scales) -> Option<Simulation> {
        let mut world = self.world.clone();
        world.physics = Arc::new(scaled(&world.physics, scales));
        if scales.iter().any(|scale| scale.abs() > 5.0)
            || max(world.physics.e_ball, world.physics.e_cushion) > 1.0
        {
            return None;
        }
        Arc::make_mut(&mut world.balls)
            .iter_mut()
            .for_each(|ball| ball.physics = world.physics.clone());
        let (radius, size) = (world.balls[0].radius, world.table.size()?);
        let starts = world.starts.whole_mut();
        for (&(ball, _), &at) in self.movers.iter().zip(own[STROKE..].as_chunks().0) {
            starts[ball].position = level(at) + UP * radius;
        }
        for ball in 0..starts.len() {
            let mut centre = starts[ball].position;
            for other in starts[..ball].iter().map(|start| start.position) {
                if (centre - other).norm() < 2.0 * radius {
                    centre = other + (centre - other).normalize() * (2.0 * radius);
                }
            }
            if world.table.rails.iter().any(|rail| rail.outline_distance(centre).0 < radius) {
                (0..2).for_each(|k| centre[k] = max(radius, min(centre[k], size[k] - radius)));
            }
            starts[ball].position = centre;
        }
        // Moving a ball out of one thing can put it into another.
        let span = 2.0 * radius - world.settings.tolerance;
        let has_room = |(ball, own): (usize, &Motion)| {
            starts[..ball].iter().all(|other| (own.position - other.position).norm() >= span)
        };
        let is_possible =
            starts.iter().enumerate().all(has_room) && own.iter().all(|x| x.is_finite());
        is_possible.then(|| Simulation::new(&world))
    }

    /// From each sighting up to the time `until` to the simulated ball, in metres.
    ///
    /// There are none for a stroke that comes after the ball was seen to move. A search that strayed there would find
    /// no slope to lead it back.
    fn misses(&self, struck: usize, own: &[f64], scales: Scales, until: f64) -> Option<Vec<Vec3>> {
        if own[0] >= self.first_motion() {
            return None;
        }
        let mut sim = self.start(own, scales)?;
        sim.strike(&self.tracked.ids[struck], self.strike(own)).ok()?;
        let sightings = self.sightings.iter().take_while(|sighting| sighting.time <= until);
        let miss = |sighting: &Sighting| {
            let time = max(0.0, sighting.time - own[0]);
            while sim.step_until(time).ok()?.is_some() {
                (sim.events() < MOST_EVENTS).then_some(())?;
            }
            Some(flat(sim.segments().of(sighting.ball).position_at(time)) - level(sighting.at))
        };
        sightings.map(miss).collect()
    }

    /// The residuals of a shot's own parameters, which the scales follow if they are to be fitted too.
    fn residuals(&self, struck: usize, x: &[f64], scales: Scales, until: f64) -> Option<Vec<f64>> {
        let (own, free) = x.split_at(STROKE + 2 * self.movers.len());
        let misses = self.misses(struck, own, free.try_into().unwrap_or(scales), until)?;
        let softened = misses.into_iter().map(|miss| miss / self.noise).flat_map(|miss| {
            let weight = (1.0 + miss.norm_squared() / (ROBUST * ROBUST)).sqrt().sqrt();
            [miss.x / weight, miss.y / weight]
        });
        let priors = own[ELEVATION..STROKE]
            .iter()
            .zip(STROKE_PRIOR)
            .map(|(value, deviation)| value / deviation);
        Some(softened.chain(priors).collect())
    }

    /// A first guess at the parameters from the first few centimetres of a ball's track, and the time that those end.
    /// `cue` has the elevation, side and top.
    fn guess(&self, struck: usize, cue: [f64; 3]) -> (Vec<f64>, f64) {
        let (track, start) = (self.tracked.of(struck), self.world.starts.of(struck).position);
        let range = |own: &Sighting| (level(own.at) - flat(start)).norm();
        let near = track.partition_point(|own| own.time < self.first_motion());
        let is_far = |&k: &usize| range(&track[k]) > range(&track[near]) + 2.0 * MOVED * self.noise;
        let (near, far) =
            (&track[near], &track[(near + 1..track.len()).find(is_far).unwrap_or(near + 1)]);
        let speed = max(0.01, (range(far) - range(near)) / (far.time - near.time));
        let line =
            level(if range(near) > 3.0 * MOVED * self.noise { near.at } else { far.at }) - start;
        let launch = [near.time - range(near) / speed, speed, libm::atan2(line.y, line.x)];
        let places = self.movers.iter().map(|&(ball, _)| self.world.starts.of(ball).position);
        (
            launch.into_iter().chain(cue).chain(places.flat_map(|at| [at.x, at.y])).collect(),
            far.time,
        )
    }

    /// Fits the shot from nothing, with the constants at `scales`, or if `is_free` starting there.
    pub fn fit(&self, scales: Scales, is_free: bool) -> Estimate {
        self.best_from(&FIRST_GUESSES[..1], scales, is_free)
    }

    /// Fits the shot from each of several first guesses, with the constants at `scales`, and takes the best.
    pub fn fit_thoroughly(&self, scales: Scales) -> Estimate {
        self.best_from(&FIRST_GUESSES, scales, false)
    }

    fn best_from(&self, cues: &[[f64; 3]], scales: Scales, is_free: bool) -> Estimate {
        // Of balls that are first seen to move in the same frame, any may be the one that was struck.
        let balls = self.movers.iter().filter(|own| own.1 == self.first_motion()).take(2);
        let fits = balls.flat_map(|&(struck, _)| {
            cues.iter().map(move |&cue| self.fit_in_stages(struck, cue, scales, is_free))
        });
        fits.reduce(Estimate::or_better).expect("some ball moves first")
    }

    /// Fits a stretch of the shot that grows from its first few frames to the whole.
    fn fit_in_stages(
        &self,
        struck: usize,
        cue: [f64; 3],
        scales: Scales,
        is_free: bool,
    ) -> Estimate {
        let (mut x, mut until) = self.guess(struck, cue);
        let (count, began) = (x.len(), min(x[0], self.first_motion() - 1e-3));
        x.extend(scales.iter().filter(|_| is_free));
        // The cost of a residual so far. It is 1 if noise is the only error.
        let (mut rate, mut restarts) = (1.0, 0);
        while self.sightings.last().is_some_and(|last| until < last.time) {
            until = began + GROWTH * (until - began);
            let residuals = |x: &[f64]| {
                let mut residuals = self.residuals(struck, x, scales, until)?;
                residuals.extend(x[count..].iter().map(|scale| scale / SCALE_PRIOR));
                Some(residuals)
            };
            let seen = 2.0 * self.sightings.partition_point(|own| own.time <= until) as f64;
            let expected = rate * (seen + 3.0 * (2.0 * seen).sqrt());
            let before = x.clone();
            let mut cost = minimise(&residuals, &mut x, ELEVATION, 6);
            restarts += usize::from(cost > expected);
            // The top that has been found may be wrong too, since it does not show while a ball slides straight.
            let tops = [before[TOP], cue[2]];
            for (top, [elevation, side]) in
                tops.into_iter().flat_map(|top| RESTARTS.map(|own| (top, own)))
            {
                if cost <= expected || restarts > MOST_RESTARTS {
                    break;
                }
                let mut other = before.clone();
                other[ELEVATION..STROKE].copy_from_slice(&[elevation, side, top]);
                let its_cost = minimise(&residuals, &mut other, ELEVATION, 10);
                if its_cost < cost {
                    (x, cost) = (other, its_cost);
                }
            }
            rate = max(1.0, cost / expected * rate);
        }
        let scales = x.split_off(count).try_into().unwrap_or(scales);
        self.adjust(&Estimate { struck, own: x, scales, cost: 0.0, error: 0.0 }, scales)
    }

    /// Fits the whole shot again from an estimate, with other constants.
    pub fn adjust(&self, from: &Estimate, scales: Scales) -> Estimate {
        let (struck, mut own) = (from.struck, from.own.clone());
        let cost = minimise(
            &|x| self.residuals(struck, x, scales, f64::INFINITY),
            &mut own,
            ELEVATION,
            12,
        );
        let error =
            self.misses(struck, &own, scales, f64::INFINITY).map_or(f64::INFINITY, |misses| {
                (misses.iter().map(Vec3::norm_squared).sum::<f64>() / misses.len() as f64).sqrt()
            });
        Estimate { struck, own, scales, cost, error }
    }

    /// What the shot says of the scales, whatever its stroke was.
    pub fn constants_normal(&self, at: &Estimate) -> Option<Normal> {
        let x = [&at.own[..], &at.scales].concat();
        let residuals = |x: &[f64]| self.residuals(at.struck, x, at.scales, f64::INFINITY);
        Some(Normal::at(&residuals, &x, &residuals(&x)?).without_first(at.own.len()))
    }

    pub fn report(&self, estimate: &Estimate, is_held_out: bool, is_outlier: bool) -> FittedShot {
        FittedShot {
            name: self.tracked.name.clone(),
            ball: self.tracked.ids[estimate.struck].clone(),
            time: self.tracked.origin + estimate.own[0],
            strike: self.strike(&estimate.own),
            error: estimate.error,
            is_held_out,
            is_outlier,
        }
    }
}
