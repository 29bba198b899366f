//! Paths and collisions, past and to come.

use super::contest::Contest;
use super::journal::Piece;
use super::run::Run;
use crate::engine::Simulation;
use crate::math::Vec3;
use crate::model::{Ball, Command, Event, EventKind, World};
use crate::record::Point;
use crate::render::look::{FEW, Paint, Rgb};
use crate::render::trail::{Leg, Trail};

/// The segments that go into all the paths of one kind.
const MOST_PIECES: usize = 30_000;
const MOST_GHOSTS: usize = 12;

#[derive(Clone, Debug)]
pub struct Path {
    pub color: Rgb,
    pub strokes: Vec<(Leg, Vec<Vec3>)>,
}

impl Path {
    fn new(world: &World, ball: &Ball, trail: &Trail) -> Self {
        Self { color: color(world, ball), strokes: trail.strokes() }
    }
}

/// A ball where it will be at a collision, or at rest.
#[derive(Clone, Debug)]
pub struct Ghost {
    pub position: Vec3,
    pub radius: f64,
    pub color: Rgb,
}

impl Ghost {
    fn new(world: &World, ball: &Ball, position: Vec3) -> Self {
        Self {
            position: world.space().wrap(position),
            radius: ball.radius,
            color: color(world, ball),
        }
    }
}

fn color(world: &World, ball: &Ball) -> Rgb {
    Paint::of(ball, world.space().has_slate()).line()
}

fn is_collision(event: &Event) -> bool {
    matches!(event.kind, EventKind::BallBall | EventKind::Cushion | EventKind::Pocket)
}

/// Where the balls have lately been, or where they will go. The selected one's path is longer.
pub fn paths(run: &Run, future: bool, selected: Option<usize>) -> Vec<Path> {
    let (cursor, count) = (&run.playhead, run.journal.tracked().len().max(1));
    let now = cursor.time();
    let path = |index: usize| {
        let (track, place) = run.journal.track(index, cursor.events())?;
        let (ball, long) = (cursor.balls().get(index)?, count <= FEW || selected == Some(index));
        let span = run.pace * if long { 8.0 } else { 1.0 };
        let most = MOST_PIECES / if long { count.min(FEW) } else { count };
        let ([from, to], places) = if future {
            ([now, (now + 2.0 * span).min(run.overview.time)], place..track.len().min(place + most))
        } else {
            ([now - span, now], place.saturating_sub(most)..place + 1)
        };
        let mut trail = Trail::new(if long || future { 2000 } else { most.min(48) });
        for place in
            places.skip_while(|&k| track.get(k + 1).is_some_and(|p| p.segment.start < from))
        {
            let segment = &track[place].segment;
            let end =
                track.get(place + 1).map_or(segment.horizon, |next: &Piece| next.segment.start);
            let times = [from.max(segment.start), to.min(end)];
            if times[0] >= to {
                break;
            }
            trail.follow(cursor.world(), ball.radius, segment, times);
        }
        Some(Path::new(cursor.world(), ball, &trail))
    };
    run.journal.tracked().filter_map(path).filter(|path| !path.strokes.is_empty()).collect()
}

/// The balls at the next few collisions, or at the selected ball's.
pub fn collisions(run: &Run, selected: Option<usize>) -> Vec<Ghost> {
    let cursor = &run.playhead;
    let ours = |event: &Event| selected.is_none_or(|ball| event.balls().any(|named| named == ball));
    let coming = run.journal.after(cursor.events()).filter(|(_, e)| is_collision(e) && ours(e));
    let named = coming.flat_map(|(number, e)| e.balls().map(move |ball| (number, e.time, ball)));
    let ghosts = named.filter_map(|(number, time, ball)| {
        let position = run.journal.piece(ball, number)?.segment.position_at(time);
        let moved = position != cursor.segments().get(ball)?.position_at(cursor.time());
        moved.then(|| Ghost::new(cursor.world(), &cursor.balls()[ball], position))
    });
    ghosts.take(MOST_GHOSTS).collect()
}

/// A shot, and where it is to be tried.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub shot: Command,
    /// The serial of the run's version.
    pub serial: u64,
    pub place: Point,
    /// Whether to follow it only until just after its first contact.
    pub is_short: bool,
}

/// What a shot would do.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub question: Question,
    pub paths: Vec<Path>,
    pub ghosts: Vec<Ghost>,
    /// Why the shot cannot be played.
    pub refusal: Option<String>,
}

impl Forecast {
    /// In a game, the shot is from the position between shots, with its cue raised as the game would raise it.
    pub fn new(run: &Run, contest: Option<&Contest>, question: Question) -> Self {
        let trial = match (contest, question.shot.clone()) {
            (Some(contest), Command::Strike { ball, strike }) => {
                contest.position().and_then(|mut sim| {
                    let elevation = strike.elevation.max(contest.game.least_elevation(strike));
                    sim.strike(&ball, strike.with_elevation(elevation)).map(|()| sim)
                })
            }
            (_, shot) => run.trial(shot),
        };
        let mut forecast = Self { question, paths: Vec::new(), ghosts: Vec::new(), refusal: None };
        match trial {
            Ok(sim) => forecast.follow(sim, run.pace),
            Err(error) => forecast.refusal = Some(error.to_string()),
        }
        forecast
    }

    /// Among a few balls it follows all, and among many only the one that is shot.
    fn follow(&mut self, mut sim: Simulation, pace: f64) {
        /// How far a short forecast follows a ball after its first contact, in radii.
        const BEYOND: f64 = 9.0;
        let id = match &self.question.shot {
            Command::Strike { ball, .. } | Command::SetVelocity { ball, .. } => ball.as_str(),
            Command::Add { ball, .. } => ball.id(),
            _ => return,
        };
        let (world, start, few) = (sim.world().clone(), sim.time(), sim.balls().len() <= FEW);
        let shot = sim.balls().iter().rposition(|ball| ball.id == id);
        let followed = (0..sim.balls().len()).filter(|&index| few || Some(index) == shot);
        let mut tracks: Vec<_> =
            followed.map(|i| (i, sim.segments().of(i), Trail::new(4000))).collect();
        let mut end = start + pace * if world.space().has_slate() { 30.0 } else { 4.0 };
        let mut work = 0;
        while work < MOST_PIECES
            && let Ok(Some(event)) = sim.step_until(end)
        {
            work += 1 + sim.started().len();
            for (index, segment, trail) in &mut tracks {
                let ball = &sim.balls()[*index];
                if sim.started().binary_search(&(*index as u32)).is_ok() {
                    let times = [start.max(segment.start), event.time];
                    trail.follow(&world, ball.radius, segment, times);
                    *segment = sim.segments().of(*index);
                }
                let hit = Some(*index) == shot && event.balls().any(|named| named == *index);
                let is_final = self.question.is_short && event.kind == EventKind::Cushion;
                if hit && (is_final || event.kind == EventKind::BallBall) && self.ghosts.is_empty()
                {
                    let speeds = event.balls().map(|own| sim.segments().of(own).velocity.norm());
                    if self.question.is_short {
                        end =
                            end.min(event.time + BEYOND * ball.radius / speeds.fold(0.0, f64::max));
                    }
                    self.ghosts.push(Ghost::new(&world, ball, segment.position_at(event.time)));
                }
            }
        }
        for (index, segment, mut trail) in tracks {
            let ball = &sim.balls()[index];
            trail.follow(&world, ball.radius, &segment, [start.max(segment.start), sim.time()]);
            let path = Path::new(&world, ball, &trail);
            if !path.strokes.is_empty() {
                let rest = Ghost::new(&world, ball, segment.position_at(sim.time()));
                self.ghosts.extend((!self.question.is_short).then_some(rest));
                self.paths.push(path);
            }
        }
    }
}
