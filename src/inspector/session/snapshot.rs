//! Everything that the window shows of one instant.

use std::sync::Arc;

use super::forecast::{self, Forecast, Question};
pub use super::forecast::{Ghost, Path};
use super::gap::Gap;
use super::overview::sample;
use super::sketch::Sketch;
use super::{DROP, Overlay, Session, Tab};
use crate::audit::Finding;
use crate::detect::grid::Layout;
use crate::engine::Pending;
use crate::math::boxes::Bounds;
use crate::math::{Vec3, ZERO};
use crate::measure::{Measurement, Touch};
use crate::model::{
    Ball, Counts, Event, EventKind, Motion, MotionState, Partner, Physics, Segment, World,
};
use crate::render::look::{Paint, Scale};
use crate::render::{outline, region};

/// The events on each side of the playhead that a list shows.
const MOST_ROWS: usize = 1000;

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

    pub fn contains(&self, id: &str) -> bool {
        self.ids.iter().any(|known| known == id)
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
    pub next: Option<Event>,
    /// The ball's past events, latest first.
    pub history: Vec<(u64, Event)>,
}

/// The last event before the playhead that is not folded away.
pub struct Detail {
    pub number: u64,
    pub event: Event,
    /// The events of its resolution.
    pub cluster: Vec<(u64, Event)>,
    /// Balls with their motions just before and after.
    pub changes: Vec<(usize, [(MotionState, Motion); 2])>,
    pub touch: Option<Touch>,
    pub gap: Option<Gap>,
}

/// What the engine's own structures look like.
#[derive(Default)]
pub struct Workings {
    /// Each held contact: its island, and its two ends.
    pub contacts: Vec<(usize, [Vec3; 2])>,
    pub grid: Option<Layout>,
    /// What a world too small for a grid has instead: a box around each segment.
    pub boxes: Vec<Bounds>,
    pub cells: Vec<Bounds<3>>,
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
    pub unsaved: bool,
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
        Snapshot {
            name: self.name.clone(),
            description: self.description.clone(),
            warnings: self.warnings(),
            world: world.clone(),
            physics: run.physics(),
            recorded: run.file.is_some(),
            crowd: run.journal.crowd,
            history: (self.history.iter().map(|v| v.label.clone()).collect(), self.current),
            unsaved: self.history[self.current].serial != self.saved,
            time,
            events: cursor.events(),
            counts: state.counts,
            span: [run.start.time, run.end().unwrap_or(overview.time).max(time)],
            seen: overview.time,
            over: run.last_instant().is_some_and(|last| time >= last),
            pace: run.pace,
            still,
            digest: (still || !run.journal.crowd).then(|| state.digest()),
            names: self.names.clone(),
            bodies: self.bodies(&scale),
            scale,
            centre_of_mass: if mass > 0.0 { moments.sum::<Vec3>() / mass } else { ZERO },
            scene,
            region: scene.along(),
            sketch: Sketch::new(world, &state, &scene),
            bonds: whole.filter_map(|(_, b)| Some((*b, outline::bond(b, state)?))).collect(),
            marks: overview.marks.clone(),
            chosen: self.selected.map(|index| self.chosen(index)),
            log: if wants.tab == Some(Tab::Events) { self.log() } else { Vec::new() },
            detail: self.detail(),
            queue: (cursor
                .simulation()
                .filter(|_| matches!(wants.tab, Some(Tab::Queue | Tab::Ball))))
            .map(|sim| sim.pending(200, self.selected.filter(|_| wants.tab == Some(Tab::Ball))))
            .unwrap_or_default(),
            now: (statistics && (still || !run.journal.crowd))
                .then(|| sample(cursor, &overview.snapped)),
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
        let version = &self.history[self.current];
        let (cursor, serial) = (&version.run.playhead, version.serial);
        if self.names.serial != serial || self.names.ids.len() < cursor.balls().len() {
            self.names =
                Names { serial, ids: cursor.balls().iter().map(|b| b.id.to_string()).collect() };
        }
        let question =
            self.wants.shot.clone().map(|shot| Question { shot, serial, place: cursor.place() });
        if self.forecast.as_ref().map(|forecast| &forecast.question) != question.as_ref() {
            self.forecast = question.map(|question| Forecast::new(&version.run, question));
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

    fn chosen(&self, index: usize) -> Chosen {
        let (journal, cursor) = (&self.run().journal, &self.run().playhead);
        let ours = |(_, event): &(u64, &Event)| self.is_shown(event, Some(index));
        let wanted = if self.wants.tab == Some(Tab::Ball) { usize::MAX } else { 0 };
        let past = journal.back_from(cursor.events()).take(wanted).filter(ours).take(MOST_ROWS);
        Chosen {
            index,
            ball: cursor.balls()[index].clone(),
            segment: cursor.segments().of(index),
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
        let all = self
            .origin
            .as_ref()
            .filter(|_| self.history.len() == 1)
            .map_or(&[][..], |origin| origin.warnings());
        let rest = (all.len() > MOST)
            .then(|| format!("and {} more, which `carom run` lists", all.len() - MOST));
        all.iter().take(MOST).cloned().chain(rest).collect::<Vec<_>>().join("\n")
    }

    fn detail(&self) -> Option<Detail> {
        let (journal, cursor) = (&self.run().journal, &self.run().playhead);
        let (now, standing) = (cursor.events(), self.on_event());
        let mut past = journal.back_from(now).take(MOST_ROWS);
        let (number, &event) = past.find(|(_, event)| standing || self.is_shown(event, None))?;
        let earlier = journal.before_resolution(number);
        let cluster =
            journal.after(earlier).take((number - earlier) as usize + event.remaining as usize);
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
        let touches = !matches!(event.kind, EventKind::Held | EventKind::Sleep | EventKind::Nudge);
        // A pinned ball stays on its segment.
        let before = |ball: usize| {
            change(ball)
                .map(|[before, _]| before)
                .or_else(|| cursor.balls()[ball].pinned.then(|| cursor.segments().of(ball)))
        };
        Some(Detail {
            number,
            event,
            cluster: cluster.take(MOST_ROWS).map(|(number, event)| (number, *event)).collect(),
            changes: balls.filter_map(sides).take(16).collect(),
            touch: event
                .balls()
                .all(|ball| before(ball).is_some())
                .then(|| {
                    let position =
                        |ball| before(ball).map_or(ZERO, |segment| segment.position_at(event.time));
                    Touch::of(&event, cursor.world(), &cursor.view(), position)
                })
                .flatten(),
            gap: Gap::of(&event, cursor.world(), cursor.balls(), before).filter(|_| touches),
        })
    }

    fn workings(&self) -> Workings {
        let (cursor, mut workings) = (&self.run().playhead, Workings::default());
        let (world, time) = (cursor.world(), cursor.time());

        let region = |[low, high]: [[f64; 2]; 2]| Bounds { low, high };
        let Some(sim) = cursor.simulation() else { return workings };
        if self.wants.shows(Overlay::Quadtree) {
            workings.cells = sim.tree_cells();
        }
        if self.wants.shows(Overlay::Grid) {
            (workings.grid, workings.boxes) = (sim.grid(), sim.boxes().map(region).collect());
        }
        if !self.wants.shows(Overlay::Contacts) {
            return workings;
        }
        let place = |ball: usize| world.space().wrap(cursor.segments().of(ball).position_at(time));
        for (island, ball, partner) in sim.held_contacts() {
            let (at, radius) = (place(ball), cursor.balls()[ball].radius);
            let apart = match partner {
                Partner::Ball(other) => world.space().nearest_image(at - place(other as usize)),
                Partner::Rail(rail) => {
                    world.table.rails[rail as usize].outline_distance(at).1 * radius
                }
                Partner::Edge(edge) => {
                    let edge = &world.obstacles.edges[edge as usize];
                    let offset = cursor.view().drives.offset_of(
                        &world.obstacles,
                        edge.obstacle as usize,
                        time,
                    );
                    edge.solid.distance(at - offset).1 * radius
                }
                _ => ZERO,
            };
            workings.contacts.push((island, [at, at - apart]));
        }
        workings
    }
}
