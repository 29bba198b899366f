//! Reading `[[expect]]` entries.

use super::section::{Field, Read, Section};
use crate::model::{EventKind, MotionState, World};
use crate::scenario::expect::{Bounds, Claim, Conserved, Expectation, Measure, Moment, Vector};
use crate::scenario::keys;
use crate::scenario::tree::{Problem, Value};
use crate::scenario::units::Dimension;
use crate::scenario::validate::{every_ball, unknown_ball};
use crate::scenario::words::{advice, quoted, same};

/// The error allowed where an entry states none: rounding, for values near 1.
const WITHIN: f64 = 1e-9;

/// The error that an entry allows.
#[derive(Clone, Copy)]
enum Allowed<'a> {
    /// In the units of each claim.
    Within(Option<Field<'a>>),
    /// Of the value, or of a vector's length.
    Share(f64),
}

pub fn read(top: &Section, world: &World, text: &str) -> Read<Vec<Expectation>> {
    let (mut line, mut counted) = (1, 0);
    let entries = top.each("expect").map(|section| {
        let section = section?;
        line += text.get(counted..section.node.at).map_or(0, |text| text.matches('\n').count());
        counted = section.node.at;
        expectation(&section, world, line)
    });
    entries.collect()
}

fn expectation(section: &Section, world: &World, line: usize) -> Read<Expectation> {
    let id = |field: Field| {
        let id = field.text()?;
        let known = every_ball(world).any(|ball| ball.id == id);
        if known { Ok(id) } else { Err(field.problem(unknown_ball(world, &id))) }
    };
    let allowed = match (section.get("within"), section.get("percent")) {
        (Some(_), Some(percent)) => {
            return Err(percent.problem("give `within` or `percent`, not both"));
        }
        (within, None) => Allowed::Within(within),
        // "2 %" has already been read as 0.02.
        (None, Some(percent)) if percent.text().is_ok_and(|text| text.contains('%')) => {
            Allowed::Share(margin(percent, Dimension::PURE)?)
        }
        (None, Some(percent)) => Allowed::Share(margin(percent, Dimension::PURE)? / 100.0),
    };
    if let (Some(_), Some(group)) = (section.get("ball"), section.get("group")) {
        return Err(group.problem("give `ball` or `group`, not both"));
    }
    let mut claims = Vec::new();
    for field in section.fields() {
        claim(field, section, allowed, &mut claims)?;
    }
    if claims.is_empty() {
        let names: Vec<_> =
            keys::OF_BALL.iter().chain(keys::OF_WORLD).map(|key| key.name).collect();
        let message = format!("`expect` claims nothing; add one of: {}", names.join(", "));
        return Err(Problem::new(section.node.at, message));
    }
    refuse_idle_keys(section, &claims)?;
    // A claim that uses it has read it in its own units.
    if !claims.iter().any(|claim| matches!(claim, Claim::Number(_, Bounds::Near(..)))) {
        section.optional("within", |within| margin(within, Dimension::PURE))?;
    }
    Ok(Expectation {
        line,
        moment: moment(section, world)?,
        ball: section.optional("ball", id)?,
        group: section.optional("group", Field::text)?,
        relative_to: section.optional("relative_to", id)?,
        claims,
    })
}

fn margin(field: Field, dimension: Dimension) -> Read<f64> {
    match field.quantity(dimension)? {
        _ if field.is_celsius() => {
            Err(field.problem("is a difference of temperatures; give it in K"))
        }
        margin if margin >= 0.0 => Ok(margin),
        _ => Err(field.problem("must be zero or more")),
    }
}

/// A key that none of the claims heeds would seem to say what is never checked.
fn refuse_idle_keys(section: &Section, claims: &[Claim]) -> Read<()> {
    let first = |names: [&str; 2]| names.into_iter().find_map(|name| section.get(name));
    let of_ball = keys::OF_BALL.iter().any(|key| section.get(key.name).is_some());
    if let Some(field) = first(["ball", "relative_to"]).filter(|_| !of_ball) {
        return Err(field.problem("has no effect, as every claim here is about the whole world"));
    }
    let sums = claims.iter().all(|claim| matches!(claim, Claim::Conserves(..)));
    match first(["within", "group"]).filter(|_| sums) {
        Some(field) => Err(field.problem(
            "has no effect on `conserves`, which is of the whole world and takes `percent`",
        )),
        None => Ok(()),
    }
}

fn moment(section: &Section, world: &World) -> Read<Moment> {
    match (section.get("at"), section.get("after"), section.get("nth")) {
        (Some(at), Some(_), _) => Err(at.problem("give `at` or `after`, not both")),
        (_, None, Some(nth)) => Err(nth.problem("needs `after`, to say which kind of event")),
        (Some(at), None, None) => match at.number()? {
            time if (0.0..=world.until.unwrap_or(f64::MAX)).contains(&time) => Ok(Moment::At(time)),
            _ => Err(at.problem("must lie between 0 and `until`")),
        },
        (None, Some(after), nth) => match (nth, nth.map_or(Ok(1), Field::whole)?) {
            (Some(nth), 0) => Err(nth.problem("events are counted from 1")),
            (_, nth) => Ok(Moment::After(after.choice(EventKind::ALL)?, nth)),
        },
        (None, None, None) => Ok(Moment::End),
    }
}

/// Adds what `field` claims, if it is a claim.
fn claim(field: Field, section: &Section, allowed: Allowed, claims: &mut Vec<Claim>) -> Read<()> {
    let dimension = field.key.kind.dimension().unwrap_or(Dimension::PURE);
    let near = |value: f64, size: f64| -> Read<Bounds> {
        let within = match allowed {
            Allowed::Within(Some(within)) => margin(within, dimension)?,
            Allowed::Within(None) => WITHIN * section.source.units.scale(dimension),
            Allowed::Share(share) => share * size.abs(),
        };
        Ok(Bounds::Near(value, within))
    };
    let mut components = |vector, values: &[Option<f64>]| {
        let size = values.iter().flatten().map(|value| value * value).sum::<f64>().sqrt();
        for (axis, value) in (0..).zip(values).filter_map(|(axis, value)| Some((axis, (*value)?))) {
            claims.push(Claim::Number(Measure::Component(vector, axis), near(value, size)?));
        }
        Ok(())
    };
    let point = || field.point().map(|([x, y], z)| [Some(x), Some(y), z]);
    let measure = match field.key.name {
        "position" => return point().and_then(|point| components(Vector::Position, &point)),
        "velocity" => return point().and_then(|point| components(Vector::Velocity, &point)),
        "momentum" => return point().and_then(|point| components(Vector::Momentum, &point)),
        "center_of_mass" => return point().and_then(|point| components(Vector::Centre, &point)),
        "conserves" => {
            let share = if let Allowed::Share(share) = allowed { share } else { WITHIN };
            return field.items().try_for_each(|item| {
                item.choice(&Conserved::ALL).map(|what| claims.push(Claim::Conserves(what, share)))
            });
        }
        "spin" => {
            return field
                .axial()
                .and_then(|w| components(Vector::Spin, &[w.x, w.y, w.z].map(Some)));
        }
        "state" => {
            return field.choice(MotionState::ALL).map(|state| claims.push(Claim::State(state)));
        }
        "at_rest" => return field.flag().map(|rest| claims.push(Claim::AtRest(rest))),
        "of" => return section.need("count").map(drop),
        "x" => Measure::Component(Vector::Position, 0),
        "y" => Measure::Component(Vector::Position, 1),
        "z" => Measure::Component(Vector::Position, 2),
        "vx" => Measure::Component(Vector::Velocity, 0),
        "vy" => Measure::Component(Vector::Velocity, 1),
        "vz" => Measure::Component(Vector::Velocity, 2),
        "speed" => Measure::Speed,
        "distance" => Measure::Distance,
        "temperature" => Measure::Temperature,
        "spread" => Measure::Spread,
        "mean_temperature" => Measure::MeanTemperature,
        "heading" => Measure::Direction(Vector::Velocity),
        "bearing" => Measure::Direction(Vector::Position),
        "time" => Measure::Time,
        "energy" => Measure::Energy,
        "in_play" => Measure::InPlay,
        "count" => Measure::Count(kinds(section.need("of")?)?),
        _ => return Ok(()),
    };
    let bounds = match (&field.node.value, field.key.kind.dimension()) {
        (Value::Table(_), Some(dimension)) => {
            let bounds = field.section()?;
            let bound = |name| bounds.optional(name, |bound| bound.quantity(dimension));
            match (bound("min")?, bound("max")?) {
                (None, None) => return Err(field.problem("needs `min`, `max` or both")),
                (min, max) => Bounds::Between(min, max),
            }
        }
        _ => field.number().and_then(|value| near(value, value))?,
    };
    claims.push(Claim::Number(measure, bounds));
    Ok(())
}

/// Kinds of event, joined by `+`.
fn kinds(field: Field) -> Read<Vec<EventKind>> {
    let kind = |word: &str| {
        EventKind::ALL.iter().copied().find(|kind| same(kind.name(), word)).ok_or_else(|| {
            let names: Vec<_> = EventKind::ALL.iter().map(|kind| kind.name()).collect();
            field.problem(format!(
                "{} is not a kind of event; {}",
                quoted(word),
                advice(word, &names)
            ))
        })
    };
    field.text()?.split('+').map(str::trim).map(kind).collect()
}
