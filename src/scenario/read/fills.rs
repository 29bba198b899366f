//! Reading `[[fill]]` entries.

use super::Context;
use super::section::{Read, Section};
use crate::scenario::ball::Own;
use crate::scenario::fill::{Fill, Grid, Layout, Orbits, Region, Spread};
use crate::scenario::listing::{Reader, Row};
use crate::scenario::numerals::Decimal;
use crate::scenario::text;
use crate::scenario::words::printable;

impl Context {
    /// A file that it names may list up to `most` balls.
    pub fn fill(&self, section: &Section, most: usize, warnings: &mut Vec<String>) -> Read<Fill> {
        let kind = section.variant;
        let blank = Fill::new(kind, 0, Layout::Listed(Vec::new()));
        let mut fill = section.read(Fill { own: self.own(section)?, ..blank })?;
        if let Some(radii @ [a, b]) = fill.radius {
            fill.set_radii(radii);
            if ["csv", "xyz"].contains(&kind) && a != b {
                let message = "a file takes one radius, or a column of them";
                return Err(section.need("radius")?.problem(message));
            }
        }
        let count = || section.need("count")?.value();
        (fill.count, fill.layout) = match kind {
            "gas" => (count()?, Layout::Gas(section.checked(Region::default())?)),
            "lattice" => {
                let grid = section.checked(Grid::default())?;
                (grid.count(), Layout::Lattice(grid))
            }
            "csv" | "xyz" => {
                let balls = self.listed(section, &fill.own, most, warnings)?;
                (balls.len(), Layout::Listed(balls))
            }
            _ => (count()?, Layout::Orbits(orbits(section)?)),
        };
        Ok(fill)
    }

    fn listed(
        &self,
        section: &Section,
        own: &Own,
        most: usize,
        warnings: &mut Vec<String>,
    ) -> Read<Vec<Row>> {
        let source = section.source;
        let (field, name, text) = match section.get("text") {
            Some(field) => (field, "the text".into(), Ok(field.text()?)),
            None => {
                let field = section.need("path")?;
                // A scenario written on Windows must find its file elsewhere too.
                let path = source.folder.join(field.text()?.replace('\\', "/"));
                // A pipe or a device could keep the reader waiting for ever.
                let special = path.metadata().is_ok_and(|found| !found.is_file());
                let text =
                    if special { Err("this is not a file".into()) } else { text::read(&path) };
                source.files.borrow_mut().push(path.clone());
                (field, printable(&path.to_string_lossy()), text)
            }
        };
        let mut reader = Reader {
            own,
            defaults: &self.defaults,
            profile: self.profile,
            units: source.units,
            decimal: section.optional::<Decimal>("decimal")?,
            most,
            remarks: Vec::new(),
        };
        let frame = section.optional("frame")?;
        let balls = text.and_then(|text| match section.variant {
            "xyz" => reader.xyz(&text::tidy(&text)?, frame).map(|(rows, _)| rows),
            _ => reader.table(&text::tidy(&text)?),
        });
        warnings.extend(reader.remarks.into_iter().map(|remark| format!("{name}: {remark}")));
        balls.map_err(|cause| field.problem(format!("{name}: {cause}")))
    }
}

fn orbits(section: &Section) -> Read<Orbits> {
    let scale = section.optional("scale")?.unwrap_or(0.0);
    let (profile, outer) = match section.variant {
        "ring" => (Spread::Ring, 0.0),
        "disc" => (Spread::Disc { scale }, 5.0 * scale),
        _ => (Spread::Plummer { scale }, 10.0 * scale),
    };
    let mut extent = section.optional("extent")?.unwrap_or([0.0, outer]);
    if extent[0] == extent[1] && !matches!(profile, Spread::Ring) {
        extent[0] = 0.0;
    }
    Ok(Orbits {
        profile,
        extent,
        centre: crate::math::padded(&section.optional::<Vec<f64>>("center")?.unwrap_or_default()),
        around: section.optional("around")?,
        clockwise: section.optional("clockwise")? == Some(true),
    })
}
