//! All that a run's future depends on, and the few ways in which a resolver changes a ball's segment.

use std::sync::Arc;

use super::bodies::Bodies;
use super::contacts::ContactGraph;
use super::contacts::islands::Islands;
use super::contacts::limiter::Limiter;
use super::forces::drift::Drift;
use super::forces::heat;
use super::forces::occupancy::Occupancy;
use super::forces::ticker::{Ticker, Upset};
use super::resolution::Resolution;
use super::works::Works;
use super::{Capacity, plan};
use crate::laws::{Laws, StandardLaws};
use crate::math::{Vec3, ZERO, max};
use crate::model::{Command, Motion, MotionState, Partner, Roster, Segment, World};
use crate::solver::tuning;

/// The engine's state. The public [`State`](crate::State) is a table of the balls, made from this.
#[derive(Clone)]
pub struct State {
    /// What the run began from. It never changes.
    pub world: World,
    /// A program's own laws. `None` stands for the built-in ones, whose losses the coefficients tell.
    pub own_laws: Option<Arc<dyn Laws>>,
    /// [`World::is_driven`], which is asked at every segment.
    pub driven: bool,
    /// Whether temperatures can change.
    pub keeps_heat: bool,
    pub bodies: Bodies,
    pub contacts: ContactGraph,
    pub ticker: Ticker,
    pub zones: Occupancy,
    pub drift: Drift,
    pub works: Works,
    pub roster: Roster,
    /// How many of the world's commands have been carried out.
    pub commands_done: usize,
}

impl State {
    /// With these bodies, and nothing remembered of any contact, tick or zone.
    pub fn new(world: &World, own_laws: Option<Arc<dyn Laws>>, bodies: Bodies) -> Self {
        let capacity = Capacity::new(bodies.count());
        let mut state = Self {
            world: world.clone(),
            own_laws,
            driven: world.is_driven(),
            keeps_heat: heat::is_kept(world),
            works: Works::new(world, bodies.count(), 0.0, 0),
            bodies,
            contacts: ContactGraph {
                islands: Islands::new(capacity.together),
                limiter: Limiter::new(capacity.balls),
            },
            ticker: Ticker::new(world),
            zones: Occupancy::new(world),
            roster: Roster::default(),
            drift: Drift::new(world.has_potential()),
            commands_done: 0,
        };
        state.make_room();
        state
    }

    /// Gives each ball that has been added to `bodies` its place in the other components.
    pub fn make_room(&mut self) {
        self.contacts.islands.resize(self.bodies.count());
        self.ticker.resize(self.bodies.count());
    }

    #[inline]
    pub fn laws(&self) -> &dyn Laws {
        self.own_laws.as_deref().unwrap_or(&StandardLaws)
    }

    /// The world's commands that have yet to be carried out, each with its time.
    #[inline]
    pub fn commands_to_come(&self) -> &[(f64, Command)] {
        &self.world.commands[self.commands_done..]
    }

    /// Whether a ball or its partner belongs to a pile: a large island, with no slate, that a field presses together.
    #[inline]
    pub fn in_pile(&self, ball: usize, partner: Partner) -> bool {
        let islands = &self.contacts.islands;
        self.driven
            && !self.bodies.space.has_slate()
            && (islands.is_in_large(ball)
                || matches!(partner, Partner::Ball(other) if islands.is_in_large(other as usize)))
    }

    /// Starts a ball in `motion`, on the segment that the laws give it.
    #[inline]
    pub fn restart(&mut self, out: &mut Resolution, ball: usize, motion: Motion) {
        self.begin_segment(out, ball, plan::free_segment(self, ball, motion));
    }

    /// Starts a ball on `segment`. If it belongs to an island, that must be solved again.
    #[inline]
    pub fn begin_segment(&mut self, out: &mut Resolution, ball: usize, segment: Segment) {
        debug_assert_eq!(segment.start, self.bodies.now, "a segment begins at its event");
        if self.keeps_heat {
            heat::end_segment(self, out, ball, &self.bodies.segments.of(ball));
        }
        if self.ticker.ticks() {
            self.end_ticked_segment(ball, &segment);
        }
        let dragged = plan::is_dragged(self, &self.bodies.balls[ball], &segment);
        self.bodies.segments.set(ball, segment);
        if (out.restarted.insert(ball) && self.contacts.islands.of(ball).is_some()) || dragged {
            out.to_hold.push(ball as u32);
        }
    }

    /// Books the end of a ball's segment in a world with ticks, as it begins the `next`.
    fn end_ticked_segment(&mut self, ball: usize, next: &Segment) {
        let (old, now) = (&*self.bodies.segment(ball), self.bodies.now);
        if self.drift.is_kept {
            self.drift.book(&self.bodies.balls[ball], old, next);
        }
        // Zones were taken at the middle of the way to the tick, and a shorter way has another middle.
        let was_cut = !self.drift.kicking && old.start < now && old.field != ZERO && !old.held;
        if was_cut
            && !self.ticker.is_planned()
            && self.zones.of(&self.world, ball).any(|zone| zone.effect.ticks())
        {
            let (start, pull) = (old.at(old.start), self.ticker.pull(ball));
            let owed = (plan::field_over(self, ball, &start, pull, [old.start, now]) - old.field)
                * (now - old.start);
            self.ticker.note(Upset::Owed { ball: ball as u32, velocity: owed });
        }
    }

    /// The closing speed up to which a ball and `partner`, rebounding as fast along `normal`, would not clear the
    /// tolerance against what presses them together. A world may fix it instead.
    #[inline]
    pub fn bounce_threshold(&self, ball: usize, partner: Partner, normal: Vec3) -> f64 {
        let (bodies, settings) = (&self.bodies, &self.bodies.settings);
        if self.world.fixed_threshold || self.in_pile(ball, partner) {
            return settings.v_low;
        }
        // A ball may stay held after the bounce, or fall freely.
        let towards = |ball: usize, way: Vec3| {
            let segment = bodies.segment(ball);
            let falls = segment.held || partner == Partner::Slate;
            let own = segment.acceleration.dot(&way);
            if falls { max(own, plan::free_fall(self, ball).dot(&way)) } else { own }
        };
        let mut pressing = towards(ball, -normal);
        if let Partner::Ball(other) = partner {
            pressing += towards(other as usize, normal);
        }
        if let Some(drive) = bodies.walls.drive(partner) {
            pressing += drive.acceleration_at(bodies.now).dot(&normal);
        }
        if let Some(link) = self.contacts.islands.link(ball, partner) {
            pressing = max(pressing, link.force.push * bodies.balls[ball].inv_mass());
        }
        max((2.0 * max(pressing, 0.0) * settings.tolerance).sqrt(), settings.speed_noise(0.0))
    }

    /// The rate limiter's count for a ball and `partner` that close at this `speed` at `time`.
    #[inline]
    pub fn impacts(&self, ball: usize, partner: Partner, time: f64, speed: f64) -> u32 {
        let pause = tuning::BARELY_PARTED * self.bodies.settings.tolerance / speed.abs();
        self.contacts.limiter.impacts(ball as u32, partner, time, pause)
    }

    /// Takes a ball out of play, for the reason that `state` gives.
    pub fn take_out(&mut self, out: &mut Resolution, ball: usize, state: MotionState) {
        let position = self.bodies.space.wrap(self.bodies.position(ball));
        self.begin_segment(out, ball, Segment::still(self.bodies.now, position, state));
        self.zones.forget(ball);
        self.drift.break_off();
        self.wake_if_pinned(out, ball);
    }

    /// Wakes every island if the ball, which has changed, is a pinned one that they may rest on. Fuzz case:
    /// `pinned-ball-changed`.
    pub fn wake_if_pinned(&self, out: &mut Resolution, ball: usize) {
        if self.bodies.balls[ball].pinned {
            self.wake_all(out);
        }
    }

    /// Has every island solved again.
    pub fn wake_all(&self, out: &mut Resolution) {
        if !self.contacts.islands.is_empty() {
            let segments = (0..).zip(self.bodies.segments.iter());
            out.to_hold.extend(segments.filter(|(_, segment)| segment.held).map(|(ball, _)| ball));
        }
    }

    /// Whether a wall, heat or growth could set a ball going while all are at rest.
    pub fn is_stirred(&self) -> bool {
        self.works.next_bath < f64::INFINITY
            || self.bodies.walls.drives.0.iter().any(|drive| !drive.motion.is_still())
            || self.bodies.is_growing()
    }
}
