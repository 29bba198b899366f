//! The checks across one resolution: what its events may do to the balls that it restarts.

use super::energy::{Energy, TRACE};
use super::fracture::{check_fragments, check_merger, check_momenta};
use super::heat::{Accounts, Due};
use super::parts::Parts;
use super::report::{Check, Loss, Work};
use super::space::Space;
use super::ticks::Ticks;
use super::track::{ROUNDING, Track};
use super::worst::Worst;
use crate::math::{ZERO, max, min};
use crate::model::{
    Ball, Command, Event, EventKind, MotionState, Parameter, Partner, Settings, Solver,
};

/// A change of speed by this share of `v_low` is noise.
pub(super) const SPEED_NOISE: f64 = 1e-9;
/// A jump by this share of the contact tolerance is noise.
const JUMP_NOISE: f64 = 1e-6;
/// An impact may gain this share of its own balls' kinetic energy, by rounding.
const IMPACT_NOISE: f64 = 1e-12;

/// The share of damping's loss that may differ when it is worked out again.
const DAMPING_NOISE: f64 = 1e-6;

/// A ball that was given a new segment.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub before: Track,
    pub after: Track,
    /// Whether a command may put this ball anywhere.
    pub placed: bool,
}

impl Change {
    /// Whether it comes into play other than by a command.
    fn appears(&self) -> bool {
        self.after.in_play() && !self.before.in_play() && !self.placed
    }

    /// Books a free ball's kick to the forces whose change caused it. Returns the work that is no one's.
    fn book_kick(&self, context: &Context, energy: &mut Energy) -> f64 {
        let (body, time) = (&self.after.body, context.time);
        let (from, to) = (self.before.segment.at(time), self.after.segment.at(time));
        let momentum = (from.velocity + to.velocity) * (0.5 * body.mass);
        let mut rest = self.gain(time)[0];
        if let Some(parts) = context.parts.filter(|_| time > 0.0 && !body.pinned) {
            // Only soft contacts turn a ball at a tick.
            let turning = body.turning_gain(&from, &to);
            let pushes = parts.kicks(body.index).map(|(by, kick)| (by, kick.dot(&momentum)));
            let rubs = parts.census.world.sandbox.yielding.then_some((Work::Soft, turning));
            for (by, joules) in pushes.chain(rubs) {
                energy.book_work(by, joules);
                rest -= joules;
            }
        }
        if context.remainder == Work::Kicks {
            return rest;
        }
        energy.book_work(context.remainder, rest);
        0.0
    }

    /// What the energies of motion and spin gain, and what that of height does.
    pub fn gain(&self, time: f64) -> [f64; 2] {
        let Self { before, after, .. } = self;
        if before.in_play()
            && after.in_play()
            && (before.body == after.body
                || (before.body.growth > 0.0 && before.body.mass == after.body.mass))
        {
            let (from, to) = (before.segment.at(time), after.segment.at(time));
            let lift = after.body.weight() * (to.position.z - from.position.z);
            return [after.body.kinetic_gain(&from, &to), lift];
        }
        let [from, to] = [before, after].map(|track| track.energies(time));
        [to[0] + to[1] - from[0] - from[1], to[2] - from[2]]
    }
}

/// What stands around a resolution when it ends.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub time: f64,
    /// If not, events that have not come may explain what those that have cannot.
    pub whole: bool,
    pub settings: Settings,
    pub space: Space,
    /// Whether the world has zones, which fragments enter only after they are made.
    pub zoned: bool,
    /// The periodic zones across whose seams balls can meet, which keeps no angular momentum.
    pub seams: &'a [crate::math::boxes::Bounds<3>],
    pub ticks: Option<&'a Ticks>,
    pub parts: Option<&'a Parts>,
    /// Whose is the part of a kick that `parts` do not explain.
    pub remainder: Work,
    /// The joules that walls, heat and growth gave at this instant.
    pub supplied: f64,
    /// The speed of the fastest wall.
    pub wall_speed: f64,
    pub tracks: &'a [Track],
    pub balls: &'a [Ball],
}

/// The events of one resolution, as far as they have come.
#[derive(Clone, Debug, Default)]
pub(super) struct Resolution {
    /// In the order of the balls.
    pub changes: Vec<Change>,
    /// A bit for each kind of event.
    kinds: u64,
    /// The balls that an event removes, or carries across a periodic zone, each with that event's kind.
    fates: Vec<(u32, EventKind)>,
    /// Whether a rail, an obstacle or a pinned ball takes part.
    touches_fixed: bool,
    /// Whether it is an impact that reaches across gaps: a shared one, or a volley.
    is_shared: bool,
    /// The solver's rounds and contacts, each of which adds rounding error.
    work: f64,
    /// The impulses taken by balls, cushions and the slate.
    impulses: [f64; 3],
    /// The most energy that a command may put in, if there is a command.
    supply: Option<f64>,
    /// The ball that others have merged into.
    survivor: Option<u32>,
}

fn bits(kinds: &[EventKind]) -> u64 {
    kinds.iter().fold(0, |bits, &kind| bits | 1 << kind as u32)
}

/// Whether `command` may put the ball with this id somewhere else.
pub(super) fn places(command: &Command, id: &str) -> bool {
    match command {
        Command::Add { ball, .. } => ball.id == id,
        Command::Move { ball, .. } => ball == id,
        Command::Set { ball, parameter: Parameter::Radius, .. } => {
            ball.as_ref().is_none_or(|ball| ball == id)
        }
        _ => false,
    }
}

impl Resolution {
    pub fn add(&mut self, event: &Event, command: Option<&Command>, balls: &[Ball]) {
        use EventKind::{Annihilate, Cull, Shatter, Wrap};
        self.kinds |= bits(&[event.kind]);
        self.touches_fixed |= matches!(event.partner, Some(Partner::Rail(_) | Partner::Edge(_)))
            || event.balls().any(|index| balls.get(index).is_some_and(|ball| ball.pinned));
        self.is_shared |= matches!(event.solver, Solver::Hertz | Solver::Volley);
        self.work = max(self.work, f64::from(event.sweeps) + f64::from(event.contacts));
        match event.kind {
            EventKind::BallBall => self.impulses[0] += event.impulse.abs(),
            EventKind::Cushion => self.impulses[1] += event.impulse.abs(),
            EventKind::Slate => self.impulses[2] += event.impulse.abs(),
            _ => {}
        }
        if matches!(event.kind, Annihilate | Cull | Shatter)
            || matches!((event.kind, event.partner), (Wrap, Some(Partner::Zone(_))))
            || matches!(command, Some(Command::Remove { .. }))
        {
            self.fates.extend(event.ball.map(|ball| (ball, event.kind)));
        }
        if event.kind == EventKind::Merge {
            self.fates.extend(event.balls().skip(1).map(|ball| (ball as u32, event.kind)));
            self.survivor = event.ball;
        }
        if let Some(command) = command {
            self.supply = Some(match command {
                Command::Strike { strike, .. } => {
                    0.5 * strike.cue_mass * strike.speed * strike.speed
                }
                _ => f64::INFINITY,
            });
        }
    }

    pub fn change_of(&self, ball: u32) -> Option<&Change> {
        let place = self.changes.binary_search_by_key(&ball, |change| change.after.body.index);
        self.changes.get(place.ok()?)
    }

    fn fate_of(&self, change: &Change) -> Option<EventKind> {
        let place = self.fates.binary_search_by_key(&change.after.body.index, |fate| fate.0);
        Some(self.fates[place.ok()?].1)
    }

    fn is_of_fracture(&self, change: &Change) -> bool {
        change.appears()
            || self.fate_of(change) == Some(EventKind::Shatter)
            || self.is_of_merger(change)
    }

    fn is_of_merger(&self, change: &Change) -> bool {
        self.survivor == Some(change.after.body.index)
            || self.fate_of(change) == Some(EventKind::Merge)
    }

    pub fn has(&self, kinds: &[EventKind]) -> bool {
        self.kinds & bits(kinds) != 0
    }

    fn only(&self, kinds: &[EventKind]) -> bool {
        self.kinds & !bits(kinds) == 0
    }

    /// Checks and books the resolution, and makes way for the next.
    pub fn settle(
        &mut self,
        context: &Context,
        energy: &mut Energy,
        heat: Option<&mut Accounts>,
        worst: &mut Worst,
    ) {
        let mut named = [0; 4];
        let count = self.changes.len().min(named.len());
        for (slot, change) in named.iter_mut().zip(&self.changes) {
            *slot = change.after.body.index;
        }
        let balls = &named[..count];
        self.fates.sort_unstable_by_key(|fate| fate.0);
        for change in &self.changes {
            self.check_continuity(change, context, worst);
        }
        if context.whole {
            self.check_existence(context, worst);
            match context.ticks.filter(|_| self.has(&[EventKind::Tick])) {
                Some(ticks) => self.check_tick(ticks, context, worst),
                None => self.check_impact(self.changes.iter(), context, balls, worst),
            }
        }
        self.book(context, balls, energy, worst);
        if let Some(heat) = heat {
            if self.has(&[EventKind::Merge]) {
                heat.merge();
            }
            heat.settle(self.heat_due(context), context.time, balls, worst);
        }
        self.changes.clear();
        *self = Self { changes: std::mem::take(&mut self.changes), ..Self::default() };
    }

    fn check_continuity(&self, change: &Change, context: &Context, worst: &mut Worst) {
        use EventKind::{Command, Enter, Leave, Miscue, Nudge, Slate, Strike, Transition, Wrap};
        let (Change { before, after, placed }, Context { time, whole, settings, .. }) =
            (change, *context);
        if *placed || change.appears() || self.survivor == Some(after.body.index) {
            return;
        }
        let (ball, from, to) =
            ([after.body.index], before.segment.at(time), after.segment.at(time));
        if self.fate_of(change) != Some(Wrap) {
            let moved = context.space.shortest(to.position - from.position);
            let grown = if before.in_play() && after.in_play() {
                after.body.radius - before.radius(time)
            } else {
                0.0
            };
            let jump = max(
                if after.body.planar { after.body.unborne(moved) } else { moved }.norm(),
                grown.abs(),
            );
            let moves = !whole || self.has(&[Nudge, Slate, Strike, Miscue, Command]);
            let share = if moves && !after.body.pinned { 1.0 } else { JUMP_NOISE };
            let scale =
                before.position_scale(time) + after.position_scale(time) + after.body.radius;
            worst.note(
                Check::PositionJump,
                jump,
                share * settings.tolerance + ROUNDING * scale,
                time,
                &ball,
            );
        }
        if whole && self.only(&[Transition, Wrap, Enter, Leave]) {
            let surface = (to.spin - from.spin).norm() * after.body.radius;
            let jump = max((to.velocity - from.velocity).norm(), surface);
            let limit = SPEED_NOISE * settings.v_low + ROUNDING * before.speed_scale(time);
            worst.note(Check::VelocityJump, jump, limit, time, &ball);
        }
    }

    /// Every ball that goes has an event that says why, and every one that comes has a parent.
    fn check_existence(&self, context: &Context, worst: &mut Worst) {
        use EventKind::{BallBall, Graze, Shatter, Tick};
        let Context { time, space, .. } = *context;
        let mut orphans = Vec::new();
        for change in &self.changes {
            let removed = [&change.before, &change.after]
                .map(|track| track.segment.state == MotionState::Removed);
            let doomed = self.fate_of(change).is_some_and(|fate| fate != EventKind::Wrap);
            if (doomed && !removed[1]) || (!doomed && removed == [false, true]) {
                worst.note(Check::Existence, 1.0, 0.0, time, &[change.after.body.index]);
            }
            orphans.extend(change.appears().then_some(change));
        }
        let id = |track: &Track| {
            context.balls.get(track.body.index as usize).map(|ball| ball.id.as_str())
        };
        let parents = self.fates.iter().filter(|fate| fate.1 == Shatter);
        for parent in parents.filter_map(|fate| self.change_of(fate.0)) {
            let is_own = |orphan: &mut &Change| {
                id(&orphan.after).and_then(|id| id.rsplit_once('.')).map(|parts| parts.0)
                    == id(&parent.before)
            };
            let fragments: Vec<_> = orphans.extract_if(.., is_own).collect();
            check_fragments(&parent.before, &fragments, space, time, worst);
            if self.only(&[BallBall, Graze, Shatter]) && !self.touches_fixed {
                let across_gap = self.is_shared || !context.seams.is_empty();
                check_momenta(&parent.before, self.changes.iter(), context, across_gap, worst);
            } else if let Some(span) =
                context.ticks.and_then(|ticks| ticks.kick_span(&parent.before))
                && self.only(&[Tick, Shatter])
                && !context.zoned
                && !context.tracks.iter().any(|track| track.body.soft)
            {
                let asleep =
                    parent.before.segment.held && parent.before.segment.horizon == f64::INFINITY;
                let span = if asleep { 0.0 } else { span };
                let unkicked = |change: &Change| {
                    let [before, after] =
                        [change.before, change.after].map(|track| track.unkicked(span, time));
                    Change { before, after, placed: false }
                };
                let family: Vec<_> = fragments.into_iter().chain([parent]).map(unkicked).collect();
                check_momenta(&parent.before, family.iter(), context, false, worst);
                self.check_impact(family.iter(), context, &[parent.before.body.index], worst);
            }
        }
        if self.has(&[EventKind::Merge]) {
            let family: Vec<_> =
                self.changes.iter().filter(|change| self.is_of_merger(change)).collect();
            check_merger(&family, context, worst);
            if self.only(&[EventKind::Merge])
                && !self.touches_fixed
                && let Some(first) = family.first()
            {
                check_momenta(
                    &first.before,
                    family.iter().copied(),
                    context,
                    !context.seams.is_empty(),
                    worst,
                );
            }
        }
        for orphan in orphans {
            worst.note(Check::Existence, 1.0, 0.0, time, &[orphan.after.body.index]);
        }
    }

    /// Whether a soft contact may have shattered a ball. Its balls then take their whole impulse at the tick.
    fn crushes(&self, context: &Context) -> bool {
        self.has(&[EventKind::Shatter]) && context.tracks.iter().any(|track| track.body.soft)
    }

    fn check_tick(&self, ticks: &Ticks, context: &Context, worst: &mut Worst) {
        use EventKind::{Cull, Shatter, Snap, Tick};
        let Context { time, settings, .. } = *context;
        let crushes = self.crushes(context);
        for change in &self.changes {
            if self.only(&[Tick, Cull, Snap, Shatter]) && !crushes {
                ticks.check_kick(change, time, SPEED_NOISE * settings.v_low, worst);
            }
            if self.fate_of(change) == Some(Cull) {
                ticks.check_cull(&change.after, true, time, worst);
            }
        }
        // A nudge changes a bond's length after the auditor has measured it.
        if let Some(parts) = context.parts.filter(|_| !self.has(&[EventKind::Nudge])) {
            parts.check_bonds(time, worst);
        }
        // Fragments may begin beyond the radius, and last until the next tick.
        if !self.has(&[Shatter]) {
            context.tracks.iter().for_each(|track| ticks.check_cull(track, false, time, worst));
        }
    }

    fn speed_noise(&self, Change { before, after, .. }: &Change, context: &Context) -> f64 {
        let speed = before.speed_scale(context.time) + after.speed_scale(0.0);
        SPEED_NOISE * context.settings.v_low + ROUNDING * (1.0 + self.work) * speed
    }

    /// The joules that rounding may add to an impact on a moving wall, as that is solved in the wall's frame. Fuzz
    /// case: `brushing-a-fast-wall`.
    fn frame_noise(&self, &Context { wall_speed, .. }: &Context) -> f64 {
        let struck = self.changes.iter().filter(|_| self.touches_fixed && wall_speed > 0.0);
        struck.map(|change| ROUNDING * change.after.body.mass * wall_speed * wall_speed).sum()
    }

    /// The heat that is due for what was lost at this instant.
    fn heat_due(&self, context: &Context) -> Due {
        use EventKind::{Held, Jam, Nudge, Shatter, Sleep, Tick};
        let (time, ticked) = (context.time, self.has(&[Tick]));
        let mut due = Due { joules: context.supplied, leeway: [0.0; 2] };
        if !context.whole
            || self.supply.is_some()
            || (ticked && (self.has(&[Held, Jam, Sleep, Nudge]) || self.crushes(context)))
        {
            return Due { leeway: [f64::INFINITY; 2], ..due };
        }
        for change @ Change { before, after, .. } in &self.changes {
            let (body, noise) = (&after.body, self.speed_noise(change, context));
            let speed = before.speed_scale(time) + after.speed_scale(0.0);
            // A hop that could not clear the tolerance is dropped, and warms nothing.
            let leeway = body.mass * noise * (speed + noise)
                + 2.0 * body.weight() * context.settings.tolerance;
            due.leeway = due.leeway.map(|sum| sum + leeway);
            if before.segment.held {
                // A held step may borrow that much from the field, and a cold ball cannot repay it.
                due.leeway[0] +=
                    body.mass * before.segment.field.norm() * context.settings.tolerance;
            }
            if !ticked && (after.in_play() || self.is_of_fracture(change)) {
                due.joules -= change.gain(time)[0];
            } else if !after.in_play() && self.has(&[Held, Jam, Sleep]) {
                due.leeway[0] += before.energies(time)[..2].iter().sum::<f64>();
            }
            if self.has(&[Shatter])
                || context.balls.get(body.index as usize).is_some_and(|ball| !ball.physics.hop)
            {
                due.leeway[1] = f64::INFINITY;
            }
        }
        if let Some(parts) = context.parts.filter(|_| ticked && time > 0.0) {
            due.joules += parts.damped;
            // Recordings of physics revision 1 book damping by its power at the end of the step.
            let leeway =
                DAMPING_NOISE * parts.damped.abs() + (1.0 + DAMPING_NOISE) * parts.damped_leeway;
            due.leeway = due.leeway.map(|sum| sum + leeway);
        }
        due
    }

    /// Momentum and energy, among some balls that nothing else has touched.
    fn check_impact<'a>(
        &self,
        changes: impl Iterator<Item = &'a Change>,
        context: &Context,
        balls: &[u32],
        worst: &mut Worst,
    ) {
        use EventKind::{BallBall, Graze, Held, Nudge};
        let time = context.time;
        // Impulses that nearly cancel leave their own rounding. Fuzz case: `a-ring-that-growth-crushes`.
        let (mut mass, mut momentum, mut momentum_noise) =
            (0.0, ZERO, f64::EPSILON * self.impulses[0]);
        let (mut gain, mut gain_noise) = (0.0, 0.0);
        for change @ Change { before, after, .. } in changes {
            let (body, from, to) = (&after.body, before.segment.at(time), after.segment.at(time));
            let noise = self.speed_noise(change, context);
            mass += body.mass;
            momentum += body.unborne(to.velocity - from.velocity) * body.mass;
            momentum_noise += body.mass * noise;

            let [motion, spin, _] = before.energies(time);
            let [kinetic, height] = change.gain(time);
            gain += kinetic;
            gain_noise += IMPACT_NOISE * (motion + spin)
                + body.mass * noise * (after.speed_scale(0.0) + noise)
                + max(-height, 0.0);
        }
        if mass > 0.0 && !self.touches_fixed && self.only(&[BallBall, Graze, Nudge, Held]) {
            worst.note(Check::Momentum, momentum.norm() / mass, momentum_noise / mass, time, balls);
        }
        // A held step pushes overlapping balls apart, which only the total can judge.
        let supply = self.supply.unwrap_or(0.0);
        if supply.is_finite() && !self.has(&[Held]) {
            let limit = gain_noise
                + IMPACT_NOISE * (1.0 + self.work) * context.supplied.abs()
                + IMPACT_NOISE * supply
                + self.frame_noise(context)
                + TRACE;
            worst.note(Check::ImpactEnergy, gain - supply - context.supplied, limit, time, balls);
        }
    }

    fn book(&self, context: &Context, balls: &[u32], energy: &mut Energy, worst: &mut Worst) {
        let (time, ticked) = (context.time, self.has(&[EventKind::Tick]));
        let (mut gain, mut lift, mut gone, mut kicks, mut broken) = (0.0, 0.0, 0.0, 0.0, 0.0);
        let mut lowered = 0.0;
        // A run may stop before the events that name the fragments' parents.
        let unnamed =
            !context.whole && (self.changes.iter().any(Change::appears) || self.survivor.is_some());
        for change @ Change { before, after, .. } in &self.changes {
            let [kinetic, height] = change.gain(time);
            if self.is_of_fracture(change) || (unnamed && !after.in_play()) {
                // Heights count from a ball's resting place, and a fragment's is lower than its parent's.
                let floor = |track: &Track| {
                    if track.in_play() { track.body.weight() * track.body.radius } else { 0.0 }
                };
                lowered += floor(before) - floor(after);
                broken += kinetic + height;
            } else if !after.in_play() {
                gone -= kinetic + height;
            } else if ticked && !before.segment.held && !after.segment.held {
                kicks += change.book_kick(context, energy) + height;
            } else {
                gain += kinetic + height;
                lift += height;
            }
        }
        gain -= context.supplied;
        if self.has(&[EventKind::Cushion]) {
            energy.allow_rounding(self.frame_noise(context));
        }
        energy.book(Loss::Gone, gone);
        energy.book_command(lowered);
        broken -= lowered;
        if self.supply.is_some() {
            energy.book_command(gain + broken);
            return energy.change(-gone, time, balls, worst);
        }
        if ticked {
            // The kick of a held ball or a fragment is mixed with its loss. The greater takes the account.
            energy.book_work(Work::Kicks, kicks + max(gain, 0.0) + max(broken, 0.0));
            (gain, broken) = (min(gain, 0.0), min(broken, 0.0));
        }
        energy.change(gain + broken - gone, time, balls, worst);
        if self.has(&[EventKind::Nudge]) {
            energy.book(Loss::Nudges, -lift);
            gain -= lift;
        }
        if self.has(&[EventKind::Merge]) {
            return energy.book(Loss::Mergers, -gain - broken);
        }
        if self.has(&[EventKind::Shatter]) && !ticked {
            return energy.book(Loss::Fracture, -gain - broken);
        }
        energy.book(Loss::Fracture, -broken);
        self.book_loss(-gain, context.whole, energy);
    }

    /// Puts a loss to the account of the events that can cause one. Others have none.
    fn book_loss(&self, loss: f64, whole: bool, energy: &mut Energy) {
        let lasting = [
            (EventKind::Jam, Loss::Jams),
            (EventKind::Sleep, Loss::Sleep),
            (EventKind::Held, Loss::Held),
            (EventKind::Tick, Loss::Held),
        ];
        let impulse: f64 = self.impulses.iter().sum();
        if let Some((_, account)) = lasting.into_iter().find(|(kind, _)| self.has(&[*kind])) {
            energy.book(account, loss);
        } else if impulse > 0.0 {
            // The contacts of a cluster share its loss as they share its impulse.
            for (account, part) in
                [Loss::Balls, Loss::Cushions, Loss::Slate].iter().zip(self.impulses)
            {
                energy.book(*account, loss * (part / impulse));
            }
        } else if self.has(&[EventKind::Slate]) {
            energy.book(Loss::Slate, loss);
        } else if !whole || self.has(&[EventKind::BallBall, EventKind::Cushion]) {
            energy.book(Loss::Balls, loss);
        }
    }
}
