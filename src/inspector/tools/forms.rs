//! The numbers of walls, zones and bonds, as rows of a table. Each form returns whether one has changed.

use eframe::egui::Ui;

use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::widgets::{ANY, NOT_NEGATIVE, POSITIVE, choice, number, row};
use crate::math::Vec3;
use crate::model::check::Range;
use crate::model::key::Key;
use crate::model::{Bond, Effect, WallMotion};
use crate::render::look;

pub fn flag(ui: &mut Ui, name: &str, value: &mut bool) -> bool {
    row(ui, name, |ui| ui.checkbox(value, "")).changed()
}

/// Rows for the first so many `axes` of a point or a vector.
pub fn vector(ui: &mut Ui, name: &str, value: &mut [f64], axes: usize, unit: &str) -> bool {
    let rows = value.iter_mut().zip(["x", "y", "z"]).take(axes);
    rows.fold(false, |changed, (own, axis)| {
        number(ui, format!("{name} {axis}").trim(), own, ANY, unit) | changed
    })
}

/// A row for an angle in radians, which is shown in degrees.
pub fn angle(ui: &mut Ui, name: &str, radians: &mut f64) -> bool {
    let mut degrees = radians.to_degrees();
    let changed = number(ui, name, &mut degrees, -1e6..=1e6, "°");
    *radians = if changed { degrees.to_radians() } else { *radians };
    changed
}

/// `usual` is the frequency that a swing is given at first.
pub fn wall_motion(ui: &mut Ui, motion: &mut WallMotion, axes: usize, usual: f64) -> bool {
    let mut changed = vector(ui, "velocity", motion.velocity.as_mut_slice(), axes, "m/s")
        | vector(ui, "swing", motion.amplitude.as_mut_slice(), axes, "m");
    if motion.amplitude == Vec3::zeros() {
        *motion = WallMotion::steady(motion.velocity);
    } else {
        motion.frequency = if motion.frequency > 0.0 { motion.frequency } else { usual };
        changed |= number(ui, "frequency", &mut motion.frequency, POSITIVE, "Hz");
    }
    changed
}

/// A row for a number, with the name, range and unit of its key.
pub fn declared(ui: &mut Ui, key: &Key, value: &mut f64) -> bool {
    let range = match key.range {
        Range::Any | Range::Signed => ANY,
        Range::Amount => NOT_NEGATIVE,
        Range::Positive => POSITIVE,
        Range::Between(..) | Range::Described(..) => key.range.bounds(),
    };
    number(ui, key.name, value, range, &key.dimension.label())
}

/// One zone of each kind, strong enough to be noticed in this scene.
pub fn effects(snap: &Snapshot) -> [Effect; 8] {
    let (size, pace) = (snap.region.centre_and_size().1[0], snap.pace);
    let round = |value: f64| look::round_down(value);
    let (pull, mass) =
        (round(0.5 * size / (pace * pace)), snap.world.balls().first().map_or(1.0, |b| b.mass));
    [
        Effect::Viscosity { drag: round(2.0 * mass / pace) },
        Effect::Field { acceleration: [0.0, pull] },
        Effect::Vortex { radial: -pull, tangential: pull },
        Effect::Chaos { strength: pull, length: round(0.1 * size), period: pace },
        Effect::Thermal { temperature: 600.0, rate: 1.0 / pace },
        Effect::Annihilation,
        Effect::Periodic,
        Effect::Null { gravity: true, charge: true, magnetism: true },
    ]
}

pub fn effect(ui: &mut Ui, snap: &Snapshot, effect: &mut Effect) -> bool {
    let kinds = effects(snap).map(|kind| (look::of_effect(&kind).0, kind));
    let picked =
        choice(ui, "kind", look::of_effect(effect).0, kinds).map(|new| *effect = new).is_some();
    picked
        | match effect {
            Effect::Viscosity { drag } => number(ui, "drag", drag, NOT_NEGATIVE, "kg/s"),
            Effect::Field { acceleration: [x, y] } => {
                number(ui, "pull x", x, ANY, "m/s²") | number(ui, "pull y", y, ANY, "m/s²")
            }
            Effect::SpatialField { acceleration: [x, y, z] } => {
                number(ui, "pull x", x, ANY, "m/s²")
                    | number(ui, "pull y", y, ANY, "m/s²")
                    | number(ui, "pull z", z, ANY, "m/s²")
            }
            Effect::Vortex { radial, tangential } => {
                number(ui, "outwards", radial, ANY, "m/s²")
                    | number(ui, "around", tangential, ANY, "m/s²")
            }
            Effect::Chaos { strength, length, period } => {
                number(ui, "strength", strength, NOT_NEGATIVE, "m/s²")
                    | number(ui, "length", length, POSITIVE, "m")
                    | number(ui, "period", period, POSITIVE, "s")
            }
            Effect::Thermal { temperature, rate } => {
                number(ui, "temperature", temperature, NOT_NEGATIVE, "K")
                    | number(ui, "rate", rate, NOT_NEGATIVE, "/s")
            }
            Effect::Null { gravity, charge, magnetism } => {
                flag(ui, "no gravity", gravity)
                    | flag(ui, "no charge", charge)
                    | flag(ui, "no magnetism", magnetism)
            }
            Effect::Periodic | Effect::Annihilation => false,
        }
}

pub fn bond(ui: &mut Ui, bond: &mut Bond) -> bool {
    number(ui, "stiffness", &mut bond.stiffness, NOT_NEGATIVE, "N/m")
        | number(ui, "damping", &mut bond.damping, NOT_NEGATIVE, "N·s/m")
        | flag(ui, "rope", &mut bond.slack)
}
