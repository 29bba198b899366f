//! Tracked positions, from a CSV file.

use std::collections::BTreeMap;

use csv::{ReaderBuilder, Trim};

use super::median;
use crate::model::Error;
use crate::scenario::text::tidy;
use crate::scenario::units::{self, Dimension};
use crate::scenario::words::{quoted, same};

/// Each column's names, and what it measures.
const COLUMNS: [(&[&str], Option<Dimension>); 5] = [
    (&["shot"], None),
    (&["ball", "id"], None),
    (&["time", "t"], Some(Dimension::TIME)),
    (&["x"], Some(Dimension::LENGTH)),
    (&["y"], Some(Dimension::LENGTH)),
];

/// What trackers, NumPy and R write for the position of a ball that was not seen.
const UNSEEN: [&str; 3] = ["", "nan", "na"];

/// The most balls in one shot.
const MOST_BALLS: usize = 64;

/// No tracker is taken to be better than this, in metres.
const LEAST_NOISE: f64 = 1e-4;

/// Where the balls were seen in each of some shots.
#[derive(Clone, Debug, PartialEq)]
pub struct Tracks {
    pub(super) shots: Vec<TrackedShot>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct TrackedShot {
    pub name: String,
    pub ids: Vec<String>,
    /// The time of the first sighting. The others count from it, since a tracker's clock can be too large to difference.
    pub origin: f64,
    /// In order of time.
    pub sightings: Vec<Sighting>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sighting {
    pub time: f64,
    pub ball: usize,
    pub at: [f64; 2],
}

impl TrackedShot {
    pub fn of(&self, ball: usize) -> Vec<Sighting> {
        self.sightings.iter().copied().filter(|own| own.ball == ball).collect()
    }
}

/// The two parts of a heading such as `x (mm)`. The unit may be empty.
fn name_and_unit(heading: &str) -> (&str, &str) {
    let (name, unit) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
    (name.trim(), unit.trim_end_matches([')', ']']).trim())
}

/// The byte at which the first line with a heading `x` begins, below any titles. It is 0 if there is no such line.
fn header_start(text: &str) -> usize {
    let is_x = |cell: &str| same("x", name_and_unit(cell.trim().trim_matches('"')).0);
    let is_title = |line: &&str| !line.split([',', ';', '\t']).any(is_x);
    let start = text.split_inclusive('\n').take_while(is_title).map(str::len).sum();
    if start == text.len() { 0 } else { start }
}

impl Tracks {
    /// Reads a table with the columns `shot`, `time`, `ball`, `x` and `y`. A heading may have a unit in brackets. A row
    /// whose `x` or `y` is empty, NaN or NA is a ball that was not seen.
    pub fn from_csv(text: &str) -> Result<Self, Error> {
        Self::read(text).map_err(Error::Refused)
    }

    fn read(text: &str) -> Result<Self, String> {
        let text = tidy(text)?;
        let (titles, table) = text.split_at(header_start(&text));
        let (skipped, top) =
            (titles.lines().count() as u64, table.lines().next().unwrap_or_default());
        let delimiter =
            [b'\t', b';'].into_iter().find(|&own| top.contains(own as char)).unwrap_or(b',');
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).trim(Trim::All).flexible(true);
        let mut reader = builder.from_reader(table.as_bytes());
        let headings = reader.headers().map_err(|error| error.to_string())?.clone();
        let mut columns = Vec::new();
        for (names, dimension) in COLUMNS {
            let mut parts = headings.iter().map(name_and_unit).enumerate();
            let Some((place, (_, unit))) =
                parts.find(|(_, (own, _))| names.iter().any(|name| same(name, own)))
            else {
                return Err(format!(
                    "there is no column `{}`; a line at the top must name shot, time, ball, x and y",
                    names[0]
                ));
            };
            let size = match (unit, dimension) {
                ("", _) | (_, None) => 1.0,
                (unit, Some(dimension)) => units::quantity(&format!("1 {unit}"), dimension)?,
            };
            columns.push((place, size));
        }

        let (mut shots, mut places) = (Vec::new(), BTreeMap::new());
        for record in reader.records() {
            let record = record.map_err(|error| error.to_string())?;
            let line = skipped + record.position().map_or(0, csv::Position::line);
            if record.iter().all(str::is_empty) {
                continue;
            }
            if record.len() != headings.len() {
                let (wanted, found) = (headings.len(), record.len());
                return Err(format!(
                    "line {line}: the header has {wanted} cells, but this row has {found}"
                ));
            }
            let cell = |column: usize| &record[columns[column].0];
            let is_unseen =
                |column| UNSEEN.iter().any(|word| cell(column).eq_ignore_ascii_case(word));
            if is_unseen(3) || is_unseen(4) {
                continue;
            }
            if let Some(column) = (0..2).find(|&column| cell(column).is_empty()) {
                return Err(format!("line {line}: `{}` is empty", COLUMNS[column].0[0]));
            }
            let number = |column: usize| {
                // Where commas do not part the cells, they are decimal signs.
                let plain = if delimiter == b',' {
                    cell(column).into()
                } else {
                    cell(column).replace(',', ".")
                };
                let number = plain.parse::<f64>().ok().map(|number| number * columns[column].1);
                (number.filter(|number| number.abs() < 1e12)).ok_or_else(|| {
                    format!(
                        "line {line}: {} is not a number for `{}`",
                        quoted(cell(column)),
                        COLUMNS[column].0[0]
                    )
                })
            };
            let place = *places.entry(cell(0).to_owned()).or_insert(shots.len());
            if place == shots.len() {
                shots.push(TrackedShot {
                    name: cell(0).into(),
                    ids: Vec::new(),
                    origin: 0.0,
                    sightings: Vec::new(),
                });
            }
            let shot = &mut shots[place];
            let ball = shot.ids.iter().position(|id| id == cell(1)).unwrap_or(shot.ids.len());
            if ball == MOST_BALLS {
                return Err(format!("line {line}: a shot may have at most {MOST_BALLS} balls"));
            } else if ball == shot.ids.len() {
                shot.ids.push(cell(1).into());
            }
            shot.sightings.push(Sighting { time: number(2)?, ball, at: [number(3)?, number(4)?] });
        }
        for shot in &mut shots {
            shot.sightings.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.ball.cmp(&b.ball)));
            if let Some([twice, _]) =
                shot.sightings.array_windows().find(|[a, b]| (a.time, a.ball) == (b.time, b.ball))
            {
                let (name, id) = (quoted(&shot.name), quoted(&shot.ids[twice.ball]));
                return Err(format!("shot {name} has ball {id} twice at time {:?}", twice.time));
            }
            shot.origin = shot.sightings[0].time;
            shot.sightings.iter_mut().for_each(|own| own.time -= shot.origin);
        }
        Ok(Self { shots })
    }

    /// The tracker's noise in each coordinate, in metres. Smooth motion hardly shows in second differences, and their
    /// median ignores the bounces.
    pub(super) fn noise(&self) -> f64 {
        /// The median size of a second difference of normal noise: 0.6745·√6 deviations.
        const MEDIAN: f64 = 1.652;
        let mut differences = Vec::new();
        for shot in &self.shots {
            for track in (0..shot.ids.len()).map(|ball| shot.of(ball)) {
                let each = |[a, b, c]: &[Sighting; 3]| {
                    [0, 1].map(|k| (a.at[k] - 2.0 * b.at[k] + c.at[k]).abs())
                };
                differences.extend(track.array_windows().flat_map(each));
            }
        }
        (median(differences.into_iter()) / MEDIAN).max(LEAST_NOISE)
    }
}
