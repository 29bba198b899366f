//! The last event before the playhead: what it changed, where it pushed, and how hard.

use std::sync::Arc;

use super::gap::Gap;
use super::snapshot::MOST_ROWS;
use super::{Session, edit};
use crate::engine::Simulation;
use crate::math::{Vec3, ZERO};
use crate::measure::Touch;
use crate::model::{Event, EventKind, Motion, MotionState, Partner, Segment, Solver};

/// The most balls and contacts of one resolution that are shown.
const MOST_SHOWN: usize = 300;

/// The last event before the playhead that is not folded away.
pub struct Detail {
    pub number: u64,
    pub event: Event,
    /// The events of its resolution.
    pub cluster: Vec<(u64, Event)>,
    /// Balls with their motions just before and after. Its own come first.
    pub changes: Vec<(usize, [(MotionState, Motion); 2])>,
    pub touch: Option<Touch>,
    /// Where each event of the cluster pushed.
    pub pushes: Vec<(Event, Touch)>,
    pub gap: Option<Gap>,
    pub forces: Option<Arc<Forces>>,
}

/// The forces of a shared impact while it lasts.
pub struct Forces {
    /// Each contact's ball and partner.
    pub contacts: Vec<(u32, Partner)>,
    /// The seconds since the impact began, and each contact's force then, in newtons.
    pub steps: Vec<(f64, Vec<f64>)>,
}

impl Forces {
    pub fn duration(&self) -> f64 {
        self.steps.last().map_or(0.0, |(time, _)| *time)
    }

    pub fn greatest(&self) -> f64 {
        self.steps.iter().flat_map(|(_, forces)| forces).copied().fold(0.0, f64::max)
    }

    /// Each contact's force at the step that is next from `time`.
    pub fn at(&self, time: f64) -> &[f64] {
        let step = self.steps.partition_point(|(own, _)| *own < time);
        self.steps.get(step).or(self.steps.last()).map_or(&[], |(_, forces)| forces)
    }
}

/// The forces that were last worked out, after their version's serial and the events before their resolution.
pub type LatestForces = Option<((u64, u64), Option<Arc<Forces>>)>;

impl Session {
    pub(super) fn detail(&mut self, is_still: bool) -> Option<Detail> {
        let (detail, key) = self.latest_detail(is_still)?;
        if is_still {
            self.forces = Some((key, detail.forces.clone()));
        }
        Some(detail)
    }

    /// Also gives the key by which its forces are remembered.
    fn latest_detail(&self, is_still: bool) -> Option<(Detail, (u64, u64))> {
        let (journal, cursor) = (&self.run().journal, &self.run().playhead);
        let (now, standing) = (cursor.events(), self.on_event());
        let mut past = journal.back_from(now).take(MOST_ROWS);
        let (number, &event) = past.find(|(_, event)| standing || self.is_shown(event, None))?;
        let earlier = journal.before_resolution(number);
        let cluster =
            journal.after(earlier).take((number - earlier) as usize + event.remaining as usize);
        let cluster: Vec<_> =
            cluster.take(MOST_ROWS).map(|(number, event)| (number, *event)).collect();
        let latest = now <= number + u64::from(event.remaining);
        let change = |ball: usize| match cursor.changes.iter().find(|(i, _)| latest && *i == ball) {
            Some((_, before)) => Some([*before, cursor.segments().of(ball)]),
            None => {
                Some([journal.piece(ball, earlier)?.segment, journal.piece(ball, number)?.segment])
            }
        };
        let others = cursor.changes.iter().map(|(ball, _)| *ball).filter(|_| latest);
        let balls =
            event.balls().chain(others.filter(|&ball| event.balls().all(|named| named != ball)));
        let sides = |ball| Some((ball, change(ball)?.map(|s| (s.state, s.at(event.time)))));
        // A pinned ball stays on its segment.
        let before = |ball: usize| {
            let pinned = || cursor.balls().get(ball)?.pinned.then(|| cursor.segments().of(ball));
            change(ball).map(|[before, _]| before).or_else(pinned)
        };
        let touch = |event: &Event| {
            let position =
                |ball| before(ball).map_or(ZERO, |segment| segment.position_at(event.time));
            let is_known = event.balls().all(|ball| before(ball).is_some());
            is_known.then(|| Touch::of(event, cursor.world(), &cursor.view(), position)).flatten()
        };
        let pushed =
            cluster.iter().map(|(_, own)| own).filter(|own| own.impulse > 0.0).take(MOST_SHOWN);
        let is_timed = !matches!(event.kind, EventKind::Held | EventKind::Sleep | EventKind::Nudge);
        let key = (self.version().serial, earlier);
        let forces = match &self.forces {
            Some((known, forces)) if *known == key => forces.clone(),
            _ if is_still && event.solver == Solver::Hertz => {
                self.forces_of(&cluster, before).map(Arc::new)
            }
            _ => None,
        };
        let detail = Detail {
            number,
            event,
            changes: balls.filter_map(sides).take(MOST_SHOWN).collect(),
            touch: touch(&event),
            pushes: pushed.filter_map(|own| Some((*own, touch(own)?))).collect(),
            gap: Gap::of(&event, cursor.world(), cursor.balls(), before).filter(|_| is_timed),
            forces,
            cluster,
        };
        Some((detail, key))
    }

    /// Solves a shared impact again, among its own balls, to see its forces.
    fn forces_of(
        &self,
        cluster: &[(u64, Event)],
        before: impl Fn(usize) -> Option<Segment>,
    ) -> Option<Forces> {
        let (cursor, time) = (&self.run().playhead, cluster.first()?.1.time);
        let mut members: Vec<_> = cluster.iter().flat_map(|(_, event)| event.balls()).collect();
        members.sort_unstable();
        members.dedup();
        let mut world = cursor.world().clone();
        edit::keep_balls(&mut world, |_| false);
        let start = |&ball: &usize| {
            let motion = before(ball)?.at(time);
            Some(Motion { position: world.space().wrap(motion.position), ..motion })
        };
        world.starts = members.iter().map(start).collect::<Option<Vec<_>>>()?.into();
        world.balls = Arc::new(members.iter().map(|&ball| cursor.balls()[ball].clone()).collect());
        world.commands = Arc::default();
        // Rounding may have left the first pair a little apart.
        let fastest =
            world.starts.iter().map(|start| Vec3::norm(&start.velocity)).fold(0.0, f64::max);
        let trace = Simulation::shared_impact(
            &world,
            (1e3 * world.settings.tolerance / fastest).min(1e30),
        )?;
        let pushes = |&place: &usize| trace.steps.iter().any(|(_, forces)| forces[place] > 0.0);
        let kept: Vec<_> = (0..trace.contacts.len()).filter(pushes).take(MOST_SHOWN).collect();
        let named = |&place: &usize| match trace.contacts[place] {
            (ball, Partner::Ball(other)) => {
                (members[ball] as u32, Partner::Ball(members[other as usize] as u32))
            }
            (ball, wall) => (members[ball] as u32, wall),
        };
        let steps = trace
            .steps
            .iter()
            .map(|(time, forces)| (*time, kept.iter().map(|&own| forces[own]).collect()));
        Some(Forces { contacts: kept.iter().map(named).collect(), steps: steps.collect() })
    }
}
