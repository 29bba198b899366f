//! Writing an [`Outcome`] from a shot's events.

use std::ops::ControlFlow;

use super::batch::{Halt, halted, is_time_to_ask};
use super::layout::distance_from_path;
use super::{Fate, Incident, Outcome};
use crate::engine::{Limits, Simulation, Stop};
use crate::math::{ZERO, planar};
use crate::model::{Ball, Error, Event, EventKind, MotionState, Partner, Segment, Segments, World};
use crate::record::Recording;

/// A ball has left a rail once it is this many of its radii away: a millimetre in pool, which a referee can see.
const CLEAR_OF_RAIL: f64 = 0.035;

/// The balls just after an event, in a simulation or a recording.
#[derive(Clone, Copy)]
struct Scene<'a> {
    world: &'a World,
    balls: &'a [Ball],
    segments: &'a Segments,
    time: f64,
}

impl<'a> Scene<'a> {
    #[inline]
    fn of(sim: &'a Simulation) -> Self {
        Self { world: sim.world(), balls: sim.balls(), segments: sim.segments(), time: sim.time() }
    }

    fn centre(&self, ball: usize) -> [f64; 2] {
        planar(self.segments.of(ball).position_at(self.time))
    }

    /// How far a ball on this segment is from a rail at `time`, seen from above.
    fn gap(&self, ball: usize, segment: &Segment, rail: u32, time: f64) -> f64 {
        let rail = &self.world.table().rails[rail as usize];
        rail.outline_distance(segment.position_at(time)).0 - self.balls[ball].radius
    }
}

/// A ball that has touched a rail, and has not yet left it.
struct AtRail {
    ball: usize,
    rail: u32,
    /// The ball's segment before the latest event.
    segment: Segment,
}

struct Scorer {
    outcome: Outcome,
    struck: usize,
    /// When the first contact was.
    first_time: f64,
    /// The greatest impulse at that time.
    first_impulse: f64,
    at_rails: Vec<AtRail>,
    /// Where the struck ball was at the last event, if it was in the air and had hit no ball.
    aloft: Option<[f64; 2]>,
}

impl Scorer {
    /// Begins at the instant of the strike.
    fn new(scene: Scene, struck: usize) -> Self {
        let (table, tolerance) = (scene.world.table(), scene.world.settings().tolerance);
        let mut at_rails = Vec::new();
        for (ball, segment) in scene.segments.iter().enumerate() {
            let reach = scene.balls[ball].radius + tolerance;
            if table.beyond_noses(segment.position_at(scene.time)) >= -reach {
                let frozen = (0..table.rails.len() as u32)
                    .filter(|&rail| scene.gap(ball, &segment, rail, scene.time) <= tolerance);
                at_rails.extend(frozen.map(|rail| AtRail { ball, rail, segment }));
            }
        }
        let outcome = Outcome { incidents: Vec::with_capacity(16), ..Outcome::default() };
        Self {
            outcome,
            struck,
            first_time: f64::INFINITY,
            first_impulse: 0.0,
            at_rails,
            aloft: None,
        }
    }

    #[inline]
    fn observe(&mut self, scene: Scene, event: &Event) {
        self.make_room(scene);
        self.follow_balls_at_rails(scene);
        if self.outcome.first_contact.is_none() {
            self.follow_jump(scene, event);
        }
        let (outcome, Some(ball)) = (&mut self.outcome, event.ball) else { return };
        let mut ball = ball as usize;
        let partner = match (event.kind, event.partner) {
            (EventKind::BallBall, _) if event.balls().any(|ball| ball == self.struck) => {
                let Some(other) = event.balls().find(|&ball| ball != self.struck) else { return };
                outcome.balls[other].hit = true;
                if (event.time, -event.impulse) < (self.first_time, -self.first_impulse) {
                    (self.first_time, self.first_impulse) = (event.time, event.impulse);
                    outcome.first_contact = Some(other);
                }
                ball = self.struck;
                Partner::Ball(other as u32)
            }
            (EventKind::BallBall, Some(partner)) => partner,
            (EventKind::Cushion, Some(partner)) => {
                if let Partner::Rail(rail) = partner {
                    if self.at_rails.iter().any(|at| (at.ball, at.rail) == (ball, rail)) {
                        return;
                    }
                    self.at_rails.push(AtRail { ball, rail, segment: scene.segments.of(ball) });
                }
                outcome.balls[ball].cushions += 1;
                outcome.cushions_after_contact += u32::from(outcome.first_contact.is_some());
                partner
            }
            (EventKind::Pocket, Some(partner @ Partner::Pocket(pocket))) => {
                outcome.balls[ball].pocket = Some(pocket);
                partner
            }
            (EventKind::Miscue, _) if ball == self.struck => return outcome.miscue = true,
            _ => return,
        };
        if outcome.incidents.len() < Outcome::MOST_INCIDENTS {
            let at = scene.centre(ball);
            outcome.incidents.push(Incident { time: event.time, ball, partner, at });
        }
    }

    /// Forgets the balls that have left their rails. One that curves back is farthest out half way.
    #[inline]
    fn follow_balls_at_rails(&mut self, scene: Scene) {
        self.at_rails.retain_mut(|AtRail { ball, rail, segment }| {
            let clear = CLEAR_OF_RAIL * scene.balls[*ball].radius;
            let times = [scene.time, 0.5 * (segment.start + scene.time)];
            let stays = times.iter().all(|&time| scene.gap(*ball, segment, *rail, time) < clear);
            *segment = scene.segments.of(*ball);
            stays && segment.state.in_play()
        });
    }

    /// Notes whether the struck ball has flown over any ball but one that it comes down on.
    fn follow_jump(&mut self, scene: Scene, event: &Event) {
        let is_aloft = scene.segments.of(self.struck).state == MotionState::Airborne;
        if self.aloft.is_none() && !is_aloft {
            return;
        }
        let here = scene.centre(self.struck);
        if let Some(from) = std::mem::replace(&mut self.aloft, is_aloft.then_some(here)) {
            let reach = scene.balls[self.struck].radius - scene.world.settings().tolerance;
            self.outcome.jumped |= scene.segments.iter().enumerate().any(|(ball, segment)| {
                segment.state == MotionState::Stationary
                    && !event.balls().any(|own| own == ball)
                    && distance_from_path(planar(segment.position), [from, here])
                        < reach + scene.balls[ball].radius
            });
        }
    }

    /// A shot can bring balls into being.
    #[inline]
    fn make_room(&mut self, scene: Scene) {
        let state = MotionState::Stationary;
        let blank = Fate { position: ZERO, state, pocket: None, cushions: 0, hit: false };
        self.outcome.balls.resize(scene.balls.len(), blank);
    }

    fn finish(mut self, scene: Scene) -> Outcome {
        self.make_room(scene);
        self.outcome.time = scene.time;
        for (fate, segment) in self.outcome.balls.iter_mut().zip(scene.segments.iter()) {
            fate.position = scene.world.space().wrap(segment.position_at(scene.time));
            fate.state = segment.state;
        }
        self.outcome
    }
}

/// Runs a simulation whose ball has just been struck, as far as [`Simulation::run`] would, or until
/// `is_enough` says so of the outcome so far. That is asked after each instant that has an incident.
pub(super) fn play_out(
    mut sim: Simulation,
    struck: usize,
    halt: Halt,
    mut is_enough: impl FnMut(&Outcome) -> bool,
) -> Result<Outcome, Error> {
    let end = sim.world().until().filter(|&until| until > sim.time());
    let limits = end.map_or_else(Limits::default, |end| Limits::default().until(end));
    let mut scorer = Scorer::new(Scene::of(&sim), struck);
    let (mut asked, mut enough) = (0, false);
    let stop = sim.run_with(limits, |sim, event| {
        // Waiting for the clock to move on lets every contact of one instant count.
        if let [.., last] = &scorer.outcome.incidents[asked..]
            && last.time < event.time
        {
            (asked, enough) = (scorer.outcome.incidents.len(), is_enough(&scorer.outcome));
        }
        scorer.observe(Scene::of(sim), event);
        if enough || is_time_to_ask(sim) && halt() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    if stop == Stop::Interrupted && !enough {
        return Err(halted());
    }
    Ok(scorer.finish(Scene::of(&sim)))
}

impl Outcome {
    /// What came of each strike in a recording, with the index of the ball that was struck. A shot is over when
    /// the balls are at rest, or else at the next strike or the end of the recording.
    pub fn of_recording(recording: &mut Recording) -> Result<Vec<(usize, Self)>, Error> {
        fn scene<'a>(world: &'a World, recording: &'a Recording) -> Scene<'a> {
            let (balls, segments) = (recording.balls(), recording.segments());
            Scene { world, balls, segments, time: recording.time() }
        }
        let world = recording.world()?;
        let (mut shots, mut open) = (Vec::new(), None);
        let close = |scorer: Scorer, scene: Scene| (scorer.struck, scorer.finish(scene));
        recording.rewind()?;
        while let Some(event) = recording.step()? {
            let now = scene(&world, recording);
            if let (EventKind::Strike | EventKind::Miscue, Some(ball)) = (event.kind, event.ball) {
                let earlier = open.replace(Scorer::new(now, ball as usize));
                shots.extend(earlier.map(|scorer| close(scorer, now)));
            }
            let Some(scorer) = &mut open else { continue };
            scorer.observe(now, &event);
            let is_still = |s: Segment| s.state == MotionState::Stationary || !s.state.in_play();
            if event.remaining == 0 && now.segments.iter().all(is_still) {
                shots.extend(open.take().map(|scorer| close(scorer, now)));
            }
        }
        recording.seek_end()?;
        shots.extend(open.map(|scorer| close(scorer, scene(&world, recording))));
        Ok(shots)
    }
}
