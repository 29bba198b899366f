//! The colours of tables and balls, which pictures and the inspector share.

use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Ball, Effect, MotionState, Segment, StateView, named};
use crate::scenario::units::{AU, PARSEC};

/// Up to this many balls are each worth following: they have labels and long paths, and are kept in view.
pub const FEW: usize = 32;

/// Red, green and blue.
pub type Rgb = [u8; 3];

pub const BACKDROP: Rgb = [0x12, 0x15, 0x1b];
pub const PLANE: Rgb = [0x1a, 0x1f, 0x29];
pub const CLOTH: Rgb = [0x1f, 0x7a, 0x58];
/// Of lines and spots on the cloth.
pub const CHALK: Rgb = [0x76, 0xb0, 0x98];
pub const CUSHION: Rgb = [0x17, 0x63, 0x47];
pub const WOOD: Rgb = [0x55, 0x33, 0x1f];
pub const HOLE: Rgb = [0x09, 0x0a, 0x0c];
pub const WALL: Rgb = [0xb4, 0xbe, 0xcc];
/// Of a wall that can move, and of a hot one.
pub const DRIVEN: Rgb = [0xf2, 0xb1, 0x4c];
pub const HOT: Rgb = [0xf2, 0x6b, 0x5b];
pub const BOND: Rgb = [0xe0, 0xc9, 0x8f];
pub const IVORY: Rgb = [0xf6, 0xf2, 0xe6];
pub const INK: Rgb = [0x14, 0x14, 0x18];
pub const TEXT: Rgb = [0xe4, 0xe8, 0xee];

/// Of pool balls 1 to 8. Balls 9 to 15 are striped in the same colours.
const NUMBERED: [Rgb; 8] = [
    [0xf5, 0xc2, 0x1b],
    [0x1f, 0x56, 0xd0],
    [0xd9, 0x2b, 0x2b],
    [0x74, 0x3a, 0xb0],
    [0xf2, 0x7d, 0x16],
    [0x0c, 0x9c, 0x45],
    [0x8c, 0x22, 0x2c],
    INK,
];

named! {
    /// What a ball's colour shows.
    #[derive(Default)]
    Coloring {
        /// The ball's own colour, or one that follows from its id.
        #[default]
        Ball = "ball",
        /// The ball's speed.
        Speed = "speed",
        /// The ball's motion state.
        State = "state",
        /// The ball's charge: blue for negative, red for positive.
        Charge = "charge",
        /// The ball's temperature.
        Temperature = "temperature",
    }
}

/// How a ball is painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paint {
    pub color: Rgb,
    /// From 1 to 15. Above 8, the ball is striped.
    pub number: Option<u8>,
}

impl Paint {
    /// On `cloth`, the ids 1 to 15 are pool balls. Anywhere, a colour's name is that colour.
    pub fn of(ball: &Ball, cloth: bool) -> Self {
        let number = ball.id.parse().ok().filter(|number| cloth && (1..=15).contains(number));
        let by_id = || match (number, ball.id.split('-').next().unwrap_or_default()) {
            (Some(number), _) => NUMBERED[usize::from(number - 1) % 8],
            (_, "cue" | "white") => IVORY,
            (_, "yellow") => NUMBERED[0],
            (_, "blue") => NUMBERED[1],
            (_, "red") => NUMBERED[2],
            (_, "green") => NUMBERED[5],
            (_, "black") => INK,
            (_, "brown") => [0x8a, 0x52, 0x24],
            (_, "pink") => [0xf4, 0x8f, 0xb1],
            _ => from_id(&ball.id),
        };
        Self { color: ball.color.unwrap_or_else(by_id), number }
    }

    pub fn striped(self) -> bool {
        self.number.is_some_and(|number| number > 8)
    }

    /// A colour for its path, light enough to show on cloth.
    pub fn line(self) -> Rgb {
        let [red, green, blue] = self.color.map(f64::from);
        let dark = 0.3 * red + 0.59 * green + 0.11 * blue < 64.0;
        mix(self.color, [0xff; 3], if dark { 0.55 } else { 0.25 })
    }
}

/// A bright colour that depends on the id alone, and is never the cloth's green.
fn from_id(id: &str) -> Rgb {
    const WHEEL: [Rgb; 8] = [
        [0x3f, 0xd0, 0xe0],
        [0x4d, 0x8d, 0xf7],
        [0x9b, 0x6b, 0xf2],
        [0xea, 0x62, 0xb8],
        [0xf2, 0x54, 0x4b],
        [0xf7, 0x92, 0x35],
        [0xf7, 0xcf, 0x3e],
        [0xd4, 0xe1, 0x57],
    ];
    along(&WHEEL, (xxh3_64(id.as_bytes()) >> 48) as f64 / 65535.0)
}

/// `a` at a `share` of 0, and `b` at 1.
pub fn mix(a: Rgb, b: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|k| (f64::from(a[k]) * (1.0 - share) + f64::from(b[k]) * share + 0.5) as u8)
}

fn along(stops: &[Rgb], share: f64) -> Rgb {
    let place = if share > 0.0 { share.min(1.0) } else { 0.0 } * (stops.len() - 1) as f64;
    let index = (place as usize).min(stops.len() - 2);
    mix(stops[index], stops[index + 1], place - index as f64)
}

/// From dark blue at 0 to pale yellow at 1, growing lighter all the way.
pub fn ramp(share: f64) -> Rgb {
    const STOPS: [Rgb; 5] = [
        [0x3b, 0x4f, 0xc4],
        [0x94, 0x4b, 0xc9],
        [0xe8, 0x5a, 0x86],
        [0xfb, 0xa2, 0x45],
        [0xfd, 0xf3, 0xa6],
    ];
    along(&STOPS, share)
}

pub fn of_state(state: MotionState, held: bool) -> Rgb {
    match state {
        MotionState::Stationary => [0x8a, 0x94, 0xa6],
        _ if held => [0xea, 0x62, 0xb8],
        MotionState::Spinning => [0x9b, 0x6b, 0xf2],
        MotionState::Rolling | MotionState::Moving => [0x4d, 0xa8, 0xf7],
        MotionState::Sliding => [0xf7, 0x92, 0x35],
        MotionState::Airborne => [0xf7, 0xe0, 0x5a],
        MotionState::Pocketed | MotionState::OffTable | MotionState::Removed => [0x55, 0x5b, 0x66],
    }
}

/// The name and the colour of a zone.
pub fn of_effect(effect: &Effect) -> (&'static str, Rgb) {
    match effect {
        Effect::Periodic => ("periodic", [0xb4, 0xbe, 0xcc]),
        Effect::Viscosity { .. } => ("viscosity", [0x4d, 0xa8, 0xf7]),
        Effect::Field { .. } | Effect::SpatialField { .. } => ("field", [0x9c, 0xd8, 0x5b]),
        Effect::Thermal { .. } => ("thermal", [0xf7, 0x92, 0x35]),
        Effect::Annihilation => ("annihilation", [0xf2, 0x54, 0x4b]),
        Effect::Chaos { .. } => ("chaos", [0xea, 0x62, 0xb8]),
        Effect::Vortex { .. } => ("vortex", [0x3f, 0xd0, 0xe0]),
        Effect::Null { .. } => ("null", [0x9b, 0x8b, 0xf2]),
    }
}

/// A colouring, with the values at the two ends of its scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scale {
    pub coloring: Coloring,
    pub range: [f64; 2],
}

impl Scale {
    /// The scale that suits the balls in this `state`.
    pub fn new(coloring: Coloring, state: StateView) -> Self {
        let mut scale = Self { coloring, range: [0.0; 2] };
        let (mut low, mut high, mut squares, mut count) = (f64::MAX, f64::MIN, 0.0, 0.0);
        for (ball, segment) in state.in_play() {
            let Some(value) = scale.value(ball, &segment, state.time) else { break };
            (low, high) = (low.min(value), high.max(value));
            (squares, count) = (squares + value * value, count + 1.0);
        }
        scale.range = match coloring {
            _ if count == 0.0 => [0.0; 2],
            // One runaway among thousands must not leave all the others blue.
            Coloring::Speed if count > 50.0 => [0.0, high.min(2.0 * (squares / count).sqrt())],
            Coloring::Speed => [0.0, high],
            Coloring::Charge => [low.min(-high), high.max(-low)],
            _ => [low, high],
        };
        scale
    }

    fn value(&self, ball: &Ball, segment: &Segment, time: f64) -> Option<f64> {
        match self.coloring {
            Coloring::Speed => Some(segment.velocity_at(time).norm()),
            Coloring::Charge => Some(ball.charge),
            Coloring::Temperature => Some(ball.temperature),
            Coloring::Ball | Coloring::State => None,
        }
    }

    /// The unit of its values, if it shows a quantity.
    pub fn unit(&self) -> Option<&'static str> {
        match self.coloring {
            Coloring::Speed => Some("m/s"),
            Coloring::Charge => Some("C"),
            Coloring::Temperature => Some("K"),
            Coloring::Ball | Coloring::State => None,
        }
    }

    /// The colour at a `share` of the way along the scale.
    pub fn color(&self, share: f64) -> Rgb {
        match self.coloring {
            Coloring::Charge => {
                along(&[[0x3d, 0x8b, 0xff], [0xb8, 0xbc, 0xc4], [0xff, 0x4f, 0x4a]], share)
            }
            _ => ramp(share),
        }
    }

    pub fn paint(&self, ball: &Ball, segment: &Segment, time: f64, cloth: bool) -> Paint {
        let [low, high] = self.range;
        let color = match (self.coloring, self.value(ball, segment, time)) {
            (_, Some(value)) if high > low => self.color((value - low) / (high - low)),
            (Coloring::Charge, _) => self.color(0.5),
            (_, Some(_)) => self.color(0.0),
            (Coloring::State, _) => of_state(segment.state, segment.held),
            _ => return Paint::of(ball, cloth),
        };
        Paint { color, number: None }
    }
}

/// A number to so many significant digits, with an exponent only where one is shorter.
pub fn figure(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits - 1);
    match scientific.split_once('e').and_then(|(_, power)| power.parse::<i32>().ok()) {
        _ if value == 0.0 => "0".into(),
        Some(power @ -4..=5) => format!("{value:.*}", (digits as i32 - 1 - power).max(0) as usize),
        _ => scientific,
    }
}

/// The largest of 1, 2 or 5 times a power of ten that is no more than `value`.
pub fn round_down(value: f64) -> f64 {
    let power = libm::pow(10.0, libm::floor(libm::log10(value)));
    power * [5.0, 2.0].into_iter().find(|k| k * power <= value).unwrap_or(1.0)
}

/// A round length of no more than `length`, in a unit that suits it, with its label.
pub fn round_length(length: f64) -> (f64, String) {
    /// Each with the length from which it is used.
    const UNITS: [(f64, f64, &str); 10] = [
        (0.0, 1e-15, "fm"),
        (1e-12, 1e-12, "pm"),
        (1e-9, 1e-9, "nm"),
        (1e-6, 1e-6, "µm"),
        (1e-3, 1.0, "m"),
        (1e4, 1e3, "km"),
        (1e9, AU, "AU"),
        (0.01 * PARSEC, PARSEC, "pc"),
        (1e3 * PARSEC, 1e3 * PARSEC, "kpc"),
        (1e6 * PARSEC, 1e6 * PARSEC, "Mpc"),
    ];
    let (_, unit, name) = UNITS.into_iter().rfind(|(from, ..)| *from <= length).unwrap_or(UNITS[0]);
    let round = round_down(length / unit);
    (round * unit, format!("{} {name}", figure(round, 1)))
}
