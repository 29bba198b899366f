//! Commands: the only way in which a run is changed from outside. Each is worked out in full first, so one that
//! is refused changes nothing.

use std::sync::Arc;

use super::{drive, room};
use crate::engine::bodies::Bodies;
use crate::engine::broad::{BroadPhase, BroadPhaseKind};
use crate::engine::forces::heat;
use crate::engine::forces::ticker::Upset;
use crate::engine::resolution::Resolution;
use crate::engine::state::State;
use crate::laws::cue;
use crate::math::max;
use crate::model::{
    Ball, Command, Event, EventKind, Motion, MotionState, Parameter, Segment, WallMotion, check,
};

use crate::solver::tuning::GROWTH_STEP;

/// How many tolerances deep a command may put a ball into anything.
const DEEPEST: f64 = 0.5;

/// What a command will do.
pub struct Change {
    kind: EventKind,
    /// The ball that its event names.
    subject: Option<usize>,
    /// The balls to start again, and how.
    motions: Vec<(usize, Motion)>,
    /// The balls that are added, placed or given other properties, each with its index.
    balls: Vec<(usize, Ball)>,
    /// Whether the subject goes.
    removes: bool,
    /// The wall that takes another motion, by its place among those that can move.
    wall: Option<(usize, WallMotion)>,
}

/// Works out what a command would do now, or why it cannot be done.
pub fn prepare(command: &Command, state: &mut State, broad: &BroadPhase) -> Result<Change, String> {
    command.check()?;
    let id = match command {
        Command::Add { ball, .. } => Some(ball.id()),
        Command::Set { ball, .. } => ball.as_deref(),
        Command::Strike { ball, .. }
        | Command::SetVelocity { ball, .. }
        | Command::Move { ball, .. }
        | Command::Remove { ball } => Some(ball.as_str()),
        Command::MoveWall { .. } => None,
    };
    let latest = id.and_then(|id| state.roster.find(&state.bodies.balls, id));
    let State { world, bodies, .. } = &*state;
    let existing = latest.filter(|&ball| bodies.segment(ball).state != MotionState::Removed);
    let subject = || existing.ok_or_else(|| format!("there is no ball {:?}", id.unwrap_or("")));
    Ok(match command {
        Command::Strike { strike, .. } => {
            let index = free(bodies, subject()?)?;
            let (ball, before) = (&bodies.balls[index], bodies.motion(index));
            let mut motion = before;
            state.laws().cue_impact(ball, &mut motion, strike);
            let kind =
                if cue::miscues(ball, strike) { EventKind::Miscue } else { EventKind::Strike };
            Change { kind, ..Change::of(index, Motion { position: before.position, ..motion }) }
        }
        Command::SetVelocity { velocity, spin, .. } => {
            let index = free(bodies, subject()?)?;
            let motion = Motion { velocity: *velocity, spin: *spin, ..bodies.motion(index) };
            if *spin != crate::math::ZERO && !bodies.balls[index].turns() {
                return Err("neither a point particle nor a growing ball can spin".into());
            }
            Change::of(index, allowed(bodies, motion)?)
        }
        Command::Add { ball, motion } => {
            if existing.is_some() {
                return Err(format!(
                    "there is already a ball {:?}; give the new one another id",
                    ball.id
                ));
            }
            let (material, parts) = (ball.material(), &world.sandbox);
            let breaks = material.integrity.is_some() || material.strength.is_some();
            let yields = material.young.is_some() || material.strength.is_some();
            if (breaks && parts.fracture.is_none()) || (yields && !parts.yielding) {
                return Err(format!(
                    "ball {:?} is soft or breakable, and this world began with no such ball",
                    ball.id
                ));
            }
            if ball.physics.motion_model.floats() != bodies.space.is_volume() {
                return Err(format!(
                    "ball {:?} has the physics of another profile; take those of the world",
                    ball.id
                ));
            }
            if pushes_test_particle(state, ball) {
                return Err(format!("ball {:?}: {}", ball.id, check::NEEDS_MASS));
            }
            can_grow(bodies, ball)?;
            Change::placing(bodies, broad, (bodies.count(), ball), allowed(bodies, *motion)?)?
        }
        Command::Move { position, .. } => {
            let index = subject()?;
            Change::placing(
                bodies,
                broad,
                (index, &bodies.ball_now(index)),
                Motion::at_rest(*position),
            )?
        }
        Command::Remove { .. } => {
            Change { removes: true, ..Change::new(Some(subject()?), Vec::new()) }
        }
        Command::Set { ball, parameter, value } => {
            if *parameter == Parameter::Gravity && bodies.space.is_volume() {
                return Err(crate::model::check::NO_GRAVITY.into());
            }
            let subject = ball.is_some().then(subject).transpose()?;
            let change = Change::setting(bodies, subject, *parameter, *value);
            if matches!(
                parameter,
                Parameter::Radius | Parameter::CushionHeight | Parameter::CushionRatio
            ) {
                change.check_resized(state, broad)?;
            }
            if *parameter == Parameter::Growth {
                change.balls.iter().try_for_each(|(_, ball)| can_grow(bodies, ball))?;
            }
            change
        }
        Command::MoveWall { wall, motion } => {
            let obstacles = &bodies.walls.obstacles;
            let drive = obstacles.drive_named(wall).ok_or_else(|| {
                format!("there is no wall {wall:?} that can move; give an obstacle that `id`, and a `motion`")
            })?;
            let own = obstacles.edges[..obstacles.originals]
                .iter()
                .filter(|edge| edge.drive == Some(drive as u32));
            let offset = bodies.walls.drives.0[drive].offset_at(bodies.now);
            motion
                .check(own.map(|edge| edge.solid), offset, bodies.space)
                .map_err(|(_, why)| why)?;
            Change { wall: Some((drive, *motion)), ..Change::new(None, Vec::new()) }
        }
    })
}

/// Whether a `new` ball is a test particle that a force would push, or is soft and would push one.
fn pushes_test_particle(State { world, bodies, .. }: &State, new: &Ball) -> bool {
    let is_test = |ball: &Ball| ball.mass == 0.0 && !ball.pinned;
    let is_either = |ball: &&Ball| ball.physics.collisions && (is_test(ball) || ball.is_soft());
    // The two never mix, so the first of either tells which the world has.
    let differs =
        || bodies.balls.iter().find(is_either).is_some_and(|old| is_test(old) != is_test(new));
    (is_test(new) && world.has_bare_forces())
        || (world.sandbox.yielding && is_either(&new) && differs())
}

/// Carries out a `command` that has been prepared, or reports why it was refused.
pub fn resolve(
    command: Command,
    change: Result<Change, String>,
    state: &mut State,
    out: &mut Resolution,
) {
    let now = state.bodies.now;
    // However many commands come at one time, they are no stall.
    (out.repeats, out.command) = (0, Some(command));
    let Change { kind, subject, motions, balls, removes, wall } = match change {
        Ok(change) => change,
        Err(reason) => {
            out.refusal = Some(reason);
            return out.events.push(Event::new(now, EventKind::Refused, None));
        }
    };
    let moves_forces = match &out.command {
        Some(Command::Set { parameter, .. }) => {
            matches!(parameter, Parameter::Mass | Parameter::Radius)
        }
        _ => !balls.is_empty() || removes,
    };
    if let Some(pace) = &mut state.ticker.pace {
        pace.jumped |= moves_forces;
    }
    if !balls.is_empty() {
        replace_balls(balls, &motions, state, out);
    }
    state.ticker.resume(now);
    if let Some((drive, motion)) = wall {
        drive::set_motion(state, out, drive, motion);
    }
    motions.iter().for_each(|&(ball, _)| state.wake_if_pinned(out, ball));
    motions.into_iter().for_each(|(ball, motion)| state.restart(out, ball, motion));
    if let (Some(ball), Some(Command::SetVelocity { .. } | Command::Move { .. })) =
        (subject, &out.command)
    {
        state.ticker.note(Upset::Reset { time: now, ball: ball as u32 });
    }
    if let Some(ball) = subject.filter(|_| removes) {
        state.take_out(out, ball, MotionState::Removed);
    }
    out.events.push(Event::new(now, kind, subject.map(|ball| ball as u32)));
}

/// Puts `balls` in the places of those with their indices, or after the last. Those in play will begin `motions`.
fn replace_balls(
    balls: Vec<(usize, Ball)>,
    motions: &[(usize, Motion)],
    state: &mut State,
    out: &mut Resolution,
) {
    let (now, count) = (state.bodies.now, state.bodies.count());
    // The heat of the segments that end here is that of the balls as they were.
    let heated = if state.keeps_heat { count } else { 0 };
    for &(ball, _) in motions.iter().filter(|&&(ball, _)| ball < heated) {
        let former = state.bodies.segments.of(ball);
        heat::end_segment(state, out, ball, &former);
        state.bodies.segments.set(ball, Segment::still(now, former.position_at(now), former.state));
    }
    // The line of a gas has a copy of its ball's radius and mass.
    state.bodies.segments.whole_mut();
    for (index, ball) in balls {
        if index < count {
            let own = &mut Arc::make_mut(&mut state.bodies.balls)[index];
            *own = Ball { temperature: own.temperature, ..ball };
            state.bodies.note_changed(index);
        } else {
            state.bodies.push(ball, motions[0].1.position);
        }
    }
    state.drift.break_off();
    state.make_room();
    out.change_balls(state.bodies.count());
}

impl Change {
    fn new(subject: Option<usize>, motions: Vec<(usize, Motion)>) -> Self {
        Self {
            kind: EventKind::Command,
            subject,
            motions,
            balls: Vec::new(),
            removes: false,
            wall: None,
        }
    }

    fn of(ball: usize, motion: Motion) -> Self {
        Self::new(Some(ball), vec![(ball, motion)])
    }

    /// Puts a ball where `motion` says, and no lower than the cloth.
    fn placing(
        bodies: &Bodies,
        broad: &BroadPhase,
        (index, ball): (usize, &Ball),
        mut motion: Motion,
    ) -> Result<Self, String> {
        let radius = ball.radius;
        if !bodies.space.is_volume() {
            motion.position.z =
                if bodies.space.has_slate() { max(radius, motion.position.z) } else { radius };
        }
        room::check(bodies, broad, (index, ball), bodies.space.wrap(motion.position), DEEPEST)?;
        Ok(Self { balls: vec![(index, ball.clone())], ..Self::of(index, motion) })
    }

    /// Sets a parameter of one ball, or of all.
    fn setting(bodies: &Bodies, subject: Option<usize>, parameter: Parameter, value: f64) -> Self {
        let mut change = Self::new(subject, Vec::new());
        for index in subject.map_or(0..bodies.count(), |index| index..index + 1) {
            let (mut ball, mut motion) = (bodies.ball_now(index), bodies.motion(index));
            let mut physics = (*ball.physics).clone();
            parameter.set(&mut physics, value);
            // Neighbours in the list that shared their physics go on sharing it.
            let before =
                change.balls.last().map_or(&bodies.balls[index.saturating_sub(1)], |own| &own.1);
            ball.physics =
                if *before.physics == physics { before.physics.clone() } else { Arc::new(physics) };
            match parameter {
                Parameter::Mass => ball.mass = value,
                Parameter::Radius if bodies.space.is_volume() => ball.radius = value,
                Parameter::Radius => {
                    motion.position.z = value + max(0.0, motion.position.z - ball.radius);
                    ball.radius = value;
                }
                Parameter::Growth if subject.is_some() || !ball.pinned => ball.growth = value,
                _ => {}
            }
            change.balls.push((index, ball));
            change.motions.extend(bodies.is_in_play(index).then_some((index, motion)));
        }
        change
    }

    /// Says why its balls have no room at their new sizes.
    fn check_resized(&self, state: &State, broad: &BroadPhase) -> Result<(), String> {
        if let ([(index, ball)], [(_, motion)]) = (&self.balls[..], &self.motions[..]) {
            return room::check(&state.bodies, broad, (*index, ball), motion.position, DEEPEST);
        }
        if self.motions.is_empty() {
            return Ok(());
        }
        // All have changed, so each must be tried against the others' new sizes.
        let mut trial = state.bodies.clone();
        trial.balls = Arc::new(self.balls.iter().map(|(_, ball)| ball.clone()).collect());
        for &(ball, Motion { position, .. }) in &self.motions {
            trial.note_changed(ball);
            trial.segments.whole_mut()[ball] =
                Segment::still(trial.now, position, MotionState::Stationary);
        }
        let mut broad = BroadPhase::new(BroadPhaseKind::Automatic);
        broad.rebuild(&state.world, &mut trial);
        self.motions.iter().try_for_each(|&(ball, motion)| {
            room::check(&trial, &broad, (ball, &trial.balls[ball]), motion.position, DEEPEST)
        })
    }
}

/// Says why `ball` cannot have its growth here.
fn can_grow(bodies: &Bodies, ball: &Ball) -> Result<(), String> {
    if ball.growth == 0.0 {
        return Ok(());
    }
    let on_cloth = if bodies.space.has_slate() { check::on_cloth(ball) } else { Ok(()) };
    let among_seams = if bodies.seams.is_empty() {
        Ok(())
    } else {
        Err(("growth", check::GROWTH_AT_SEAMS.into()))
    };
    let checked =
        check::ball(ball, &Motion::at_rest(crate::math::ZERO)).and(on_cloth).and(among_seams);
    checked.map_err(|(_, why)| format!("ball {:?}: {why}", ball.id))?;
    if 4.0 * ((1.0 + GROWTH_STEP) * ball.radius + bodies.settings.skin())
        >= bodies.space.least_period()
    {
        return Err(format!("ball {:?} has no room to grow in the periodic box", ball.id));
    }
    Ok(())
}

/// `ball`, if it can be set moving.
fn free(bodies: &Bodies, ball: usize) -> Result<usize, String> {
    let id = &bodies.balls[ball].id;
    match bodies.segment(ball).state {
        _ if bodies.balls[ball].pinned => {
            Err(format!("ball {id:?} is pinned, and cannot be set moving"))
        }
        state if state.in_play() => Ok(ball),
        state => {
            Err(format!("ball {id:?} is {}; move it back on to the table first", state.name()))
        }
    }
}

/// `motion`, if the space has room for it.
fn allowed(bodies: &Bodies, motion: Motion) -> Result<Motion, String> {
    let planar = motion.velocity.z == 0.0 && motion.spin.x == 0.0 && motion.spin.y == 0.0;
    if planar || !bodies.space.is_planar() {
        return Ok(motion);
    }
    Err("in simple2d a ball has no vertical velocity, and spins only about the vertical".into())
}
