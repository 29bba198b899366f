//! Files that list bodies, one to a row: spreadsheets' and NumPy's tables, JPL Horizons, and extended XYZ.
//!
//! Each format finds its columns and splits its rows. This module makes a body of a row. Every message begins with
//! its line.

mod columns;
mod delimited;
mod header;
mod horizons;
mod records;
pub mod xyz;

use ecow::EcoString;

use super::ball::{Defaults, Own};
use super::numerals::{Decimal, Doubt, Notation};
use super::units::{Dimension, System};
use super::validate::{self, Place};
use super::words::quoted;
use super::{MAX_BALLS, color};
use crate::math::{Vec3, ZERO};
use crate::model::check::Range;
use crate::model::{Ball, Motion, Profile};
use columns::{Column, Role};

/// What a file says of one body. NaN stands for a number that it leaves out, which keeps ten million rows small.
#[derive(Clone, Debug)]
pub struct Row {
    /// Empty if it has none.
    id: EcoString,
    motion: Motion,
    properties: [f64; Ball::PROPERTIES.len()],
    pinned: Option<bool>,
    color: Option<[u8; 3]>,
}

impl Row {
    /// The body, with what its fill states for itself in place of what the row leaves out.
    pub fn ball(&self, fill: &Own, defaults: &Defaults) -> (Ball, Motion) {
        let own = Own {
            numbers: fill.numbers.overridden(self.properties),
            pinned: self.pinned.unwrap_or(fill.pinned),
            color: self.color.or(fill.color),
            ..fill.clone()
        };
        let (ball, mut motion) = (own.ball(&self.id, defaults), self.motion);
        if motion.position.z.is_nan() {
            motion.position.z = ball.resting_height();
        }
        (ball, motion)
    }
}

/// What the rows are read against.
pub struct Reader<'a> {
    /// What a row has unless it states its own.
    pub own: &'a Own,
    pub defaults: &'a Defaults,
    pub profile: Profile,
    pub units: System,
    pub decimal: Option<Decimal>,
    /// How many more balls the world has room for.
    pub most: usize,
    /// What has been left out or assumed.
    pub remarks: Vec<String>,
}

impl Reader<'_> {
    /// The bodies of a table, of whichever kind its text shows it to be.
    pub fn table(&mut self, text: &str) -> Result<Vec<Row>, String> {
        if let Some(output) = horizons::within_reply(text) {
            self.horizons(&output)
        } else if horizons::is_output(text) {
            self.horizons(text)
        } else if xyz::is_extended(text) {
            self.xyz(text, None).map(|(rows, _)| rows)
        } else {
            self.delimited(text)
        }
    }

    fn check_count(&self, count: usize, line: usize) -> Result<(), String> {
        if count <= self.most {
            return Ok(());
        }
        Err(format!(
            "line {line}: the rows that follow take the world past the limit of {MAX_BALLS} balls"
        ))
    }

    /// The body whose `cell` in each of `columns` is given. An empty cell says nothing.
    fn row<'t>(
        &self,
        columns: &[Column],
        cell: impl Fn(usize) -> &'t str,
        notation: Notation,
    ) -> Result<Row, String> {
        let mut row = Row {
            id: EcoString::new(),
            motion: Motion::at_rest(Vec3::repeat(f64::NAN)),
            properties: [f64::NAN; _],
            pinned: None,
            color: None,
        };
        let mut momentum = ZERO;
        for column in columns.iter().filter(|column| !cell(column.place).is_empty()) {
            let (cell, name) = (cell(column.place), column.role.name());
            let blame = |cause: String| format!("{name}: {cause}");
            let number = |dimension| self.number(cell, column, dimension, notation);
            let value = column.role.dimension().map_or(Ok(0.0), number).map_err(blame)?;
            match column.role {
                Role::Id => row.id = cell.into(),
                Role::Position(axis) => row.motion.position[axis] = value,
                Role::Velocity(axis) => row.motion.velocity[axis] = value,
                Role::Momentum(axis) => momentum[axis] = value,
                Role::Spin(axis) => row.motion.spin[axis] = value,
                Role::Property(index) => {
                    Range::Any.check(name, value).map_err(|(_, cause)| cause)?;
                    row.properties[index] = value;
                }
                Role::Color => row.color = Some(color::parse(cell).map_err(blame)?),
                Role::Pinned => row.pinned = Some(truth(cell).map_err(blame)?),
            }
        }
        if row.motion.position.x.is_nan() || row.motion.position.y.is_nan() {
            return Err("x or y is empty; every body needs both".into());
        }
        if momentum != ZERO {
            row.motion.velocity = momentum / row.ball(self.own, self.defaults).0.mass;
        }
        let (ball, motion) = row.ball(self.own, self.defaults);
        validate::numbers(&ball, &motion, self.profile, Place::World)
            .map_err(|fault| fault.message)?;
        Ok(row)
    }

    fn number(
        &self,
        cell: &str,
        column: &Column,
        dimension: Dimension,
        notation: Notation,
    ) -> Result<f64, String> {
        let text = notation.plain(cell).map_err(|doubt| match doubt {
            Doubt::Ambiguous => format!(
                "{} is ambiguous, as it could be thousands or a decimal; say which sign is the decimal one \
                 with decimal = \"point\" or \"comma\" in the fill",
                quoted(cell)
            ),
            Doubt::Misplaced => match notation.stated {
                Some(sign) => format!("{} is not a number with a decimal {}", quoted(cell), sign.name()),
                None => format!("{} is not a number", quoted(cell)),
            },
        })?;
        match text.parse::<f64>() {
            Ok(value) if value.is_finite() && column.unit.is_empty() => {
                Ok(value * self.units.scale(dimension))
            }
            Ok(value) if value.is_finite() => {
                Ok(self.units.quantity(&format!("{text} {}", column.unit), dimension)?
                    * column.factor)
            }
            _ => self.units.quantity(&text, dimension),
        }
    }

    /// Says so if a plane has flattened bodies that lie off it.
    fn remark_on_heights(&mut self, rows: &[Row], line: usize) {
        let is_raised = |row: &Row| {
            let height = row.motion.position.z;
            height.abs() > 0.0 && height != row.ball(self.own, self.defaults).0.radius
        };
        if self.profile.space().is_planar() && rows.iter().any(is_raised) {
            self.remarks.push(format!("line {line}: simple2d is planar, so z is left out; to keep it, use profile = \"simple3d\""));
        }
    }
}

/// True or false, as a number or as a spreadsheet in any common language writes it.
fn truth(cell: &str) -> Result<bool, String> {
    const TRUE: &str = "true yes t y wahr vrai verdadero vero verdadeiro waar sant sann sand tosi prawda pravda \
                        igaz doğru adevărat истина істина αληθες αληθές";
    const FALSE: &str = "false no f n falsch faux falso onwaar falskt usann falsk epätosi fałsz nepravda hamis \
                         yanliş yanlış fals ложь хибність ψευδες ψευδές";
    let (word, number) = (cell.to_lowercase(), cell.replace(',', ".").parse::<f64>().ok());
    let is =
        |words: &str, value| number == Some(value) || words.split(' ').any(|known| known == word);
    match (is(TRUE, 1.0), is(FALSE, 0.0)) {
        (false, false) => Err(format!("expected true or false, not {}", quoted(cell))),
        (truth, _) => Ok(truth),
    }
}
