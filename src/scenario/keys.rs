//! The tables of a scenario file, and the keys that have no field in the model.
//!
//! Most keys are declared with the struct that holds them, in the model or in this module's neighbours. This
//! file says which of those make up each table.

use super::ball::Own;
use super::builder::{Contact, TableSpec};
use super::expect::{Claim, Scope};
use super::fill::{Fill, Grid, Region};
use super::links::Link;
use super::numerals::Decimal;
use super::{PhysicsPreset, Rack};
use crate::math::{Vec3, padded};
use crate::model::check::Checked;
use crate::model::key::Kind::{self, *};
use crate::model::key::{Data, Declared, Key, Keys, List, key};
use crate::model::{
    Acts, Ball, Bond, Dimension as D, Effect, Field, Form, Fracture, Material, Obstacle, Parameter,
    Physics, Pockets, Profile, Shape, Side, Strike, Thermal, Thermostat, WallMotion, declare,
};

pub const SCENARIO: Keys = &[
    Head::KEYS,
    &[
        key("$schema", Text, "For editors: where the JSON Schema is."),
        key("units", Table(&[UNITS]), "What bare numbers are in. Left out: SI."),
        key("physics", Table(PHYSICS), "Coefficients, laws, and the default ball."),
        key("table", Table(&[TableSpec::KEYS, Pockets::KEYS]), "The playing area and its edge."),
        key("contact", Table(&[Contact::KEYS]), "Tolerances. Left out, they suit the world."),
        key("ball", Several(&Table(BALL)), "The balls."),
        key("rack", Table(&[Rack::KEYS]), "A seeded rack, with a cue ball unless one is listed."),
        key("fill", Several(&FILL), "Generated balls."),
        key(
            "obstacle",
            Several(&Table(&[Wall::KEYS, KELVIN])),
            "Walls of any shape, which may move or be hot.",
        ),
        key("field", Field::KIND, "Forces that act at a distance."),
        key("zone", Several(&ZONE), "Regions that act on the balls whose centres are within them."),
        key("formula", Several(&Table(&[FORMULA])), "Fields given by expressions."),
        key("bond", Several(&Table(&[Link::KEYS, Bond::KEYS, BEAD])), "Springs, ropes and chains."),
        key("thermal", Thermal::KIND, "If present, losses become heat."),
        key("thermostat", Table(&[Thermostat::KEYS, KELVIN]), "Holds the balls at a temperature."),
        key("fracture", Fracture::KIND, "How balls shatter, and where a cascade ends."),
        key("strike", Several(&Table(&[WHEN, WHICH, Strike::KEYS])), "Strokes of the cue."),
        key("command", Several(&COMMAND), "Changes from outside, each at a time."),
        key("map", Table(&[MAP]), "What is needed to save the scenario as a map."),
        key("expect", Several(&Table(EXPECT)), "What physics expects of the run."),
    ],
];

declare! {
    /// The keys above the first heading.
    #[derive(Default)]
    pub struct Head {
        /// What the scenario shows.
        pub description: String,
        /// The kind of space: pool, with cloth and heights; a plane; or free space.
        pub profile: Option<Profile>,
        /// When the run ends. Left out: when all is at rest.
        pub until: Option<f64> = amount(D::TIME),
        /// Seeds the rack and the fills.
        pub seed: u64,
    }

    #[derive(Default)]
    pub struct Start {
        /// `[x, y]` on the cloth, or `[x, y, z]` of the centre.
        pub position: Vec<f64> = signed(D::LENGTH).required(),
    }

    #[derive(Default)]
    pub struct Movement {
        /// `[x, y]` or `[x, y, z]`.
        pub velocity: Vec3 = signed(D::SPEED),
        /// `[x, y, z]` by the right-hand rule, or z alone.
        pub spin: Vec3 = signed(D::SPIN).written(Axial),
    }

    /// An [`Obstacle`] as a file gives it.
    #[derive(Default)]
    pub struct Wall {
        /// The corners, as in `[[0, 0], [1, 0]]`.
        pub points: Vec<[f64; 2]> = signed(D::LENGTH),
        /// Joins the last point to the first. Left out: true for three or more.
        pub closed: Option<bool>,
        /// In place of `points`: the centre of a circle or an arc. With three numbers it is that of a sphere, or a
        /// point on the axis of a cylinder or on a plane.
        pub center: Option<Vec<f64>> = signed(D::LENGTH).excludes("points"),
        /// Makes a circle an arc, which runs anticlockwise between these two angles from +x.
        pub arc: Option<[f64; 2]> = of(D::ANGLE).within(-1e6, 1e6, "angles in radians").needs("center").excludes("axis"),
        /// Makes it a cylinder without ends, along this direction.
        pub axis: Option<Vec3> = signed(D::PURE).needs("center").excludes("normal"),
        /// Makes it a plane through `center` or the origin, with the balls on the side that this points to.
        pub normal: Option<Vec3> = signed(D::PURE).excludes("points"),
        /// Makes it one side of the table's box, or several.
        pub side: Vec<String> = written(Several(&Word(SIDES))),
        /// True makes a circle, a sphere or a cylinder keep balls in.
        pub hollow: bool,
        /// Its name, for commands and output.
        pub id: Option<String>,
        /// How it moves. With `{}` it stays still, but commands can move it and its force is measured.
        pub motion: Option<WallMotion>,
        /// Makes it a hot wall, at this temperature times Boltzmann's constant.
        pub kt: Option<f64> = positive(D::ENERGY),
        /// The radius of a round shape, or half the thickness of a line.
        pub radius: f64 = amount(D::LENGTH),
        /// In place of each ball's `e_cushion`.
        pub restitution: Option<f64> = between(0.0, 1.0),
        /// In place of each ball's `mu_cushion`.
        pub friction: Option<f64> = between(0.0, 100.0),
        /// A name, "#rrggbb", or `[red, green, blue]` from 0 to 255.
        pub color: Option<[u8; 3]>,
    }

    /// A zone's [`Shape`] as a file gives it.
    #[derive(Default)]
    pub struct Outline {
        /// Two opposite corners; or give `center` and `radius`.
        pub rect: Option<[Vec<f64>; 2]> = signed(D::LENGTH),
        /// The centre of a circle, or with three numbers of a sphere.
        pub center: Option<Vec<f64>> = signed(D::LENGTH).excludes("rect").needs("radius"),
        /// The radius of a circle or a sphere.
        pub radius: Option<f64> = positive(D::LENGTH).excludes("rect").needs("center"),
    }
}

const SIDES: &[&str] = &["all", "x_min", "x_max", "y_min", "y_max", "z_min", "z_max"];

impl From<&Obstacle> for Wall {
    fn from(obstacle: &Obstacle) -> Self {
        let Obstacle {
            points,
            closed,
            radius,
            restitution,
            friction,
            color,
            form,
            hollow,
            id,
            motion,
            kt,
        } = obstacle.clone();
        let closed = Some(closed).filter(|&closed| closed != (points.len() > 2));
        let wall = Self {
            closed,
            radius,
            restitution,
            friction,
            color,
            hollow,
            id,
            motion,
            kt,
            ..Self::default()
        };
        let listed = |center: Vec3| Some(center.as_slice().to_vec());
        match form {
            Form::Upright => Self { points, ..wall },
            Form::Arc(angles) => Self { center: Some(points.concat()), arc: Some(angles), ..wall },
            Form::Sphere(center) => Self { center: listed(center), ..wall },
            Form::Cylinder { center, axis } => {
                Self { center: listed(center), axis: Some(axis), ..wall }
            }
            Form::Plane { center, normal } => {
                Self { center: listed(center), normal: Some(normal), ..wall }
            }
            Form::Sides(sides) => {
                Self { side: sides.iter().map(|side| side.name().into()).collect(), ..wall }
            }
        }
    }
}

impl Wall {
    /// The obstacle that it states, in a box with these `walled` sides; or the key at fault, and why.
    pub fn obstacle(self, walled: &[Side]) -> Result<Obstacle, (&'static str, String)> {
        let Self {
            mut points,
            closed,
            center,
            arc,
            axis,
            normal,
            side,
            hollow,
            id,
            motion,
            kt,
            radius,
            restitution,
            friction,
            color,
        } = self;
        let (closed, point) =
            (closed.unwrap_or(points.len() > 2), padded(center.as_deref().unwrap_or_default()));
        let refuse = |key, why: &str| -> Checked { Err((key, why.into())) };
        if !side.is_empty() && (center.is_some() || normal.is_some() || !points.is_empty()) {
            refuse("side", "give `side` or a shape, not both")?;
        }
        if arc.is_some()
            && (normal.is_some() || center.as_ref().is_some_and(|center| center.len() > 2))
        {
            refuse("arc", "an arc is upright, and has a center of two numbers and no normal")?;
        }
        let form = match (center.as_deref(), normal, axis) {
            _ if side.iter().any(|name| name == "all") => Form::Sides(walled.into()),
            _ if !side.is_empty() => {
                Form::Sides(side.iter().filter_map(|name| Side::from_name(name)).collect())
            }
            (_, Some(normal), _) => Form::Plane { center: point, normal },
            (_, _, Some(axis)) => Form::Cylinder { center: point, axis },
            (Some(&[x, y]), ..) => {
                points = vec![[x, y]];
                arc.map_or(Form::Upright, Form::Arc)
            }
            (Some(_), ..) => Form::Sphere(point),
            (None, ..) => Form::Upright,
        };
        Ok(Obstacle {
            points,
            closed,
            radius,
            restitution,
            friction,
            color,
            form,
            hollow,
            id,
            motion,
            kt,
        })
    }
}

impl From<Shape> for Outline {
    fn from(shape: Shape) -> Self {
        let round = |center: &[f64], radius| Self {
            rect: None,
            center: Some(center.into()),
            radius: Some(radius),
        };
        match shape {
            Shape::Rect { low, high } => {
                Self { rect: Some([low.into(), high.into()]), ..Self::default() }
            }
            Shape::Box { low, high } => {
                Self { rect: Some([low.into(), high.into()]), ..Self::default() }
            }
            Shape::Circle { center, radius } => round(&center, radius),
            Shape::Sphere { center, radius } => round(&center, radius),
        }
    }
}

const KELVIN: &[Key] = &[key("temperature", Quantity, "A real temperature, in place of `kt`.")
    .positive(D::TEMPERATURE)
    .excludes("kt")];

const PAIR: Kind = Kind::List(List::PAIR);

pub const UNITS: &[Key] = &[
    key("length", Quantity, "Such as \"AU\" or \"10 nm\".").positive(D::LENGTH),
    key("mass", Quantity, "Such as \"Msun\" or \"u\".").positive(D::MASS),
    key("time", Quantity, "Such as \"yr\" or \"fs\".").positive(D::TIME),
    key("charge", Quantity, "Such as \"e\".").positive(D::CHARGE),
    key("temperature", Quantity, "Such as \"1000 K\".").positive(D::TEMPERATURE),
];

const PRESET: &[Key] =
    &[key("preset", PhysicsPreset::KIND, "The coefficients that the other keys override.")];

/// Of a ball's properties, only the first two have defaults that a world sets: radius and mass.
const PHYSICS: Keys = &[PRESET, Physics::KEYS, Ball::PROPERTIES.split_at(2).0];

/// The keys of `$before`, and then all that says what a ball is.
macro_rules! with_body {
    ($($before:expr),*) => {
        &[$($before,)* Ball::PROPERTIES, Own::KEYS, Material::KEYS, PRESET, Physics::KEYS, NESTED]
    };
}

const NESTED: &[Key] = &[key("physics", Table(PHYSICS), "Overrides of the world's physics.")];
const ID: &[Key] = &[key("id", Text, "The ball's name.")];
const BALL: Keys = with_body![ID, Start::KEYS, Movement::KEYS];
const BEAD: &[Key] = &[key("bead", Table(with_body![]), "The properties of each bead.")];

const KIND: &[Key] = &[key("kind", Text, "What this entry is.").required()];

const ZONE: Kind = Variants { variants: Effect::VARIANTS, common: &[KIND, Outline::KEYS] };

const FORMULA: &[Key] = &[
    key("kind", Acts::KIND, "What the values are. Left out: an acceleration."),
    key("x", Quantity, "The component along x, such as \"-x * cos(2*pi*t)\"."),
    key("y", Quantity, "The component along y."),
    key("z", Quantity, "The component along z, in simple3d."),
    key("constants", Named(&Quantity), "Numbers for the expressions to use, by name."),
];

const FILL: Kind = Variants {
    variants: &[
        ("gas", &[COUNT, Region::KEYS]),
        ("lattice", &[Grid::KEYS]),
        ("ring", &[COUNT, RING, HUB, SENSE]),
        ("disc", &[COUNT, CLOUD, HUB, SENSE]),
        ("plummer", &[COUNT, CLOUD, HUB]),
        ("csv", &[FILE, CSV]),
        ("xyz", &[FILE, XYZ]),
    ],
    common: with_body![KIND, Fill::KEYS],
};

const COUNT: &[Key] = &[key("count", usize::KIND, "How many balls.").required()];

const HUB: &[Key] = &[
    key("around", Text, "In place of `center`: a ball whose pull and velocity count."),
    key("center", Kind::List(List::POINT), "Of the whole. Left out: the origin.")
        .signed(D::LENGTH)
        .excludes("around"),
];

const EXTENT: Key =
    key("extent", Interval, "From the centre: [inner, outer], or one distance.").amount(D::LENGTH);

const RING: &[Key] = &[EXTENT.required()];

const CLOUD: &[Key] = &[
    key("scale", Quantity, "Over which the balls thin out.").positive(D::LENGTH).required(),
    Key { help: "From the centre: [inner, outer], or the outer alone.", ..EXTENT },
];

const SENSE: &[Key] = &[key("clockwise", Flag, "Which way the balls orbit.")];

const FILE: &[Key] = &[
    key("path", Text, "Of the file that lists the balls, from the scenario's folder."),
    key("text", Text, "In place of `path`: the rows themselves.").excludes("path"),
];

const CSV: &[Key] = &[key(
    "decimal",
    Decimal::KIND,
    "The decimal sign. The other sign then parts thousands. Left out: as the file's numbers show.",
)];

const XYZ: &[Key] =
    &[key("frame", usize::KIND, "Which frame, counted from 0. Left out: the last.")];

const MAP: &[Key] = &[
    key("size", PAIR, "Of the window. A pixel is a metre.").positive(D::LENGTH).required(),
    key("labels", Named(&Several(&Text)), "What stands for each usual label, each time."),
];

const COMMAND: Kind = Variants {
    variants: &[
        ("strike", &[WHICH, Strike::KEYS]),
        ("set_velocity", &[WHICH, Movement::KEYS]),
        ("add", with_body![WHICH, Start::KEYS, Movement::KEYS]),
        ("move", &[WHICH, Start::KEYS]),
        ("remove", &[WHICH]),
        ("set", &[SET]),
        ("move_wall", &[MOVE_WALL]),
    ],
    common: &[KIND, WHEN],
};

const WHEN: &[Key] = &[key("time", Quantity, "When it takes effect. Left out: 0.").amount(D::TIME)];
const WHICH: &[Key] = &[key("ball", Text, "The ball's id.").required()];

const MOVE_WALL: &[Key] = &[
    key("wall", Text, "The obstacle's id.").required(),
    key("motion", WallMotion::KIND, "Its motion from then on. Left out: it stops."),
];
const SET: &[Key] = &[
    key("ball", Text, "The ball's id. Left out: every ball."),
    key("parameter", Parameter::KIND, "Which number changes.").required(),
    key("value", Quantity, "Its new value, in the parameter's own units.").required(),
];

const EXPECT: Keys = &[Scope::KEYS, ALLOWANCE, Claim::OF_BALL, Claim::OF_WORLD, COUNTED];

const ALLOWANCE: &[Key] = &[
    key("within", Quantity, "The error allowed, in each claim's units. Left out: 1e-9.")
        .amount(D::PURE),
    key("percent", Quantity, "The error allowed, in per cent of the value.")
        .amount(D::PURE)
        .excludes("within"),
];

const COUNTED: &[Key] =
    &[key("of", Text, "The kinds of event to count, as in \"ball_ball + cushion\".")
        .needs("count")];
