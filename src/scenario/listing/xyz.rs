//! Reading extended XYZ, the format of ASE and OVITO. docs/data.md describes it.

use super::columns::{Column, Role};
use super::{Reader, Row};
use crate::math::Vec3;
use crate::model::{Edges, Profile, Remarks, World};
use crate::scenario::MAX_BALLS;
use crate::scenario::ball::Own;
use crate::scenario::fill::{Fill, Layout};
use crate::scenario::numerals::{Decimal, Notation};
use crate::scenario::units::System;
use crate::scenario::words::{choose, quoted};

/// The columns of a file that names none.
const PLAIN: &str = "species:S:1:pos:R:3";

/// Whether `text` begins with a count, and then a line that names its properties.
pub fn is_extended(text: &str) -> bool {
    let mut lines = text.lines();
    lines.next().is_some_and(|count| count.trim().parse::<usize>().is_ok())
        && lines.next().is_some_and(|comment| value(comment, "properties").is_some())
}

/// The value of `key` in a frame's second line, without its quotes.
fn value<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    let mut is_quoted = false;
    let mut signs = comment.match_indices(['=', '"']).filter(|&(at, sign)| {
        is_quoted ^= sign == "\"" && !comment[..at].ends_with('\\');
        sign == "=" && !is_quoted
    });
    let rest = signs.find_map(|(at, _)| {
        let name = comment[..at].trim_end().rsplit([' ', '\t', '=']).next()?;
        name.eq_ignore_ascii_case(key).then(|| comment[at + 1..].trim_start())
    })?;
    match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split_whitespace().next(),
    }
}

fn numbers(value: &str) -> Vec<f64> {
    value.split_whitespace().map_while(|word| word.parse().ok()).collect()
}

/// One frame of a file.
#[derive(Clone)]
pub struct Frame<'a> {
    /// That of its count.
    line: usize,
    count: usize,
    comment: &'a str,
    rows: std::str::Lines<'a>,
}

impl<'a> Frame<'a> {
    /// The one with this `number`, counted from 0, or else the last.
    fn find(text: &'a str, number: Option<usize>) -> Result<Self, String> {
        let (mut lines, mut line, mut found, mut frames) = (text.lines(), 1, None, 0);
        while let Some(first) = lines.next().map(str::trim) {
            if first.is_empty() {
                line += 1;
                continue;
            }
            let count: usize = first.parse().map_err(|_| {
                format!(
                    "line {line}: expected the number of bodies in a frame, not {}",
                    quoted(first)
                )
            })?;
            let frame = Self {
                line,
                count,
                comment: lines.next().unwrap_or_default(),
                rows: lines.clone(),
            };
            let present = lines.by_ref().take(count).count();
            if present < count {
                return Err(format!(
                    "line {line}: this frame has {count} bodies, but the file ends after {present}"
                ));
            }
            if number == Some(frames) {
                return Ok(frame);
            }
            (found, frames, line) = (Some(frame), frames + 1, line + count + 2);
        }
        if frames == 0 {
            return Err("line 1: the file is empty".into());
        }
        let missing = || {
            format!(
                "line {line}: there is no frame {}; the file has {frames}, counted from 0",
                number.unwrap_or(0)
            )
        };
        found.filter(|_| number.is_none()).ok_or_else(missing)
    }

    /// The columns that are known, and how many there are in all.
    fn columns(&self, remarks: &mut Vec<String>) -> Result<(Vec<Column>, usize), String> {
        let fields: Vec<_> =
            value(self.comment, "properties").unwrap_or(PLAIN).split(':').collect();
        let (properties, rest) = fields.as_chunks();
        let (mut columns, mut width) = (Vec::<Column>::new(), 0);
        for [name, _, count] in properties {
            let count = count.parse::<u16>().ok().filter(|_| rest.is_empty());
            let count = usize::from(count.ok_or(
                "`Properties` must be names, each with a type and a count, as in pos:R:3",
            )?);
            let vector = |role: fn(usize) -> Role| (0..count.min(3)).map(role).collect();
            let roles: Vec<_> = match (name.to_lowercase().as_str(), count) {
                ("pos" | "positions", _) => vector(Role::Position),
                ("velo" | "vel" | "velocities", _) => vector(Role::Velocity),
                ("momenta", _) => vector(Role::Momentum),
                ("omega", 3) => vector(Role::Spin),
                ("name", 1) => vec![Role::Id],
                ("pinned", 1) => vec![Role::Pinned],
                ("species" | "z" | "id" | "state", _) => Vec::new(),
                (name, _) => {
                    let name = match name {
                        "masses" => "mass",
                        "radii" => "radius",
                        "initial_charges" => "charge",
                        other => other,
                    };
                    let role = Role::property(name).filter(|_| count == 1);
                    remarks.extend(role.is_none().then(|| {
                        format!("the property {} is not known, and is left out", quoted(name))
                    }));
                    role.into_iter().collect()
                }
            };
            for (place, role) in (width..).zip(roles) {
                columns.retain(|column| column.role != role);
                columns.push(Column::new(place, role));
            }
            width += count;
        }
        if columns.iter().any(|column| column.role == Role::Velocity(0)) {
            columns.retain(|column| !matches!(column.role, Role::Momentum(_)));
        }
        remarks.truncate(20);
        Ok((columns, width))
    }

    /// Its box along so many `axes`, if it has one.
    fn cell(&self, axes: usize) -> Result<Option<Cell>, String> {
        let Some(lattice) = value(self.comment, "lattice") else { return Ok(None) };
        let sides = match (&numbers(lattice)[..], axes) {
            (&[x, 0.0, 0.0, 0.0, y, 0.0, _, _, _], 2) => vec![x, y],
            (&[x, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, z], _) => vec![x, y, z],
            _ => {
                return Err(
                    "`Lattice` must be nine numbers, whose vectors lie along the axes".into()
                );
            }
        };
        let stated = value(self.comment, "edges")
            .map(|words| words.split_whitespace().filter_map(Edges::from_name).collect());
        let flags = value(self.comment, "pbc").unwrap_or("T T T").split_whitespace().take(axes);
        let joined = flags
            .map(|flag| Ok(if super::truth(flag)? { Edges::Periodic } else { Edges::Cushions }));
        Ok(Some((sides, stated.map_or_else(|| joined.collect::<Result<_, String>>(), Ok)?)))
    }

    /// Whether any of its bodies lies or moves off the plane z = 0.
    fn has_depth(&self) -> bool {
        let columns = self.columns(&mut Vec::new()).unwrap_or_default().0;
        let along_z = |column: &&Column| {
            matches!(column.role, Role::Position(2) | Role::Velocity(2) | Role::Momentum(2))
        };
        let is_off = |row: &str, column: &Column| {
            row.split_whitespace().nth(column.place).is_some_and(|cell| cell.parse() != Ok(0.0))
        };
        self.rows
            .clone()
            .take(self.count)
            .any(|row| columns.iter().filter(along_z).any(|column| is_off(row, column)))
    }
}

impl Reader<'_> {
    /// The bodies of the frame with this `number`, or else of the last, and that frame.
    pub fn xyz<'t>(
        &mut self,
        text: &'t str,
        number: Option<usize>,
    ) -> Result<(Vec<Row>, Frame<'t>), String> {
        let (frame, mut remarks) = (Frame::find(text, number)?, Vec::new());
        let top = frame.line + 1;
        self.check_count(frame.count, frame.line)?;
        let (columns, width) =
            frame.columns(&mut remarks).map_err(|cause| format!("line {top}: {cause}"))?;
        let has = |name| columns.iter().any(|column| column.role.name() == name);
        if has("px") && !has("mass") && self.own.numbers.mass.is_none() {
            return Err(format!(
                "line {top}: `momenta` need `masses`; write those too, or state `mass` in a fill"
            ));
        }
        self.remarks.extend(remarks.into_iter().map(|remark| format!("line {top}: {remark}")));
        let mut rows = Vec::with_capacity(frame.count);
        for (line, text) in (top + 1..).zip(frame.rows.clone().take(frame.count)) {
            let cells: Vec<_> = text.split_whitespace().collect();
            let row = match cells.len() {
                found if found == width => {
                    self.row(&columns, |place| cells[place], Notation::new(Some(Decimal::Point)))
                }
                found => {
                    Err(format!("`Properties` names {width} columns, but this row has {found}"))
                }
            };
            let row = row.map_err(|cause| format!("line {line}: {cause}"))?;
            let id =
                percent_encoding::percent_decode_str(&row.id).decode_utf8_lossy().as_ref().into();
            rows.push(Row { id, ..row });
        }
        self.remark_on_heights(&rows, top);
        Ok((rows, frame))
    }
}

/// The last frame of a file as a world of its own: in the file's box or else in open space, and with the default
/// physics of its `Profile`. Unless it names one, that is `simple3d` if any z is not zero, and otherwise `simple2d`.
pub fn world(text: &str) -> Result<World, String> {
    let ref last @ Frame { comment, line, .. } = Frame::find(text, None)?;
    let blame = |cause: String| format!("line {}: {cause}", line + 1);
    let named =
        value(comment, "profile").map(|name| choose("profile", name, Profile::ALL, Profile::name));
    let profile = named
        .transpose()
        .map_err(blame)?
        .unwrap_or_else(|| if last.has_depth() { Profile::Simple3d } else { Profile::Simple2d });
    let mut builder = World::builder(profile);
    let mut reader = Reader {
        own: &Own::default(),
        defaults: &builder.defaults(),
        profile,
        units: System::SI,
        decimal: None,
        most: MAX_BALLS,
        remarks: Vec::new(),
    };
    let (mut rows, frame) = reader.xyz(text, None)?;
    let origin: Vec<f64> = numbers(value(comment, "origin").unwrap_or("0 0"));
    if origin.len() < 2 {
        return Err(blame("`Origin` must be three numbers".into()));
    }
    let origin = profile.space().along_axes(crate::math::padded(&origin));
    if origin != Vec3::zeros() {
        rows.iter_mut().for_each(|row| row.motion.position -= origin);
        reader
            .remarks
            .push(blame("a box begins at zero, so positions are taken from its `Origin`".into()));
    }
    match frame.cell(profile.space().axes()).map_err(blame)? {
        Some((size, edges)) => {
            (builder.table.size, builder.table.edges) = (Some(size), Some(edges))
        }
        None => builder = builder.open(),
    }
    builder.fills.push(Fill::new("xyz", rows.len(), Layout::Listed(rows)));
    let world = builder.resolve().map_err(|fault| fault.message)?;
    Ok(World { warnings: Remarks(reader.remarks.into()), ..world })
}

/// The sides of a box, and what bounds each axis.
type Cell = (Vec<f64>, Vec<Edges>);
