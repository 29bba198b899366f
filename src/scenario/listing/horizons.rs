//! The vector tables of JPL Horizons, as plain text or as CSV.
//!
//! A table follows one body over time, between `$$SOE` and `$$EOE`, and its first instant is taken. A file may
//! hold one table after another.

use super::columns::{Column, Role};
use super::{Reader, Row};
use crate::math::{Vec3, max};
use crate::model::PairForce;
use crate::scenario::numerals::{Decimal, Notation};
use crate::scenario::words::quoted;

const START: &str = "$$SOE";
const END: &str = "$$EOE";

/// The columns of a state, in the order in which every vector table begins.
const LABELS: [&str; 6] = ["X", "Y", "Z", "VX", "VY", "VZ"];

pub fn is_output(text: &str) -> bool {
    text.lines().any(|line| line.trim_matches([' ', '"', ',', ';']) == START)
}

/// The output, if `text` is a reply of Horizons' web interface in JSON.
pub fn within_reply(text: &str) -> Option<String> {
    let reply: serde_json::Value = serde_json::from_str(text).ok()?;
    reply["result"].as_str().filter(|output| is_output(output)).map(Into::into)
}

/// The number that a datum begins with, unless a power of ten follows it.
fn leading_number(datum: &str) -> Option<f64> {
    let word = datum.split_whitespace().next().filter(|word| !word.contains("(10^"))?;
    word.split('(').next()?.split("+-").next()?.replace(',', "").parse().ok()
}

/// One body's table.
struct Ephemeris<'a> {
    /// All that comes before its rows.
    preamble: &'a str,
    rows: &'a str,
}

impl<'a> Ephemeris<'a> {
    /// What follows `label` and a colon, without the source in braces.
    fn setting(&self, label: &str) -> Option<&'a str> {
        let value = self
            .preamble
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix(label)?.trim_start().strip_prefix(':'))?;
        value.split('{').next().map(str::trim)
    }

    /// The name without the number after it: `Earth` for `Earth (399)`.
    fn name(&self) -> &'a str {
        let whole = self.setting("Target body name").unwrap_or_default();
        whole.split(" (").next().filter(|name| !name.is_empty()).unwrap_or(whole)
    }

    /// What follows the first of the physical data's labels that is wanted, in lower case and without spaces.
    fn datum(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        self.preamble.lines().find_map(|line| {
            let pieces: Vec<_> = line.split('=').collect();
            let pair = pieces
                .windows(2)
                .find(|pair| is_wanted(&pair[0].to_lowercase().replace(' ', "")))?;
            Some(pair[1].trim_start_matches([' ', '~']))
        })
    }

    fn mass(&self) -> Option<f64> {
        let labels = ["gm,km^3/s^2", "gm(km^3/s^2)", "gm(km^3s^-2)", "gm(planet)km^3/s^2", "gm"];
        let gm = self.datum(|label| labels.iter().any(|known| label.ends_with(known)))?;
        Some(leading_number(gm)? * 1e9 / PairForce::GRAVITY)
    }

    /// The mean radius, or that of a sphere as large as an ellipsoid.
    fn radius(&self) -> Option<f64> {
        let ends = |label: &str, ends: &[&str]| ends.iter().any(|end| label.ends_with(end));
        let is_mean =
            |label: &str| ends(label, &["meanradius,km", "meanradius(km)", "volumetricmeanradius"]);
        let is_plain = |label: &str| {
            ends(label, &["radius(km)", "radius(km,iau2015)", "rad"])
                && !ends(label, &["polarradius(km)", "corerad"])
        };
        let text = self.datum(is_mean).or_else(|| self.datum(is_plain))?;
        let axes: Vec<_> = text.split('x').take(3).map_while(leading_number).collect();
        match axes[..] {
            [a, b, c] => Some(1e3 * libm::cbrt(a * b * c)),
            _ => axes.first().map(|kilometres| 1e3 * kilometres),
        }
    }

    /// The Julian day of the first instant, and its six numbers.
    fn first_state(&self) -> Result<(&'a str, Vec<&'a str>), String> {
        let mut lines = self.rows.lines().filter(|line| !line.trim().is_empty());
        let first = lines.next().unwrap_or_default();
        let day = first.split([',', '=']).next().unwrap_or_default().trim();
        let named = self.preamble.lines().rev().take(8).flat_map(|line| line.split([',', ' ']));
        let has_state = self.setting("Output type").is_none_or(|kind| kind.contains("cartesian"))
            && (named.clone().any(|word| word == "VZ")
                || !named.clone().any(|word| word.starts_with("JD")));
        let numbers: Vec<_> = if first.contains(',') {
            let headings = self.preamble.lines().rev().take(3).find(|line| line.contains("VX,"));
            let place =
                headings.and_then(|line| line.split(',').position(|heading| heading.trim() == "X"));
            first.split(',').map(str::trim).skip(place.unwrap_or(2)).take(6).collect()
        } else {
            let words = lines.take(2).flat_map(|line| line.split([' ', '=']));
            words.filter(|word| !(word.is_empty() || LABELS.contains(word))).collect()
        };
        if has_state
            && numbers.len() == 6
            && numbers.iter().all(|number| number.parse::<f64>().is_ok())
        {
            return Ok((day, numbers));
        }
        Err("this Horizons table has no positions with velocities; ask it for a vector table of state vectors".into())
    }

    /// The units of length and of speed.
    fn units(&self) -> Result<[&'static str; 2], String> {
        match self.setting("Output units").and_then(|units| units.split([',', ' ']).next()) {
            Some("KM-S") => Ok(["km", "km/s"]),
            Some("KM-D") => Ok(["km", "km/d"]),
            Some("AU-D") => Ok(["AU", "AU/d"]),
            _ => Err("this Horizons table lacks the line `Output units` of its header; save the whole output".into()),
        }
    }
}

impl Reader<'_> {
    pub(super) fn horizons(&mut self, mut text: &str) -> Result<Vec<Row>, String> {
        let (mut bodies, mut line, mut frame) = (Vec::new(), 1, None);
        while let Some((preamble, rest)) = text.split_once(START) {
            line += preamble.matches('\n').count();
            let blame = |cause: String| format!("line {line}: {cause}");
            let (rows, rest) = rest.split_once(END).unwrap_or((rest, ""));
            if rows.contains(START) {
                return Err(blame(format!("this table has no {END}, and so is cut short")));
            }
            // A query that failed leaves its body's data, and no table.
            let own =
                ["Revised", "JPL/HORIZONS"].iter().filter_map(|mark| preamble.rfind(mark)).max();
            let table = Ephemeris { preamble: &preamble[own.unwrap_or(0)..], rows };
            let (day, numbers) = table.first_state().map_err(blame)?;
            let own = (
                day,
                ["Center body name", "Center-site name", "Reference frame", "Coordinate systm"]
                    .map(|label| table.setting(label)),
            );
            if *frame.get_or_insert(own) != own {
                return Err(blame("this table has another start, centre or frame than the first; ask for all alike".into()));
            }
            self.check_count(bodies.len() + 1, line)?;
            bodies.push(self.body(&table, &numbers, line).map_err(blame)?);
            (text, line) = (rest, line + rows.matches('\n').count());
        }
        Ok(bodies)
    }

    /// The body of a table, which has the header's mass and radius unless its fill states them.
    fn body(&mut self, table: &Ephemeris, numbers: &[&str], line: usize) -> Result<Row, String> {
        let (units, is_planar) = (table.units()?, self.profile.space().is_planar());
        let places = (0..6).filter(|place| !is_planar || place % 3 < 2);
        let column = |place: usize| {
            let role = if place < 3 { Role::Position(place) } else { Role::Velocity(place - 3) };
            Column::new(place, role).in_unit(units[place / 3])
        };
        let columns = places.map(column).collect::<Result<Vec<_>, _>>()?;
        let mut row =
            self.row(&columns, |place| numbers[place], Notation::new(Some(Decimal::Point)))?;
        row.id = table.name().into();
        let mut remark = |words: String| self.remarks.push(format!("line {line}: {words}"));
        let stated = [self.own.numbers.radius, self.own.numbers.mass.or(self.own.density)];
        for ((name, found), _) in [("radius", table.radius()), ("mass", table.mass())]
            .into_iter()
            .zip(stated)
            .filter(|(_, stated)| stated.is_none())
        {
            match (Role::property(name), found) {
                (Some(Role::Property(index)), Some(value)) => row.properties[index] = value,
                _ => remark(format!(
                    "no {name} for {} can be read in the header, so it has a default ball's; give its table a fill of its own, and state `{name}` there",
                    quoted(&row.id)
                )),
            }
        }
        let vector =
            |first: usize| Vec3::from_fn(|axis, _| numbers[first + axis].parse().unwrap_or(0.0));
        let (position, velocity) = (vector(0), vector(3));
        if is_planar && (position.z != 0.0 || velocity.z != 0.0) {
            let tilt = |vector: Vec3| libm::atan2(vector.z.abs(), vector.xy().norm()).to_degrees();
            remark(format!(
                "simple2d is planar, so z and vz of {} are left out; they point up to {:.2}° out of the plane; to keep them, use profile = \"simple3d\"",
                quoted(&row.id),
                max(tilt(position), tilt(velocity))
            ));
        }
        Ok(row)
    }
}
