//! Reading `[[fill]]` entries.

use super::Context;
use super::section::{Field, Read, Section};
use crate::math::{ZERO, max, min};
use crate::scenario::ball::Own;
use crate::scenario::fill::{Fill, Grid, Layout, Orbits, Region, Spread, csv};
use crate::scenario::words::printable;
use crate::scenario::{NewBall, text};

impl Context {
    pub fn fill(&self, section: &Section, warnings: &mut Vec<String>) -> Read<Fill> {
        let (kind, own) = (section.kind(), self.own(section)?);
        let count = |name| section.need(name)?.count();
        let (count, layout) = match kind {
            "gas" => (count("count")?, Layout::Gas(region(section)?)),
            "lattice" => {
                let grid = Grid {
                    counts: [
                        count("columns")?,
                        section.optional("rows", Field::count)?.unwrap_or(1),
                    ],
                    hexagonal: section.optional("pattern", |field| field.choice(&[false, true]))?
                        == Some(true),
                    spacing: section.optional("spacing", Field::stated)?,
                    origin: section.optional("origin", Field::pair)?,
                };
                (grid.counts[0].saturating_mul(grid.counts[1]), Layout::Lattice(grid))
            }
            "csv" => {
                let balls = self.listed(section, &own, warnings)?;
                (balls.len(), Layout::Listed(balls))
            }
            _ => (count("count")?, Layout::Orbits(orbits(section)?)),
        };
        let name = section.optional("name", Field::text)?;
        let mut fill = Fill { own, ..Fill::new(name.as_deref().unwrap_or(kind), count, layout) };
        if let Some(field) = section.get("radius") {
            let [a, b] = field.range()?;
            (fill.least_radius, fill.own.radius) = (Some(min(a, b)), Some(max(a, b)));
            if kind == "csv" && a != b {
                return Err(field.problem("a CSV file takes one radius, or a column of them"));
            }
        }
        if let (Some(_), Some(total)) = (section.get("mass"), section.get("total_mass")) {
            return Err(total.problem("give `mass` or `total_mass`, not both"));
        }
        fill.total_mass = section.optional("total_mass", Field::number)?;
        fill.rms_speed = section.number("rms_speed", 0.0)?;
        fill.velocity = section.optional("velocity", Field::vector)?.unwrap_or(ZERO);
        Ok(fill)
    }

    fn listed(
        &self,
        section: &Section,
        own: &Own,
        warnings: &mut Vec<String>,
    ) -> Read<Vec<NewBall>> {
        let source = section.source;
        let (field, name, text) = match (section.get("path"), section.get("text")) {
            (Some(_), Some(text)) => return Err(text.problem("give `path` or `text`, not both")),
            (None, Some(field)) => (field, "the text".into(), Ok(field.text()?)),
            (_, None) => {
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
        let reader = csv::Reader {
            own,
            defaults: &self.defaults,
            profile: self.profile,
            units: source.units,
        };
        let mut remarks = Vec::new();
        let balls = text.and_then(|text| reader.read(&text::tidy(&text)?, &mut remarks));
        warnings.extend(remarks.into_iter().map(|remark| format!("{name}: {remark}")));
        balls.map_err(|cause| field.problem(format!("{name}: {cause}")))
    }
}

fn region(section: &Section) -> Read<Region> {
    Ok(Region {
        rect: section.optional("rect", Field::rect)?,
        packing: section.optional("packing", Field::stated)?,
        inside: section.optional("polygons", |field| field.choice(&[true, false]))?,
    })
}

fn orbits(section: &Section) -> Read<Orbits> {
    let (profile, outer) = match section.kind() {
        "ring" => (Spread::Ring, 0.0),
        kind => match section.number("scale", 0.0)? {
            scale if kind == "disc" => (Spread::Disc { scale }, 5.0 * scale),
            scale => (Spread::Plummer { scale }, 10.0 * scale),
        },
    };
    let mut extent = section.optional("extent", Field::range)?.unwrap_or([0.0, outer]);
    if extent[0] == extent[1] && !matches!(profile, Spread::Ring) {
        extent[0] = 0.0;
    }
    if let (Some(_), Some(centre)) = (section.get("around"), section.get("center")) {
        return Err(centre.problem("give `around` or `center`, not both"));
    }
    let turns = !matches!(profile, Spread::Plummer { .. });
    Ok(Orbits {
        profile,
        extent,
        centre: section.optional("center", Field::pair)?.unwrap_or_default(),
        around: section.optional("around", Field::text)?,
        clockwise: turns && section.optional("clockwise", Field::flag)? == Some(true),
    })
}
