//! Follows a stream of events and segments, and hands each part to its check.

use std::sync::Arc;

use super::census::Census;
use super::drift::Drift;
use super::energy::Energy;
use super::heat::{self, Accounts};
use super::obstacles::Obstacles;
use super::pairs::Pairs;
use super::parts::{self, Parts};
use super::reach;
use super::report::{Check, Heat, Report, Work};
use super::resolution::{Change, Context, Resolution, SPEED_NOISE, places};
use super::space::Space;
use super::supplies::Supplies;
use super::table::{check_path, check_place};
use super::ticks::Ticks;
use super::track::{Body, ROUNDING, Track, is_finite};
use super::worst::Worst;
use super::zones::{Zones, pull_of};
use crate::math::boxes::Bounds;
use crate::math::{Vec3, ZERO, max};
use crate::model::{
    Ball, Command, Drives, Event, EventKind, MotionState, Partner, Profile, Running, Segment,
    Segments, Settings, Supply, Table, World,
};

/// Checks a run against the engine's promises, at every instant and not only at events.
///
/// Make one from a simulation, show it every later event, and then ask for its report.
///
/// ```
/// use carom::audit::{Auditor, Check};
/// use carom::{Simulation, World};
///
/// let mut sim = Simulation::new(&World::load("break")?);
/// let mut auditor = Auditor::new(&sim);
/// while let Some(event) = sim.step()? {
///     auditor.observe(&sim, &event);
/// }
/// let report = auditor.finish(&sim);
/// assert!(report.passed() && report.finding(Check::BallOverlap).value < 1e-6);
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Auditor {
    world: World,
    profile: Profile,
    table: Arc<Table>,
    settings: Settings,
    space: Space,
    /// Whether the world has a field or zones.
    driven: bool,
    uniform: Vec3,
    time: f64,
    /// How many events it has been shown, and how many the run has had.
    events: u64,
    total: u64,
    /// The last event's `remaining`.
    remaining: u32,
    tracks: Vec<Track>,
    resolution: Resolution,
    pairs: Pairs,
    obstacles: Obstacles,
    zones: Zones,
    ticks: Option<Ticks>,
    parts: Option<Parts>,
    drift: Option<Drift>,
    /// The rectangles of the periodic zones.
    seams: Vec<Bounds<3>>,
    supplies: Supplies,
    /// How the walls moved before the open resolution, and before each later change within it.
    former_drives: Vec<Drives>,
    /// Whether any ball has been one that is not solitary, so that two can meet.
    has_pairs: bool,
    /// Whose is the part of a field that nothing else explains.
    remainder: Work,
    heat: Option<Accounts>,
    energy: Energy,
    worst: Worst,
}

impl Auditor {
    /// Begins at `time`, when each of `balls` is on its one of `segments`.
    pub(crate) fn start(world: &World, time: f64, balls: &[Ball], segments: &Segments) -> Self {
        let mut worst = Worst::new(world.settings.tolerance);
        let tracks: Vec<_> = (0..)
            .zip(balls.iter().zip(segments.iter()))
            .map(|(index, (ball, segment))| {
                let body = Body::new(index, ball, world.profile);
                admit(&world.table, body, ball.temperature, segment, time, &mut worst)
            })
            .collect();
        let space = Space::of(world);
        Self {
            world: world.clone(),
            supplies: Supplies::default(),
            former_drives: Vec::new(),
            has_pairs: !balls.iter().all(Ball::is_solitary),
            profile: world.profile,
            table: Arc::clone(&world.table),
            settings: world.settings,
            space,
            driven: world.field.is_some() || !world.zones().is_empty(),
            uniform: world.field.map_or(ZERO, |field| field.uniform),
            time,
            events: 0,
            total: 0,
            remaining: 0,
            energy: Energy::new(&tracks, time, world.settings.tolerance),
            heat: Accounts::new(world, &tracks),
            tracks,
            resolution: Resolution::default(),
            pairs: Pairs::new(space),
            obstacles: Obstacles::new(world, space),
            zones: Zones::new(world.zones(), space),
            ticks: Ticks::new(world, time, balls.len()),
            drift: Drift::new(world),
            seams: world.seams(),
            parts: Parts::new(world, || Census::new(world, balls, segments)),
            remainder: parts::remainder(world),
            worst,
        }
    }

    /// Begins after some `events`, which have left each ball of `occupied` in its zone, and some
    /// bonds `snapped`.
    pub(crate) fn after(mut self, events: u64, occupied: Vec<(u32, u32)>, snapped: &[u32]) -> Self {
        self.total = events;
        self.zones.occupied.extend(occupied);
        if let Some(parts) = &mut self.parts {
            parts.census.snapped.extend(snapped);
            // The latest tick is past. Until the next, the forces are much as they are now.
            if events > 0 {
                parts.work_out(self.time);
                parts.is_power_unknown = true;
            }
        }
        self
    }

    /// Begins with the walls on these `drives`, and with these supplies under way.
    pub(crate) fn driven(mut self, drives: &Drives, running: &Running) -> Self {
        self.obstacles.drives.clone_from(drives);
        self.supplies.resume(running, &mut self.tracks, self.time);
        self.energy = Energy::new(&self.tracks, self.time, self.settings.tolerance);
        self
    }

    /// Notes that the run has had this many events.
    pub(super) fn expect(&mut self, events: u64) {
        let missed = std::mem::replace(&mut self.total, events).abs_diff(events);
        self.worst.note(Check::MissedEvents, missed as f64, 0.0, self.time, &[]);
    }

    /// Takes the next event, with the segments that it starts, the balls as they are after it, and
    /// the command and the supplies behind it. Nothing in them is trusted.
    pub(crate) fn feed(
        &mut self,
        event: &Event,
        started: impl IntoIterator<Item = (u32, Segment)>,
        balls: &[Ball],
        (command, supplies): (Option<&Command>, &[Supply]),
    ) {
        (self.events, self.total) = (self.events + 1, self.total.wrapping_add(1));
        let named = event.ball.as_slice();
        if !([event.time, event.impulse, event.nudge_energy].iter().all(|x| x.is_finite())
            && event.balls().all(|index| index < balls.len()))
        {
            self.worst.note(Check::Finite, 1.0, 0.0, self.time, named);
        }
        if self.remaining > 0 && event.time > self.time {
            self.worst.note(Check::TimeOrder, event.time - self.time, 0.0, self.time, named);
            self.settle(true, balls);
        }
        self.advance(event.time, named);

        let command = command.filter(|_| event.kind != EventKind::Refused);
        if event.kind == EventKind::Tick {
            (0..self.tracks.len()).for_each(|index| self.catch_up(index));
            match &mut self.ticks {
                Some(ticks) => ticks.note(self.time, &mut self.worst),
                None => self.worst.note(Check::Tick, f64::INFINITY, 0.0, self.time, &[]),
            }
        }
        self.ticks.iter_mut().for_each(|ticks| ticks.note_upset(event));
        let elapsed = self.ticks.as_ref().map_or(0.0, |ticks| ticks.elapsed);
        self.parts.iter_mut().for_each(|parts| parts.note(event, self.time, elapsed));
        self.resolution.add(event, command, balls);
        self.adopt(balls);
        if event.kind == EventKind::Stall || matches!(command, Some(Command::MoveWall { .. })) {
            (0..self.tracks.len()).for_each(|index| self.catch_up(index));
            self.former_drives.push(self.obstacles.drives.clone());
            self.obstacles.drives.note(&self.world.obstacles, event, command);
        }
        if !(supplies.is_empty()
            && self.world.obstacles.edges.is_empty()
            && self.world.thermostat().is_none())
        {
            self.supplies.note(&self.world, event, supplies, &self.tracks);
        }
        for (index, segment) in started {
            let is_survivor = event.kind == EventKind::Merge && event.ball == Some(index);
            self.restart(index, segment, balls, (command, is_survivor));
        }
        if matches!(command, Some(Command::Set { .. })) {
            // A ball can change without a new segment.
            for (index, ball) in (0..self.tracks.len() as u32).zip(balls) {
                let Track { body, segment, .. } = self.tracks[index as usize];
                if body != Body::new(index, ball, self.profile) {
                    self.replace(Body::new(index, ball, self.profile), ball, segment, false);
                }
            }
        }
        if let (Some(ball), Some(Partner::Zone(zone))) = (event.ball, event.partner) {
            self.cross(event.kind, ball as usize, zone);
        }
        reach::check(
            event,
            &self.tracks,
            (&self.table, &self.obstacles, self.space, &self.seams),
            &mut self.worst,
        );
        self.remaining = event.remaining;
        if event.remaining == 0 {
            self.settle(true, balls);
        }
        if self.pairs.is_full(self.tracks.len()) {
            self.check_all();
        }
    }

    /// Ends the audit at `time`.
    pub(crate) fn close(mut self, time: f64, balls: &[Ball]) -> Report {
        self.settle(false, balls);
        self.advance(time, &[]);
        self.check_all();
        // Segments that began at the very end have had no length yet.
        for index in 0..self.tracks.len() {
            self.check_stretch(index);
        }
        self.pairs.check(&mut self.worst);
        self.check_drift();
        self.supplies.close(self.time, &mut self.energy);
        let mut ledger = self.energy.close(&self.tracks, &mut self.worst);
        ledger.heat = self.heat.map(|heat| Heat { end: heat::total(&self.tracks), ..heat.totals });
        Report { events: self.events, findings: self.worst.findings(balls), ledger }
    }

    fn advance(&mut self, time: f64, balls: &[u32]) {
        if time.is_finite() {
            self.worst.note(Check::TimeOrder, self.time - time, 0.0, time, balls);
            self.time = max(self.time, time);
            self.energy.advance(&self.tracks, self.time, &mut self.worst);
        }
    }

    fn settle(&mut self, whole: bool, balls: &[Ball]) {
        let Self { time, settings, space, .. } = *self;
        let ticked = self.resolution.has(&[EventKind::Tick]);
        if let Some(drift) = &mut self.drift {
            self.supplies.bathed().for_each(|ball| drift.book_bath(&self.resolution, ball, time));
        }
        if let (Some(drift), Some(parts), Some(ticks)) = (&mut self.drift, &self.parts, &self.ticks)
            && drift.book(&self.resolution, parts, time, ticks.elapsed)
            && whole
        {
            self.check_drift();
        }
        let (supplied, drives) = (self.supplies.joules(), &self.obstacles.drives);
        let wall_speed =
            self.former_drives.iter().chain([drives]).map(Drives::top_speed).fold(0.0, max);
        self.supplies.settle(
            (time, whole, SPEED_NOISE * settings.v_low),
            (&self.former_drives, drives),
            &self.resolution.changes,
            &mut self.energy,
            &mut self.worst,
        );
        self.former_drives.clear();
        let context = Context {
            supplied,
            wall_speed,
            time,
            whole,
            settings,
            space,
            zoned: !self.zones.is_empty(),
            seams: &self.seams,
            ticks: self.ticks.as_ref(),
            parts: self.parts.as_ref(),
            remainder: self.remainder,
            tracks: &self.tracks,
            balls,
        };
        self.resolution.settle(&context, &mut self.energy, self.heat.as_mut(), &mut self.worst);
        self.ticks.iter_mut().filter(|_| ticked).for_each(Ticks::end_tick);
    }

    fn check_drift(&mut self) {
        if let (Some(drift), Some(parts)) = (&mut self.drift, &self.parts) {
            drift.check(
                &self.tracks,
                parts,
                self.time,
                [self.energy.limit(), self.energy.lost()],
                &mut self.worst,
            );
        }
    }

    fn cross(&mut self, kind: EventKind, ball: usize, zone: u32) {
        if ball < self.tracks.len() {
            self.catch_up(ball);
            let after = &self.tracks[ball];
            let before =
                self.resolution.change_of(ball as u32).map_or(after, |change| &change.before);
            self.zones.cross(kind, zone, [before, after], self.time, &mut self.worst);
        }
    }

    /// Makes room for new balls. They are out of play until they get a segment.
    fn adopt(&mut self, balls: &[Ball]) {
        for (index, ball) in balls.iter().enumerate().skip(self.tracks.len()) {
            let body = Body::new(index as u32, ball, self.profile);
            let segment = Segment::still(self.time, ZERO, MotionState::Removed);
            self.tracks.push(Track {
                body,
                segment,
                temperature: ball.temperature,
                checked: self.time,
                supplied: [0.0; 2],
            });
        }
    }

    fn restart(
        &mut self,
        index: u32,
        segment: Segment,
        balls: &[Ball],
        (command, is_survivor): (Option<&Command>, bool),
    ) {
        let (Some(track), Some(ball)) =
            (self.tracks.get(index as usize), balls.get(index as usize))
        else {
            return self.worst.note(Check::Finite, 1.0, 0.0, self.time, &[]);
        };
        let is_changed = command.is_some() || is_survivor;
        let body = match Body::new(index, ball, self.profile) {
            new if is_changed => new,
            Body { radius, growth, inertia, .. } if track.body.growth > 0.0 => {
                Body { radius, growth, inertia, ..track.body }
            }
            _ => track.body,
        };
        self.has_pairs |= !body.solitary;
        let astray = (segment.start - self.time).abs();
        self.worst.note(Check::TimeOrder, astray, 0.0, self.time, &[index]);
        if let Some(parts) = &mut self.parts {
            parts.census.restart(index as usize, ball, segment, is_changed || body != track.body);
        }
        self.replace(body, ball, segment, command.is_some_and(|command| places(command, &ball.id)));
    }

    fn replace(&mut self, body: Body, ball: &Ball, segment: Segment, placed: bool) {
        let index = body.index as usize;
        self.catch_up(index);
        let supplied = self.supplies.restart(body.index, self.time, &mut self.energy);
        let after = Track {
            supplied,
            ..admit(&self.table, body, ball.temperature, segment, self.time, &mut self.worst)
        };
        let before = std::mem::replace(&mut self.tracks[index], after);
        match &mut self.heat {
            Some(heat) if before.body.growth > 0.0 || self.resolution.has(&[EventKind::Merge]) => {
                let former =
                    Ball { radius: before.body.radius, mass: before.body.mass, ..ball.clone() };
                heat.restart([&before, &after], &former, self.zones.of(body.index), self.time)
            }
            Some(heat) => {
                heat.restart([&before, &after], ball, self.zones.of(body.index), self.time)
            }
            None if placed || self.resolution.has(&[EventKind::Merge]) => {}
            None => {
                let made = body.heat_capacity * (after.temperature - before.temperature);
                self.worst.note(Check::Heat, made.abs(), 0.0, self.time, &[body.index]);
            }
        }
        if !after.in_play() {
            self.zones.forget(body.index);
        }
        self.energy.restart(&self.tracks, index);
        self.resolution.changes.push(Change { before, after, placed });
    }

    /// Checks every ball up to now.
    fn check_all(&mut self) {
        (0..self.tracks.len()).for_each(|index| self.catch_up(index));
        self.pairs.check(&mut self.worst);
    }

    fn catch_up(&mut self, index: usize) {
        if self.tracks[index].checked < self.time {
            self.check_stretch(index);
        }
    }

    /// Checks one ball's segment from where it was last checked up to now.
    fn check_stretch(&mut self, index: usize) {
        let (track, time) = (&self.tracks[index], self.time);
        if track.in_play() {
            let (body, path, from) = (&track.body, track.path(time), track.checked);
            let (horizon, rounding) = (track.segment.horizon, 4.0 * f64::EPSILON * time);
            self.worst.note(Check::Horizon, time - horizon, rounding, horizon, &[body.index]);
            let (radius, clearance) =
                (track.radius(from), self.worst.clearance(track.radius(from)));
            check_path(&self.table, body, &path, [from, clearance], &mut self.worst);
            if body.collides && !body.soft && self.has_pairs {
                self.pairs.add(body, radius, path, [from, time]);
            }
            if body.collides {
                self.obstacles.check(body, &path, [from, clearance], &mut self.worst);
            }
            self.zones.check(track, time, &mut self.worst);
            self.energy.book_stretch(track, time);
            if from < time && track.moves() && (self.driven || track.segment.field != ZERO) {
                self.check_field(index);
            }
        }
        self.tracks[index].checked = time;
    }

    /// Checks the field that a moving ball has felt since it was last checked, and books its work.
    fn check_field(&mut self, index: usize) {
        let (track, time) = (&self.tracks[index], self.time);
        let ball = track.body.index;
        let steady = [(Work::Uniform, self.uniform), (Work::Zones, self.zones.acceleration(ball))];
        let known = || steady.into_iter().chain(self.parts.iter().flat_map(|parts| parts.of(ball)));
        let rest = known().fold(track.segment.field, |rest, (_, part)| rest - part);
        self.energy.book_field(track, time, known());
        self.drift.iter_mut().for_each(|drift| drift.book_stretch(track, time));
        if let Some(ticks) = &self.ticks {
            ticks.check_stretch(track, time, &mut self.worst);
            let varying = self.zones.of(ball).any(|zone| parts::varies(&zone.effect));
            self.energy.book_field(
                track,
                time,
                [(if varying { Work::Zones } else { self.remainder }, rest)],
            );
        } else {
            let limit = ROUNDING
                * self
                    .zones
                    .of(ball)
                    .fold(self.uniform.norm(), |sum, zone| sum + pull_of(zone).norm());
            self.worst.note(Check::Field, rest.norm(), limit, track.checked, &[ball]);
        }
    }
}

/// Begins to follow a segment. One that is not finite is reported, and its ball set aside.
fn admit(
    table: &Table,
    body: Body,
    temperature: f64,
    mut segment: Segment,
    time: f64,
    worst: &mut Worst,
) -> Track {
    if is_finite(&segment) && temperature.is_finite() {
        check_place(table, &body, &segment, worst);
    } else {
        worst.note(Check::Finite, 1.0, 0.0, time, &[body.index]);
        segment = Segment::still(time, ZERO, MotionState::Removed);
    }
    Track { body, segment, temperature, checked: time, supplied: [0.0; 2] }
}
