//! Twins that test for truth: worlds that differ only in what cannot matter, and so must agree over a short run.
//!
//! Many drawn worlds are chaotic, or balanced on an edge. So the run ends before any contact that is not a lone
//! impact, and a disagreement counts only if the world answers calmly to a nudge that is larger than any error.

use std::sync::Arc;

use super::trial::{Broken, Failure, Subject};
use crate::engine::BroadPhaseKind;
use crate::math::random::Random;
use crate::math::{Vec3, ZERO, heading, largest, max, min};
use crate::model::{Ball, Command, EventKind, Field, Motion, World};

/// The most impacts, and the most events, in the short run.
const IMPACTS: usize = 4;
const EVENTS: u64 = 200;

/// The run ends at least this share of the time away from any impact, which a twin may have a little sooner or later.
const CLEAR: f64 = 0.1;

/// A twin that needs more events than this is passed over.
const TWIN_EVENTS: u64 = 20_000;

/// The difference allowed in a velocity, as a share of the largest change of any. Each step may err by a
/// hundredth of that or less, and impacts multiply an error.
const ALLOWED: f64 = 0.02;

/// The nudges tried, and their size as a share of the largest change of a velocity.
const NUDGES: usize = 8;
const NUDGE: f64 = 2e-3;

/// How many times faster, farther or later a twin's addition is than anything in the world.
const FAR: f64 = 1e3;

/// The id of the ball that a twin adds.
const FAR_BODY: &str = "far";

/// What a twin changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It has one more body, which is far, fast, and exerts no force.
    FarBody,
    /// All of it drifts at one velocity.
    Drift,
    LaterEnd,
    /// Its accuracy is ten times as fine.
    FinerSteps,
}

/// The short run of a world.
#[derive(Clone, Copy, Default)]
struct Run {
    end: f64,
    /// The seconds from its end to the next impact, if one is known.
    margin: f64,
    /// The largest change of any ball's velocity, summed over its course, and the largest speed.
    change: f64,
    speed: f64,
}

impl Run {
    /// It ends half way between two resolutions. `None` if nothing happens that can be compared.
    fn of(subject: &impl Subject, world: &World) -> Option<Self> {
        use EventKind::{
            BallBall, Command, Cushion, Enter, Leave, Miscue, Strike, Tick, Transition, Wrap,
        };
        let mut sim = subject.start(world, BroadPhaseKind::Automatic);
        let (mut run, mut last) = (Self::default(), 0.0);
        let (mut impacts, mut found) = (Vec::new(), Vec::new());
        let mut courses: Vec<(Vec3, f64)> =
            world.starts.iter().map(|start| (start.velocity, 0.0)).collect();
        loop {
            let event = sim.step_until(world.until.unwrap_or(1e50)).ok()?;
            let time = event.map_or(world.until.unwrap_or(2.0 * last), |event| event.time);
            if time > 1.001 * last {
                found.push(Self { end: 0.5 * (last + time), ..run });
            }
            let is_simple = event.is_some_and(|event| match event.kind {
                BallBall | Cushion => event.contacts == 1 && event.remaining == 0,
                // A slow ball crosses an edge anywhere within a tolerance of it.
                Enter | Leave => event.balls().all(|ball| {
                    sim.segments().of(ball).velocity.norm() > 10.0 * world.settings.v_low
                }),
                kind => [Command, Miscue, Strike, Tick, Transition, Wrap].contains(&kind),
            });
            impacts.extend(event.filter(|event| event.impulse > 0.0).map(|_| time));
            if !is_simple || impacts.len() > IMPACTS || sim.events() > EVENTS {
                let next = |run: Self| {
                    impacts.iter().copied().find(|&time| time > run.end).unwrap_or(f64::INFINITY)
                };
                let is_clear = |run: &Self| {
                    impacts.iter().chain([&time]).all(|time| (time - run.end).abs() > CLEAR * time)
                };
                return found
                    .into_iter()
                    .rfind(is_clear)
                    .map(|run| Self { margin: next(run) - run.end, ..run })
                    .filter(|run| run.change > 1e-6 * (run.speed + world.settings.v_low))
                    // No place is known more closely.
                    .filter(|run| run.speed * run.end > world.settings.tolerance);
            }
            let added = sim.segments().iter().skip(courses.len());
            courses.extend(added.map(|segment| (segment.velocity, 0.0)));
            for ((before, change), segment) in courses.iter_mut().zip(sim.segments().iter()) {
                let velocity = segment.velocity_at(time);
                run.speed = max(run.speed, max(velocity.norm(), before.norm()));
                *change += (velocity - std::mem::replace(before, velocity)).norm();
                run.change = max(run.change, *change);
            }
            last = time;
        }
    }

    /// The velocity at its end, less `drift`, of each ball of `world` but the far body.
    fn velocities(&self, subject: &impl Subject, world: &World, drift: Vec3) -> Option<Vec<Vec3>> {
        let far = world.balls.iter().position(|ball| &*ball.id == FAR_BODY);
        let counts = |ball: usize| Some(ball) != far;
        let mut sim = subject.start(world, BroadPhaseKind::Automatic);
        while let Some(event) = sim.step_until(self.end).ok()? {
            // These are found only at ticks, and so may fall on either side of the end.
            let is_threshold =
                matches!(event.kind, EventKind::Cull | EventKind::Shatter | EventKind::Snap);
            if sim.events() > TWIN_EVENTS || (is_threshold && event.balls().any(counts)) {
                return None;
            }
        }
        let balls = (0..sim.segments().len()).filter(|&ball| counts(ball));
        Some(balls.map(|ball| sim.segments().of(ball).velocity_at(self.end) - drift).collect())
    }
}

/// `world`, scaled afresh, with `add` added to the velocity of each free ball, and of each that a command adds.
fn with_velocities(world: &World, mut add: impl FnMut() -> Vec3) -> Option<World> {
    let mut builder = world.to_builder();
    for (ball, _) in
        builder.balls.iter_mut().zip(world.balls.iter()).filter(|(_, ball)| !ball.pinned)
    {
        ball.velocity += add();
    }
    for (_, command) in &mut builder.commands {
        if let Command::Add { ball, motion } = command
            && !ball.pinned
        {
            motion.velocity += add();
        }
    }
    builder.build().ok()
}

/// `world` with each velocity changed by this `speed`, in any direction. Fuzz case: `touching-balls-that-merge`.
fn nudged(world: &World, speed: f64, random: &mut Random) -> Option<World> {
    with_velocities(world, || random.gaussian(world.space().axes()).normalize() * speed)
}

impl Change {
    /// The twin and its drift, if this change cannot matter to `world`.
    fn twin(self, world: &World, run: &Run) -> Option<(World, Vec3)> {
        let (builder, field) = (world.to_builder(), world.field.unwrap_or(Field::new(0.0)));
        let twin = match self {
            Self::FarBody => {
                let first = world.balls.first()?;
                let mass = if field.gravity.is_some() { 0.0 } else { first.mass };
                let mut ball = Ball::new(FAR_BODY, first.radius, mass, first.physics.clone());
                Arc::make_mut(&mut ball.physics).collisions = false;
                let reach =
                    world.starts.iter().fold(0.0, |most, start| max(most, largest(start.position)));
                let position = Vec3::new(FAR * reach, 0.0, ball.radius);
                let velocity = Vec3::x() * min(FAR * run.speed, 0.5 * field.top_speed());
                builder.ball((ball, Motion { velocity, ..Motion::at_rest(position) }))
            }
            Self::Drift => {
                let has_frame = world.space().has_slate()
                    || !(world.table.rails.is_empty()
                        && world.obstacles.list.is_empty()
                        && world.zones().is_empty())
                    || !(world.sandbox.formulas.is_empty() && world.commands.is_empty())
                    || field.speed_limit.or(field.cull_radius).is_some()
                    || 2.0 * FAR * run.speed > field.top_speed()
                    || world.balls.iter().any(|ball| ball.pinned);
                let drift = heading(1.0) * (FAR * run.change);
                return with_velocities(world, || drift)
                    .filter(|_| !has_frame)
                    .map(|twin| (twin, drift));
            }
            Self::LaterEnd => builder.until(FAR * world.until.unwrap_or(run.end)),
            Self::FinerSteps => {
                world.ticking().filter(|field| field.fixed_step().is_none())?;
                builder.field(Field { accuracy: 0.1 * field.accuracy, ..field })
            }
        };
        // Whether a uniform field is held to the speed of light depends on the end time.
        let twin = twin
            .build()
            .ok()
            .filter(|twin| twin.ticking().is_some() == world.ticking().is_some())?;
        Some((twin, ZERO))
    }
}

/// Compares a world with each twin that it can have. Returns how many those were.
pub fn check(subject: &impl Subject, world: &World) -> Result<u64, Failure> {
    // A ball's temperature is that of its latest event, so ticks can change what melting or a formula makes of it.
    let feels_heat = world.sandbox.heats()
        && (!world.sandbox.formulas.is_empty()
            || world.balls.iter().any(|ball| ball.material().melting.is_some()));
    // A twin draws other random numbers from a heat bath.
    let is_bathed =
        world.thermostat().is_some() || world.obstacles().iter().any(|own| own.kt.is_some());
    // A wall that outruns the speed limit sends balls off too fast, and they are slowed at the next tick.
    let limit = world.field.and_then(|field| field.speed_limit).unwrap_or(f64::INFINITY);
    let is_outrun = world.wall_motions().any(|motion| motion.top_speed() > limit);
    let Some(run) = Run::of(subject, world).filter(|_| !(feels_heat || is_bathed || is_outrun))
    else {
        return Ok(0);
    };
    let Some(own) = run.velocities(subject, world, ZERO) else { return Ok(0) };
    let difference = |other: &World, drift| {
        let theirs = run.velocities(subject, other, drift)?;
        Some(
            own.iter().zip(theirs).fold(0.0, |most, (a, b)| max(most, (a - b).norm())) / run.change,
        )
    };
    let mut compared = 0;
    for change in [Change::FarBody, Change::Drift, Change::LaterEnd, Change::FinerSteps] {
        // An impact may come sooner by the time that it takes to cross the tolerance.
        let is_fair = |(twin, _): &(World, Vec3)| twin.settings.tolerance < run.margin * run.change;
        let found = change
            .twin(world, &run)
            .filter(is_fair)
            .and_then(|(twin, drift)| difference(&twin, drift));
        compared += u64::from(found.is_some());
        // A weak force need not be followed more closely than the speed that it acts on.
        let stepping = world.ticking().map_or(0.0, |field| field.accuracy * run.speed / run.change);
        let Some(found) = found.filter(|&found| found > ALLOWED + 16.0 * stepping) else {
            continue;
        };
        let mut random = Random::new(world.seed, 1);
        let is_calm = (0..NUDGES).all(|_| {
            let nudged = nudged(world, NUDGE * run.change, &mut random);
            nudged.and_then(|nudged| difference(&nudged, ZERO)).is_some_and(|own| own < ALLOWED)
        });
        if is_calm {
            let detail = format!(
                "the {change:?} twin differs at {:?} s by {found:.3} of the largest change of velocity",
                run.end
            );
            return Err(Failure { broken: Broken::Truth(change), detail, time: 2.0 * run.end });
        }
    }
    Ok(compared)
}
