//! Everything that the window shows of one instant.

use std::sync::Arc;

use super::contest::Contest;
use super::detail::Detail;
use super::files::Subject;
use super::forecast::{self, Forecast, Question};
pub use super::forecast::{Ghost, Path};
use super::overview::{is_routine, sample};
use super::sketch::Sketch;
pub use super::workings::Workings;
use super::{DROP, Kind, Overlay, Session, Tab};
use crate::audit::Finding;
use crate::engine::Pending;
use crate::math::boxes::Bounds;
use crate::math::{UP, Vec3, ZERO, level};
use crate::measure::Measurement;
use crate::model::{
    Ball, Counts, Event, EventKind, Motion, MotionState, Partner, Physics, Segment, World,
};
use crate::render::clock::Clock;
use crate::render::look::{Paint, Rgb, Scale};
use crate::render::{margins, outline, region};

/// The events on each side of the playhead that a list shows.
pub const MOST_ROWS: usize = 1000;

/// The balls' ids, by index. They are copied only when there are others.
#[derive(Clone, Default)]
pub struct Names {
    serial: u64,
    ids: Arc<[String]>,
}

impl Names {
    pub fn of(&self, ball: usize) -> &str {
        self.ids.get(ball).map_or("a new ball", String::as_str)
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.ids.iter().map(String::as_str)
    }
}

/// A ball as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub index: u32,
    pub position: Vec3,
    pub radius: f64,
    pub velocity: [f32; 3],
    pub spin: [f32; 3],
    /// A unit quaternion, with its real part last.
    pub turned: [f32; 4],
    pub paint: Paint,
    pub in_play: bool,
}

/// The selected ball.
pub struct Chosen {
    pub index: usize,
    pub ball: Ball,
    pub segment: Segment,
    /// What an edit would change: the ball at the start, or else now. It is `None` if the ball is not there then.
    pub subject: Option<(Ball, Motion)>,
    pub next: Option<Event>,
    /// The ball's past events, latest first.
    pub history: Vec<(u64, Event)>,
}

pub struct Snapshot {
    pub name: String,
    pub description: String,
    /// What was left out in reading its file, a line for each.
    pub warnings: String,
    pub world: World,
    pub physics: Physics,
    pub recorded: bool,
    /// Whether there are too many balls to look ahead.
    pub crowd: bool,
    /// The labels of the history's versions, and the place of this one.
    pub history: (Vec<String>, usize),
    pub can_undo: bool,
    pub can_redo: bool,
    /// The place in the history of a version that closing would lose.
    pub at_risk: Option<usize>,
    /// Whether that is this one.
    pub unsaved: bool,
    /// The kind of file that keeps all of it, and whether it has one to be saved to without asking.
    pub usual_kind: Kind,
    pub has_home: bool,
    /// How much of a file that is being made is done.
    pub progress: Option<f32>,
    pub contest: Option<Contest>,
    /// The ids of the balls that have dropped in this run, if it is a game's shot.
    pub potted: Vec<String>,
    /// The size of a map's window, and whether that has a border.
    pub map: Option<([f64; 2], bool)>,
    /// Whether an edit would change the start of the run.
    pub edits_start: bool,
    /// The balls at the start, while they are being edited at a later time.
    pub starts: Option<Vec<Body>>,
    pub clock: Clock,
    pub legend: Vec<(String, Rgb)>,
    /// The energy that has been made or lost without a cause, as a share.
    pub drift: Option<f64>,
    pub time: f64,
    pub events: u64,
    pub counts: Counts,
    /// The times that the timeline spans, and how far the run has been worked out.
    pub span: [f64; 2],
    pub seen: f64,
    /// Whether nothing can happen after now.
    pub over: bool,
    pub pace: f64,
    /// Whether the playhead is not on its way anywhere.
    pub still: bool,
    /// Of the exact state, while the playhead is still.
    pub digest: Option<String>,
    pub names: Names,
    pub bodies: Vec<Body>,
    pub scale: Scale,
    pub centre_of_mass: Vec3,
    /// What a view should hold.
    pub scene: Bounds<3>,
    /// The same as seen from above.
    pub region: Bounds,
    pub sketch: Sketch,
    /// The bonds that are whole: their balls, and their ends.
    pub bonds: Vec<(crate::model::Bond, [Vec3; 2])>,
    pub marks: Vec<(f64, EventKind)>,
    pub chosen: Option<Chosen>,
    pub log: Vec<(u64, Event)>,
    pub detail: Option<Detail>,
    pub queue: Vec<Pending>,
    pub now: Option<Measurement>,
    pub samples: Vec<Measurement>,
    pub audited_from: Option<f64>,
    pub failure: Option<Finding>,
    pub tails: Vec<Path>,
    pub future: Vec<Path>,
    pub ghosts: Vec<Ghost>,
    pub forecast: Option<Forecast>,
    pub workings: Workings,
}

impl Snapshot {
    pub fn on_cloth(&self) -> bool {
        self.world.space().has_slate()
    }

    pub fn body(&self, index: usize) -> Option<&Body> {
        let place = self.bodies.binary_search_by_key(&index, |body| body.index as usize);
        place.ok().map(|place| &self.bodies[place])
    }

    /// The balls that the editor's tools take hold of.
    pub fn subjects(&self) -> &[Body] {
        self.starts.as_deref().unwrap_or(&self.bodies)
    }

    /// The game, if the balls are at rest between two of its shots.
    pub fn between_shots(&self) -> Option<&Contest> {
        self.contest.as_ref().filter(|_| self.over)
    }

    pub fn selected(&self) -> Option<&Body> {
        self.body(self.chosen.as_ref()?.index)
    }

    pub fn name_of(&self, body: &Body) -> &str {
        self.names.of(body.index as usize)
    }

    /// The ball in play that has this id.
    pub fn body_named(&self, id: &str) -> Option<&Body> {
        self.bodies.iter().find(|body| body.in_play && self.name_of(body) == id)
    }

    /// What a ball touched, in words.
    pub fn partner(&self, partner: Partner) -> String {
        match partner {
            Partner::Ball(ball) => self.names.of(ball as usize).into(),
            Partner::Rail(rail) => {
                match self.world.table.rails.get(rail as usize).map(|rail| rail.nose.normal) {
                    Some(inwards) if inwards.x > 0.5 => "left rail",
                    Some(inwards) if inwards.x < -0.5 => "right rail",
                    Some(inwards) if inwards.y > 0.5 => "bottom rail",
                    _ => "top rail",
                }
                .into()
            }
            Partner::Edge(edge) => {
                format!("obstacle {}", self.world.obstacle_of(edge).unwrap_or(0))
            }
            other => match other.parts() {
                (kind, Some(index)) => format!("{kind} {index}"),
                (kind, None) => kind.into(),
            },
        }
    }

    /// The balls and the partner that an event names.
    pub fn parties(&self, ball: Option<u32>, partner: Option<Partner>) -> String {
        let ball = ball.map(|ball| self.names.of(ball as usize).to_owned());
        // The event's kind says as much.
        let partner = partner.filter(|partner| *partner != Partner::Slate);
        let names: Vec<_> = ball.into_iter().chain(partner.map(|p| self.partner(p))).collect();
        names.join(" · ")
    }
}

impl Session {
    /// `still` says that the playhead is not on its way anywhere.
    pub(super) fn snapshot(&mut self, still: bool) -> Snapshot {
        self.refresh_caches();
        let detail = self.detail(still);
        let (run, wants) = (self.run(), &self.wants);
        let (cursor, overview) = (&run.playhead, &run.overview);
        let (world, time) = (cursor.world(), cursor.time());
        let state = cursor.view();

        let paths = |overlay, future| {
            if wants.shows(overlay) {
                forecast::paths(run, future, self.selected)
            } else {
                Vec::new()
            }
        };
        let scale = Scale::new(wants.coloring, state);
        let scene = region::of_scene(world, state);
        let mass: f64 = state.in_play().map(|(ball, _)| ball.mass).sum();
        let moments =
            state.in_play().map(|(ball, s)| state.space.wrap(s.position_at(time)) * ball.mass);
        let whole = world.sandbox.bonds.iter().enumerate().filter(|(k, _)| !run.has_snapped(*k));
        let statistics = wants.tab == Some(Tab::Statistics);
        let (history, over) = (&self.history, run.last_instant().is_some_and(|last| time >= last));
        let is_measured = statistics && (still || !run.journal.crowd);
        let dropped = cursor
            .balls()
            .iter()
            .zip(cursor.segments().iter())
            .take(self.contest().map_or(0, |_| usize::MAX));
        Snapshot {
            name: self.name.clone(),
            description: self.description(),
            warnings: self.warnings(),
            world: world.clone(),
            physics: run.physics(),
            recorded: run.tape.is_some(),
            crowd: run.journal.crowd,
            history: (history.versions.iter().map(|v| v.label.clone()).collect(), history.current),
            can_undo: history.parent_of(history.current).is_some(),
            can_redo: history.child().is_some(),
            at_risk: history.at_risk(),
            unsaved: history.at_risk() == Some(history.current),
            usual_kind: self.usual_kind(),
            has_home: self.home().is_some(),
            progress: self.task.as_ref().map(|task| task.progress()),
            contest: self.contest().cloned(),
            potted: dropped
                .filter(|(_, own)| own.state == MotionState::Pocketed)
                .map(|(ball, _)| ball.id().into())
                .collect(),
            map: if let Subject::Design(design) = &self.version().subject {
                design.window()
            } else {
                None
            },
            edits_start: self.edits_start(),
            starts: (wants.is_editing
                && self.edits_start()
                && cursor.events() + u64::from(time > 0.0) > 0)
                .then(|| starts(world)),
            clock: if world.time_unit.0.is_some() {
                Clock::new(world, 0.0)
            } else {
                Clock::suiting(20.0 * run.pace)
            },
            legend: margins::legend(world, state, wants.coloring),
            drift: cursor
                .simulation()
                .filter(|_| is_measured)
                .and_then(|sim| sim.drift())
                .or(overview.unexplained),
            time,
            events: cursor.events(),
            counts: state.counts,
            span: [run.start.time, run.end().unwrap_or(overview.time).max(time)],
            seen: overview.time,
            over,
            pace: run.pace,
            still,
            digest: (still || !run.journal.crowd).then(|| state.digest()),
            names: self.names.clone(),
            bodies: self.shown(self.bodies(&scale), &scene, over),
            scale,
            centre_of_mass: if mass > 0.0 { moments.sum::<Vec3>() / mass } else { ZERO },
            scene,
            region: scene.along(),
            sketch: Sketch::new(world, &state, &scene),
            bonds: whole.filter_map(|(_, b)| Some((*b, outline::bond(b, state)?))).collect(),
            marks: self.marks(),
            chosen: self.selected.map(|index| self.chosen(index)),
            log: if wants.tab == Some(Tab::Events) { self.log() } else { Vec::new() },
            detail,
            queue: (cursor
                .simulation()
                .filter(|_| matches!(wants.tab, Some(Tab::Queue | Tab::Ball))))
            .map(|sim| sim.pending(200, self.selected.filter(|_| wants.tab == Some(Tab::Ball))))
            .unwrap_or_default(),
            now: is_measured.then(|| sample(cursor, &overview.snapped)),
            samples: if statistics { overview.samples.clone() } else { Vec::new() },
            audited_from: overview.audited_from,
            failure: overview.failure.clone(),
            tails: paths(Overlay::Tails, false),
            future: paths(Overlay::Future, true),
            ghosts: if wants.shows(Overlay::Collisions) {
                forecast::collisions(run, self.selected)
            } else {
                Vec::new()
            },
            forecast: self.forecast.clone(),
            workings: self.workings(),
        }
    }

    fn refresh_caches(&mut self) {
        let version = self.history.version();
        let (cursor, serial) = (&version.run.playhead, version.serial);
        if self.names.serial != serial || self.names.ids.len() < cursor.balls().len() {
            self.names =
                Names { serial, ids: cursor.balls().iter().map(|b| b.id.to_string()).collect() };
        }
        let question = self.wants.shot.clone().map(|shot| Question {
            shot,
            serial,
            place: cursor.place(),
            is_short: self.wants.is_guide_short,
        });
        if self.forecast.as_ref().map(|forecast| &forecast.question) != question.as_ref() {
            self.forecast =
                question.map(|question| Forecast::new(&version.run, self.contest(), question));
        }
    }

    fn bodies(&self, scale: &Scale) -> Vec<Body> {
        let (run, cursor) = (self.run(), &self.run().playhead);
        let (table, time) = (&cursor.world().table, cursor.time());
        let cloth = cursor.world().space().has_slate();
        let all = cursor.balls().iter().zip(cursor.segments().iter()).enumerate();
        let existing = all.filter(|(_, (_, segment))| segment.state != MotionState::Removed);
        let mut bodies = Vec::with_capacity(cursor.balls().len());
        bodies.extend(existing.map(|(index, (ball, segment))| {
            let Motion { mut position, velocity, spin } = segment.at(time);

            if segment.state == MotionState::Pocketed
                && let Some(pocket) = table.nearest_pocket(position)
            {
                let share = ((time - segment.start) / DROP).min(1.0);
                position = position.lerp(&pocket, 0.7 * share.sqrt());
                position.z -= 2.2 * ball.radius * share * share;
            }
            let piece = run.journal.piece(index, cursor.events());
            let turned = piece.map(|piece| piece.turned_at(time).coords.cast().into());
            Body {
                index: index as u32,
                position: cursor.world().space().wrap(position),
                radius: if segment.state.in_play() {
                    ball.radius_after(time - segment.start)
                } else {
                    ball.radius
                },
                velocity: velocity.cast().into(),
                spin: spin.cast().into(),
                turned: turned.unwrap_or([0.0, 0.0, 0.0, 1.0]),
                paint: scale.paint(ball, &segment, time, cloth),
                in_play: segment.state.in_play(),
            }
        }));
        bodies
    }

    /// The `bodies` that are within any slice. When a game's shot is `over`, they are where the referee has put them.
    fn shown(&self, mut bodies: Vec<Body>, scene: &Bounds<3>, over: bool) -> Vec<Body> {
        let cursor = &self.run().playhead;
        if let Some(slice) = self.wants.slice.filter(|_| cursor.world().space().is_volume()) {
            let [from, to] = slice.ends(scene);
            bodies.retain(|body| (from..=to).contains(&body.position[slice.axis]));
        }
        let Some(Contest { game, .. }) = self.contest().filter(|_| over) else { return bodies };
        bodies.retain_mut(|body| {
            let ball = game.equipment().index(cursor.balls()[body.index as usize].id());
            let place = ball.ok().and_then(|ball| game.situation().position[ball]);
            body.in_play = place.is_some();
            body.position = place.map_or(body.position, |at| level(at) + UP * body.radius);
            body.in_play || cursor.segments().of(body.index as usize).state == MotionState::Pocketed
        });
        bodies
    }

    /// Those of the whole run, or every event in the timeline's window if the journal holds them.
    fn marks(&self) -> Vec<(f64, EventKind)> {
        const MOST: u64 = 20_000;
        let (journal, overview) = (&self.run().journal, &self.run().overview);
        let Some([from, to]) = self.wants.window else { return overview.marks.clone() };
        let [first, last] = [from.next_down(), to].map(|time| journal.number_at(time));
        if first == last || last - first > MOST {
            return overview.marks.clone();
        }
        let events = journal
            .after(first)
            .take((last - first) as usize)
            .map(|(_, event)| (event.time, event.kind));
        events.filter(|(_, kind)| !(self.wants.fold && is_routine(*kind))).collect()
    }

    fn chosen(&self, index: usize) -> Chosen {
        let (journal, cursor) = (&self.run().journal, &self.run().playhead);
        let ours = |(_, event): &(u64, &Event)| self.is_shown(event, Some(index));
        let wanted = if self.wants.tab == Some(Tab::Ball) { usize::MAX } else { 0 };
        let past = journal.back_from(cursor.events()).take(wanted).filter(ours).take(MOST_ROWS);
        let (world, segment) = (cursor.world(), cursor.segments().of(index));
        let now = segment.at(cursor.time());
        let subject = if self.edits_start() {
            world.balls.get(index).map(|ball| (ball.clone(), world.starts.of(index)))
        } else {
            let now = Motion { position: world.space().wrap(now.position), ..now };
            segment.state.in_play().then(|| (cursor.balls()[index].clone(), now))
        };
        Chosen {
            index,
            subject,
            ball: cursor.balls()[index].clone(),
            segment,
            next: journal.after(cursor.events()).take(wanted).find(ours).map(|(_, event)| *event),
            history: past.map(|(number, event)| (number, *event)).collect(),
        }
    }

    /// Each word of the filter is a ball's id, or else part of a kind's name. An event must have all of
    /// the balls, and any of the kinds.
    fn log(&self) -> Vec<(u64, Event)> {
        let (journal, cursor) = (&self.run().journal, &self.run().playhead);
        let (mut balls, mut kinds) = (Vec::new(), None::<Vec<EventKind>>);
        for word in self.wants.filter.split([' ', ',']).filter(|word| !word.is_empty()) {
            match cursor.balls().iter().position(|ball| ball.id.eq_ignore_ascii_case(word)) {
                Some(ball) => balls.push(ball),
                None => {
                    let word = word.to_lowercase().replace('-', "_");
                    let named = EventKind::ALL.iter().filter(|kind| kind.name().contains(&word));
                    kinds.get_or_insert_default().extend(named);
                }
            }
        }
        let matches = |(_, event): &(u64, &Event)| {
            kinds.as_ref().map_or(self.is_shown(event, None), |kinds| kinds.contains(&event.kind))
                && balls.iter().all(|&ball| event.balls().any(|named| named == ball))
        };
        let owned = |(number, event): (u64, &Event)| (number, *event);
        let past = journal.back_from(cursor.events()).filter(matches).take(MOST_ROWS);
        let mut rows: Vec<_> = past.map(owned).collect();
        rows.reverse();
        rows.extend(journal.after(cursor.events()).filter(matches).take(MOST_ROWS).map(owned));
        rows
    }

    /// They stay until the scene is first edited.
    fn warnings(&self) -> String {
        const MOST: usize = 4;
        let all =
            if self.version().serial == 0 { self.run().playhead.world().warnings() } else { &[] };
        let rest = (all.len() > MOST)
            .then(|| format!("and {} more, which `carom run` lists", all.len() - MOST));
        all.iter().take(MOST).cloned().chain(rest).collect::<Vec<_>>().join("\n")
    }
}

fn starts(world: &World) -> Vec<Body> {
    let body = |(index, (ball, start)): (u32, (&Ball, Motion))| Body {
        index,
        position: start.position,
        radius: ball.radius,
        velocity: start.velocity.cast().into(),
        spin: start.spin.cast().into(),
        turned: [0.0, 0.0, 0.0, 1.0],
        paint: Paint::of(ball, world.space().has_slate()),
        in_play: true,
    };
    (0..).zip(world.balls.iter().zip(world.starts.iter())).map(body).collect()
}
