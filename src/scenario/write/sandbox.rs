//! Writing zones, formulas, bonds, materials, heat and fracture.

use super::{Toml, string};
use crate::model::{Bond, Effect, Fracture, Material, Shape, Thermal, World, Zone};
use crate::scenario::keys::bond_keys;

impl Toml {
    pub(super) fn sandbox(&mut self, world: &World) {
        for zone in world.zones() {
            self.section("[zone]", |out| out.zone(zone));
        }
        for formula in &world.sandbox.formulas {
            self.section("[formula]", |out| {
                out.text("kind", formula.acts.name());
                out.text("x", formula.x.text());
                out.text("y", formula.y.text());
            });
        }
        for bond in world.bonds() {
            self.section("[bond]", |out| out.bond(*bond, world));
        }
        if let Some(&Thermal { radiation, ambient, sigma }) = world.thermal() {
            self.section("thermal", |out| {
                out.plain("radiation", radiation);
                out.unless("ambient", ambient, Thermal::default().ambient);
                out.unless("sigma", sigma, Thermal::SIGMA);
            });
        }
        if let Some(&Fracture { fragments, smallest, most_bodies }) = world.fracture() {
            self.section("fracture", |out| {
                out.plain("fragments", fragments);
                out.number("smallest", smallest);
                out.plain("most_bodies", most_bodies);
            });
        }
    }

    fn zone(&mut self, zone: &Zone) {
        let (kind, numbers): (_, &[_]) = match zone.effect {
            Effect::Periodic => ("periodic", &[]),
            Effect::Viscosity { drag } => ("viscosity", &[("drag", drag)]),
            Effect::Field { .. } => ("field", &[]),
            Effect::Thermal { temperature, rate } => {
                ("thermal", &[("temperature", temperature), ("rate", rate)])
            }
            Effect::Annihilation => ("annihilation", &[]),
            Effect::Chaos { strength, length, period } => {
                ("chaos", &[("strength", strength), ("length", length), ("period", period)])
            }
            Effect::Vortex { radial, tangential } => {
                ("vortex", &[("radial", radial), ("tangential", tangential)])
            }
            Effect::Null { .. } => ("null", &[]),
        };
        self.text("kind", kind);
        match zone.shape {
            Shape::Rect { low, high } => self.plain("rect", format_args!("{:?}", [low, high])),
            Shape::Circle { center: centre, radius } => {
                self.plain("center", format_args!("{centre:?}"));
                self.number("radius", radius);
            }
        }
        numbers.iter().for_each(|&(key, value)| self.number(key, value));
        if let Effect::Field { acceleration } = zone.effect {
            self.plain("acceleration", format_args!("{acceleration:?}"));
        }
        if let Effect::Null { gravity, charge, magnetism } = zone.effect {
            let forces = [("gravity", gravity), ("charge", charge), ("magnetism", magnetism)];
            let off: Vec<_> = forces.iter().filter(|force| force.1).map(|force| force.0).collect();
            self.plain("off", format_args!("{off:?}"));
        }
    }

    fn bond(&mut self, mut bond: Bond, world: &World) {
        if bond.slack {
            self.text("kind", "rope");
        }
        let [a, b] = bond.balls.map(|index| string(&world.balls[index as usize].id));
        self.plain("balls", format_args!("[{a}, {b}]"));
        self.number("rest_length", bond.rest_length);
        self.optional("breaking_tension", bond.breaking_tension);
        let mut usual = Bond::spring(bond.balls, f64::NAN, 0.0);
        if bond.amplitude != 0.0 {
            usual.period = f64::NAN;
        }
        for ((key, own), (_, usual)) in bond_keys(&mut bond).into_iter().zip(bond_keys(&mut usual))
        {
            self.unless(key, *own, *usual);
        }
    }

    pub(super) fn material(&mut self, material: &Material) {
        let Material { specific_heat, emissivity, young, poisson, integrity, strength, melting } =
            *material;
        self.unless("specific_heat", specific_heat, Material::RIGID.specific_heat);
        self.unless("emissivity", emissivity, Material::RIGID.emissivity);
        self.optional("young", young);
        self.unless("poisson", poisson, Material::RIGID.poisson);
        self.optional("integrity", integrity);
        self.optional("strength", strength);
        if let Some(melting) = melting {
            self.number("melting.temperature", melting.temperature);
            self.number("melting.width", melting.width);
            self.optional("melting.restitution", melting.restitution);
            self.optional("melting.young", melting.young);
        }
    }
}
