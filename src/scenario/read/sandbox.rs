//! Reading zones, formulas, bonds, heat and fracture.

use super::Context;
use super::section::{Field, Read, Section};
use crate::math::{max, min};
use crate::model::{
    Acts, Bond, Effect, Formula, FormulaField, Fracture, PairForce, Shape, Thermal, Zone,
    substitute,
};
use crate::scenario::WorldBuilder;
use crate::scenario::links::{Ends, Link};
use crate::scenario::tree::{Problem, Value};
use crate::scenario::units::Dimension as D;
use crate::scenario::words::quoted;

pub fn read(top: &Section, context: &Context, builder: &mut WorldBuilder) -> Read<()> {
    for entry in top.each("zone") {
        builder.sandbox.zones.push(zone(&entry?)?);
    }
    for entry in top.each("bond") {
        builder.links.push(link(&entry?, context)?);
    }
    builder.sandbox.thermal = top.optional("thermal", |field| thermal(&field.section()?))?;
    builder.sandbox.fracture = top.optional("fracture", |field| fracture(&field.section()?))?;
    for entry in top.each("formula") {
        builder.sandbox.formulas.push(formula_field(&entry?, builder)?);
    }
    Ok(())
}

fn zone(section: &Section) -> Read<Zone> {
    let shape = match (section.get("rect"), section.get("center").or(section.get("radius"))) {
        (Some(_), Some(other)) => return Err(other.problem("give `rect` or a circle, not both")),
        (None, Some(_)) => Shape::Circle {
            center: section.need("center")?.pair()?,
            radius: section.need("radius")?.number()?,
        },
        (_, None) => {
            let [a, b] = section.need("rect")?.rect()?;
            let [low, high] = [min, max].map(|pick| [0, 1].map(|axis| pick(a[axis], b[axis])));
            Shape::Rect { low, high }
        }
    };
    let number = |name| section.number(name, 0.0);
    let effect = match section.kind() {
        "periodic" => Effect::Periodic,
        "viscosity" => Effect::Viscosity { drag: number("drag")? },
        "field" => Effect::Field { acceleration: section.need("acceleration")?.pair()? },
        "thermal" => Effect::Thermal { temperature: number("temperature")?, rate: number("rate")? },
        "annihilation" => Effect::Annihilation,
        "chaos" => Effect::Chaos {
            strength: number("strength")?,
            length: number("length")?,
            period: number("period")?,
        },
        "vortex" => Effect::Vortex { radial: number("radial")?, tangential: number("tangential")? },
        _ => {
            let named =
                |field: Field| field.items().map(|item| item.choice(&[0, 1, 2, 1, 2])).collect();
            let off: Vec<_> = section.optional("off", named)?.unwrap_or(vec![0, 1, 2]);
            let [gravity, charge, magnetism] = [0, 1, 2].map(|force| off.contains(&force));
            Effect::Null { gravity, charge, magnetism }
        }
    };
    Ok(Zone::new(shape, effect))
}

fn link(section: &Section, context: &Context) -> Read<Link> {
    /// Of a chain between just two balls.
    const BEADS: usize = 8;
    let ends = match (section.get("balls"), section.get("group").or(section.get("reach"))) {
        (Some(_), Some(other)) => return Err(other.problem("give `balls` or a group, not both")),
        (None, Some(_)) => Ends::Near {
            group: section.need("group")?.text()?,
            reach: section.need("reach")?.number()?,
        },
        (_, None) => match section.need("balls")? {
            balls if balls.items().count() < 2 => {
                return Err(
                    balls.problem("needs the ids of two balls or more, as in [\"a\", \"b\"]")
                );
            }
            balls => Ends::Path(balls.items().map(Field::text).collect::<Read<_>>()?),
        },
    };
    let kinds = [(false, false), (true, false), (true, true)];
    let (slack, chain) = section.optional("kind", |kind| kind.choice(&kinds))?.unwrap_or_default();
    if let Some(field) = section.get("beads").or(section.get("bead")).filter(|_| !chain) {
        return Err(field.problem("only kind = \"chain\" has beads"));
    }
    let mut model = Bond { slack, ..Bond::spring([0; 2], 0.0, 0.0) };
    for (name, value) in crate::scenario::keys::bond_keys(&mut model) {
        *value = section.number(name, *value)?;
    }
    if model.amplitude != 0.0 {
        section.need("period")?;
    }
    model.breaking_tension = section.optional("breaking_tension", Field::number)?;
    let bare = chain && matches!(&ends, Ends::Path(ids) if ids.len() == 2);
    Ok(Link {
        ends,
        model,
        rest_length: section.optional("rest_length", Field::number)?,
        beads: section.optional("beads", Field::count)?.unwrap_or(if bare { BEADS } else { 0 }),
        bead: section.optional("bead", |bead| context.own(&bead.section()?))?.unwrap_or_default(),
    })
}

fn thermal(section: &Section) -> Read<Thermal> {
    let usual = Thermal::default();
    Ok(Thermal {
        radiation: section.optional("radiation", Field::flag)?.unwrap_or(usual.radiation),
        ambient: section.number("ambient", usual.ambient)?,
        sigma: section.number("sigma", usual.sigma)?,
    })
}

fn fracture(section: &Section) -> Read<Fracture> {
    let count = |field: Field| Ok(field.whole()?.try_into().unwrap_or(u32::MAX));
    let usual = Fracture::new(section.optional("smallest", Field::stated)?.unwrap_or(0.0));
    Ok(Fracture {
        fragments: section.optional("fragments", count)?.unwrap_or(usual.fragments),
        // Zero stands for a limit that was left out.
        most_bodies: section.optional("most_bodies", count)?.map_or(0, |most| most.max(1)),
        ..usual
    })
}

/// What each name of a formula measures, if it is not a pure number.
const MEASURED: &[(&[&str], D)] = &[
    (&["x", "y", "r", "radius"], D::LENGTH),
    (&["t"], D::TIME),
    (&["vx", "vy", "speed", "c"], D::SPEED),
    (&["m", "mass"], D::MASS),
    (&["q", "charge", "q_e"], D::CHARGE),
    (&["moment"], D::MOMENT),
    (&["T", "temperature"], D::TEMPERATURE),
    (&["G"], D::GRAVITY),
    (&["k_e"], D::COULOMB),
    (&["k_m"], D::MAGNETIC),
    (&["k_B"], D::HEAT_CAPACITY),
    (&["sigma"], D::RADIANCE),
    (&["g"], D::ACCELERATION),
];

/// A world's formulas are in SI units and name only what is built in. So the scenario's own constants
/// and units are written into their text.
fn formula_field(section: &Section, builder: &WorldBuilder) -> Read<FormulaField> {
    let acts =
        section.optional("kind", |kind| kind.choice(Acts::ALL))?.unwrap_or(Acts::Acceleration);
    let constants = section.optional("constants", constants)?.unwrap_or_default();
    let force =
        |pick: fn(crate::model::Field) -> Option<PairForce>| Some(pick(builder.field?)?.constant);
    let overridden = [
        ("G", force(|field| field.gravity)),
        ("k_e", force(|field| field.coulomb)),
        ("k_m", force(|field| field.magnetic)),
        ("sigma", builder.sandbox.thermal.map(|thermal| thermal.sigma)),
    ];
    let units = &section.source.units;
    let in_si = |name: &str| {
        if let Some((_, value)) = constants.iter().find(|(known, _)| *known == name) {
            return Some(format!("({value:?})"));
        }
        let scale = units.scale(MEASURED.iter().find(|(names, _)| names.contains(&name))?.1);
        match overridden.iter().find(|(known, _)| *known == name) {
            Some((_, Some(value))) => Some(format!("({:?})", value / scale)),
            _ => (scale != 1.0).then(|| format!("({name}/{scale:?})")),
        }
    };
    let scale = units.scale(match acts {
        Acts::Force => D::FORCE,
        Acts::Acceleration => D::ACCELERATION,
        Acts::Electric => D::ELECTRIC,
    });
    let component = |field: Field| {
        let text = match field.node.value {
            Value::Number(_) => format!("{:?}", field.number()?),
            _ => field.text()?,
        };
        Formula::compile(&text, &constants)
            .map_err(|error| field.problem_within(error.at, &error))?;
        let text = substitute(&text, in_si);
        let text = if scale == 1.0 { text } else { format!("{scale:?}*({text})") };
        Formula::compile(&text, &[]).map_err(|error| {
            field.problem(format!("with its constants and units written in, {error}"))
        })
    };
    let zero = || Formula::new("0").expect("a number is a formula");
    match (section.optional("x", component)?, section.optional("y", component)?) {
        (None, None) => Err(Problem::new(section.node.at, "`formula` needs `x`, `y` or both")),
        (x, y) => Ok(FormulaField { x: x.unwrap_or_else(zero), y: y.unwrap_or_else(zero), acts }),
    }
}

fn constants<'a>(field: Field<'a>) -> Read<Vec<(&'a str, f64)>> {
    const MOST: usize = 256;
    let entries = field.entries()?;
    if entries.len() > MOST {
        return Err(field.problem(format!("there are more than the limit of {MOST}")));
    }
    let constant = |(name, value): (&'a str, Field)| {
        if Formula::reserves(name) {
            return Err(
                value.problem(format!("{} is a variable or a function; rename it", quoted(name)))
            );
        }
        Ok((name, value.number()?))
    };
    entries.into_iter().map(constant).collect()
}
