//! The field's ticks: when they come, and what they may do.

use std::collections::BTreeSet;

use super::parts::varies;
use super::report::Check;
use super::resolution::Change;
use super::track::{ROUNDING, Track};
use super::worst::Worst;

use crate::model::{Event, EventKind, Field, World};

#[derive(Clone, Debug)]
pub(super) struct Ticks {
    field: Field,
    /// Whether a kick is velocity Verlet's alone, and shows in the change of the field.
    plain: bool,
    /// The number of the latest tick, where the step is stated.
    latest: f64,
    /// The balls that have had an impact or a command since the tick before, which their kicks allow for.
    upset: BTreeSet<usize>,
    /// The time of the latest tick, and the seconds over which it kicked.
    time: f64,
    pub elapsed: f64,
}

impl Ticks {
    /// For an audit that begins at `time`. `None` for a world that has no ticks.
    pub fn new(world: &World, time: f64, balls: usize) -> Option<Self> {
        let field = *world.ticking()?;
        let varying = world.zones().iter().any(|zone| varies(&zone.effect));
        let plain = !varying && field.speed_limit.is_none();
        // Any ball may have had an impact before the audit began.
        let upset = (0..if time > 0.0 { balls } else { 0 }).collect();
        Some(Self { field, plain, latest: -1.0, upset, time, elapsed: 0.0 })
    }

    /// The time over which a tick kicks a ball with the change in its field, if that is all that it does.
    pub fn kick_span(&self, Track { body, segment, .. }: &Track) -> Option<f64> {
        let is_slow = segment.velocity.norm() + segment.field.norm() * self.elapsed
            < 0.5 * self.field.top_speed();
        let plain = self.plain && is_slow && !self.upset.contains(&(body.index as usize));
        self.field.fixed_step().filter(|_| plain).map(|_| 0.5 * self.elapsed)
    }

    /// Takes an event that is no tick.
    pub fn note_upset(&mut self, event: &Event) {
        use EventKind::{BallBall, Blocked, Command, Cushion, Merge, Thermostat};
        if matches!(event.kind, BallBall | Blocked | Command | Cushion | Merge | Thermostat) {
            self.upset.extend(event.balls());
        }
    }

    /// Forgets the impacts that the latest tick has allowed for.
    pub fn end_tick(&mut self) {
        self.upset.clear();
    }

    /// Takes a tick. With a stated step, it comes at a whole number of them, and only once.
    pub fn note(&mut self, time: f64, worst: &mut Worst) {
        self.elapsed = time - std::mem::replace(&mut self.time, time);
        let Some(step) = self.field.fixed_step() else { return };
        self.elapsed = if time > 0.0 { step } else { 0.0 };
        let number = (time / step).round();
        let again = std::mem::replace(&mut self.latest, number) >= number;
        let astray = if again { step } else { (time - number * step).abs() };
        worst.note(Check::Tick, astray, ROUNDING * time, time, &[]);
    }

    /// Every ball is checked up to each tick, so no stretch of a moving ball spans the time of one.
    pub fn check_stretch(&self, track: &Track, time: f64, worst: &mut Worst) {
        let (Some(step), rounding) = (self.field.fixed_step(), ROUNDING * time) else { return };
        let due = (((track.checked + rounding) / step).floor() + 1.0) * step;
        worst.note(Check::Tick, time - due, rounding, due, &[track.body.index]);
    }

    /// A free ball's kick is half a step of the change in its field.
    pub fn check_kick(
        &self,
        Change { before, after, .. }: &Change,
        time: f64,
        noise: f64,
        worst: &mut Worst,
    ) {
        let (old, new) = (&before.segment, &after.segment);
        if let Some(span) = self.kick_span(before).and(self.kick_span(after))
            && before.in_play()
            && after.in_play()
            && !old.held
            && !new.held
        {
            let wrong = after.body.unborne(new.velocity - old.velocity_at(time))
                - (new.field - old.field) * span;
            let rounding = ROUNDING
                * (before.speed_scale(time)
                    + self.field.step * (new.field.norm() + old.field.norm()));
            worst.note(Check::Kick, wrong.norm(), noise + rounding, time, &[after.body.index]);
        }
    }

    /// After a tick, a ball is gone if it is beyond the cull radius, and `culled` only then.
    pub fn check_cull(&self, track: &Track, culled: bool, time: f64, worst: &mut Worst) {
        if culled || (track.in_play() && !track.body.pinned && self.field.cull_radius.is_some()) {
            let radius = self.field.cull_radius.unwrap_or(f64::INFINITY);
            let beyond = track.body.unborne(track.segment.position_at(time)).norm() - radius;
            let limit = worst.tolerance() + track.blur(time);
            worst.note(
                Check::Bounds,
                if culled { -beyond } else { beyond },
                limit,
                time,
                &[track.body.index],
            );
        }
    }
}
