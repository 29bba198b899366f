//! Two versions of an event or a state, side by side.

use std::fmt;

use super::frame::{Entry, Frame, same_ball, same_segment};
use crate::model::key::{Declared, Json};
use crate::model::{Ball, EventKind, Partner, Segment, World};

/// A difference lists no more values than this.
const MOST_ROWS: usize = 40;
const ABSENT: &str = "(none)";

/// Where in a run a difference is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Place {
    /// In what surrounds the balls: the table, obstacles, fields, zones, bonds and settings.
    World,
    /// In the state that the comparison begins from.
    Start,
    /// In the event with this number. The first event of a run is number 1.
    Event(u64),
    /// In the state after this many events, though the events agree.
    State(u64),
}

/// How two runs differ at one place. It prints as a table.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// Where.
    pub place: Place,
    /// The name of a value, then that value in each run. Numbers have every digit. An event's time, kind
    /// and balls are always here, and other values only if they differ.
    pub rows: Vec<[String; 3]>,
    /// What to call the two runs.
    pub headings: [String; 2],
}

/// Named values, as text.
type Values = Vec<(String, String)>;

fn segment_values(id: &str, segment: &Segment) -> Values {
    let Segment { start, horizon, position, velocity, acceleration, spin, spin_rate, .. } = segment;
    let mut values = vec![
        (format!("{id:?} state"), segment.state.name().into()),
        (format!("{id:?} held"), segment.held.to_string()),
        (format!("{id:?} start"), format!("{start:?}")),
    ];
    let names = ["position", "velocity", "acceleration", "spin", "spin_rate", "field"];
    let vectors = [position, velocity, acceleration, spin, spin_rate, &segment.field];
    for (name, vector) in names.iter().zip(vectors) {
        let parts = "xyz".chars().zip(vector);
        values.extend(parts.map(|(axis, x)| (format!("{id:?} {name}.{axis}"), format!("{x:?}"))));
    }
    values.push((format!("{id:?} horizon"), format!("{horizon:?}")));
    values
}

fn ball_values(index: usize, ball: &Ball) -> Values {
    let id = &ball.id;
    let numbers = Ball::PROPERTIES.iter().zip(ball.properties().map(Json::from));
    let set = numbers.chain(ball.physics.values()).filter(|(_, value)| !value.is_null());
    let text = |value: Json| match value.as_f64() {
        Some(number) => format!("{number:?}"),
        None => value.as_str().map_or_else(|| value.to_string(), String::from),
    };
    let values = set.map(|(key, value)| (key.name, text(value))).chain([
        ("pinned", ball.pinned.to_string()),
        ("color", format!("{:?}", ball.color)),
        ("material", format!("{:?}", ball.material)),
    ]);
    let values = values.map(|(name, value)| (format!("{id:?} {name}"), value));
    std::iter::once((format!("id of ball {index}"), format!("{id:?}"))).chain(values).collect()
}

fn world_values(world: &World) -> Values {
    fn listed<T: fmt::Debug>(name: &str, list: &[T]) -> Values {
        let each = list.iter().enumerate();
        each.map(|(index, item)| (format!("{name} {index}"), format!("{item:?}"))).collect()
    }
    let table = &world.table;
    let formulas =
        world.sandbox.formulas.iter().map(|own| {
            (own.acts.name(), own.components().map(|part| part.text()).collect::<Vec<_>>())
        });
    let single = [
        ("profile", world.profile.name().into()),
        ("table size", format!("{:?}", table.size())),
        ("table depth", format!("{:?}", table.depth)),
        ("edges", format!("{:?}", table.edges)),
        ("thermostat", format!("{:?}", world.thermostat())),
        ("seed", world.seed.to_string()),
        ("until", format!("{:?}", world.until)),
        ("pockets", table.pockets.len().to_string()),
        ("contact", format!("{:?}", world.settings)),
        ("field", format!("{:?}", world.field)),
        ("thermal", format!("{:?}", world.thermal())),
        ("fracture", format!("{:?}", world.fracture())),
    ];
    [
        single.map(|(name, value)| (name.into(), value)).into(),
        listed("command", &world.commands),
        listed("obstacle", world.obstacles()),
        listed("zone", world.zones()),
        listed("bond", world.bonds()),
        listed("formula", &formulas.collect::<Vec<_>>()),
    ]
    .concat()
}

fn entry_values(entry: &Entry, balls: &[Ball]) -> Values {
    let Entry { event, started, cause, temperatures, fragments, driving } = entry;
    let id = |index: usize| balls.get(index).map_or("?", |ball| &ball.id);
    let touched = match event.partner.map(Partner::parts) {
        Some((kind, Some(index))) => format!("{kind} {index}"),
        other => other.map_or(ABSENT, |(kind, _)| kind).into(),
    };
    let values = [
        ("time", format!("{:?}", event.time)),
        ("kind", event.kind.name().into()),
        ("balls", format!("{:?}", event.balls().map(id).collect::<Vec<_>>())),
        ("partner", touched),
        ("impulse", format!("{:?}", event.impulse)),
        ("nudge_energy", format!("{:?}", event.nudge_energy)),
        ("remaining", event.remaining.to_string()),
        ("contacts", event.contacts.to_string()),
        ("sweeps", event.sweeps.to_string()),
        ("solver", event.solver.name().into()),
        ("tier", event.tier.name().into()),
    ];
    let mut values: Values = values.map(|(name, value)| (name.into(), value)).into();
    values.extend(started.iter().flat_map(|(i, segment)| segment_values(id(*i as usize), segment)));
    for ((index, _), kelvin) in started.iter().zip(temperatures) {
        values.push((format!("{:?} temperature", id(*index as usize)), format!("{kelvin:?}")));
    }
    values.extend(fragments.iter().flat_map(|(index, ball)| ball_values(*index as usize, ball)));
    values.extend(
        driving.iter().map(|driving| ("supplies".into(), format!("{:?}", driving.supplies))),
    );
    values.extend(cause.iter().map(|cause| ("command".into(), format!("{:?}", cause.command))));
    values
}

impl Difference {
    fn new(place: Place) -> Self {
        Self { place, rows: Vec::new(), headings: ["first".into(), "second".into()] }
    }

    /// One row, whose values are known to differ.
    pub(super) fn of_values(place: Place, name: &str, [left, right]: [String; 2]) -> Self {
        Self { rows: vec![[name.into(), left, right]], ..Self::new(place) }
    }

    /// Adds the values that differ, and the first `always` whether or not they do.
    fn add(&mut self, sides: [Values; 2], always: usize) {
        let [left, right] = sides.each_ref().map(|side| {
            side.iter()
                .map(|(name, value)| (name, value))
                .collect::<std::collections::BTreeMap<_, _>>()
        });
        let only_right = sides[1].iter().filter(|(name, _)| !left.contains_key(name));
        for (index, (name, _)) in sides[0].iter().chain(only_right).enumerate() {
            let [a, b] = [&left, &right].map(|side| side.get(name).map_or(ABSENT, |value| value));
            if self.rows.len() < MOST_ROWS && (index < always || a != b) {
                self.rows.push([name.as_str(), a, b].map(String::from));
            }
        }
    }

    /// Compares the entries with one number, each among its run's balls. A run that has ended has none.
    pub(super) fn of_entries(number: u64, sides: [(Option<&Entry>, &[Ball]); 2]) -> Option<Self> {
        match sides.map(|side| side.0) {
            [None, None] => return None,
            [Some(a), Some(b)] if a.same(b) => return None,
            _ => {}
        }
        let mut difference = Self::new(Place::Event(number));
        let values = |(entry, balls): (Option<_>, _)| entry.map(|entry| entry_values(entry, balls));
        difference.add(sides.map(|side| values(side).unwrap_or_default()), 3);
        Some(difference)
    }

    pub(super) fn of_worlds(worlds: [&World; 2]) -> Option<Self> {
        let mut difference = Self::new(Place::World);
        difference.add(worlds.map(world_values), 0);
        (!difference.rows.is_empty()).then_some(difference)
    }

    pub(super) fn of_frames(place: Place, frames: [&Frame; 2]) -> Option<Self> {
        let mut difference = Self::new(place);
        let summary = |frame: &Frame| {
            let counts = EventKind::ALL.iter().map(|&kind| {
                (format!("{} events", kind.name()), frame.counts.of(kind).to_string())
            });
            let time = ("time".into(), format!("{:?}", frame.at.time));
            [
                time,
                ("balls".into(), frame.balls.len().to_string()),
                ("snapped bonds".into(), format!("{:?}", frame.ties.snapped)),
            ]
            .into_iter()
            .chain(counts)
            .collect()
        };
        difference.add(frames.map(summary), 0);
        for index in 0..frames[0].balls.len().min(frames[1].balls.len()) {
            let segments = frames.map(|frame| frame.segments.of(index));
            let [a, b] = [0, 1].map(|side| (&frames[side].balls[index], &segments[side]));
            if difference.rows.len() < MOST_ROWS && !(same_ball(a.0, b.0) && same_segment(a.1, b.1))
            {
                let values = |(ball, segment): (&Ball, _)| {
                    [ball_values(index, ball), segment_values(&ball.id, segment)].concat()
                };
                difference.add([a, b].map(values), 0);
            }
        }
        (!difference.rows.is_empty()).then_some(difference)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        /// A longer value spoils its own row and no other.
        const WIDEST: usize = 40;
        match self.place {
            Place::World => write!(f, "the worlds differ")?,
            Place::Start => write!(f, "the starting states differ")?,
            Place::Event(number) => write!(f, "event {number} is the first that differs")?,
            Place::State(number) => write!(f, "the states after event {number} differ")?,
        }
        let [left, right] = self.headings.clone();
        let rows = [&[[String::new(), left, right]][..], &self.rows].concat();
        let width = |k: usize| rows.iter().map(|row| row[k].chars().count().min(WIDEST)).max();
        let [names, lefts] = [0, 1].map(|k| width(k).unwrap_or(0));
        for (index, [name, left, right]) in rows.iter().enumerate() {
            let mark = if index > 0 && left != right { '*' } else { ' ' };
            write!(f, "\n{mark} {name:names$}  {left:lefts$}  {right}")?;
        }
        Ok(())
    }
}
