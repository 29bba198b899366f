//! Keys: the named values of scenario files, each declared once.
//!
//! A struct inside [`declare!`] has a key for each field. The field's name is the key's, its comment is the
//! help, its type says how it is written, and what follows `=` gives its dimension and range. Checking,
//! reading, writing and the JSON Schema all work from that.

use serde::Serialize;
use serde::de::DeserializeOwned;
pub use serde_json::Value as Json;

use super::Dimension;
use super::check::{Checked, Range};
use crate::math::Vec3;

/// The keys that one table may have, in groups that tables share. The first of a name hides any later.
pub type Keys = &'static [&'static [Key]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// What its numbers measure.
    pub dimension: Dimension,
    /// Where each of its numbers must lie, in SI units.
    pub range: Range,
    pub required: bool,
    /// Whether it may be `"auto"`, which reads as no value.
    pub auto: bool,
    /// A key that cannot be given with this one.
    pub excludes: Option<&'static str>,
    /// A key that must be given with this one.
    pub needs: Option<&'static str>,
    /// A shorter name in formulas.
    pub symbol: Option<&'static str>,
    /// Another name for its column in a CSV file.
    pub heading: Option<&'static str>,
}

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Text, or a whole number that stands for its digits.
    Text,
    Flag,
    /// A whole number. One above this limit reads as the limit, for a range to refuse.
    Whole(u64),
    /// One of these words.
    Word(&'static [&'static str]),
    /// A number, or text with a number and a unit.
    Quantity,
    List(List),
    /// Three quantities, or the vertical one alone.
    Axial,
    /// The least and the greatest quantity, or one that is both.
    Interval,
    /// A name, `#rrggbb`, or three numbers from 0 to 255.
    Color,
    /// One value of this kind, or a list of them.
    Several(&'static Kind),
    /// A table with keys of the writer's choosing, and values of this kind.
    Named(&'static Kind),
    Table(Keys),
    /// A value of this kind, or a table.
    OrTable(&'static Kind, Keys),
    /// A table whose `kind` names a variant. It has that variant's keys, and then the common ones.
    Variants {
        variants: &'static [(&'static str, Keys)],
        common: Keys,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct List {
    pub of: &'static Kind,
    pub shortest: usize,
    pub longest: Option<usize>,
    /// Whether two numbers stand for a vector whose z is zero.
    pub level: bool,
    /// What a message asks for.
    pub wanted: &'static str,
}

impl List {
    pub const PAIR: Self = Self {
        of: &Kind::Quantity,
        shortest: 2,
        longest: Some(2),
        level: false,
        wanted: "a list of two numbers",
    };
    pub const POINT: Self = Self { longest: Some(3), wanted: "[x, y] or [x, y, z]", ..Self::PAIR };
    pub const AXIAL: Self =
        Self { shortest: 3, wanted: "[x, y, z], or one number for z", ..Self::POINT };
    const RECT: Self = Self {
        of: &Kind::List(Self::PAIR),
        wanted: "two corners, as in [[0, 0], [1, 1]]",
        ..Self::PAIR
    };
    const CORNERS: Self = Self { of: &Kind::List(Self::POINT), ..Self::RECT };
    const POINTS: Self = Self {
        shortest: 1,
        longest: None,
        wanted: "a list of points, as in [[0, 0], [1, 0]]",
        ..Self::RECT
    };
}

/// An optional key. Any numbers in it are pure, and may have any value.
pub const fn key(name: &'static str, kind: Kind, help: &'static str) -> Key {
    Key {
        name,
        help: help.trim_ascii(),
        kind,
        dimension: Dimension::PURE,
        range: Range::Any,
        required: false,
        auto: false,
        excludes: None,
        needs: None,
        symbol: None,
        heading: None,
    }
}

/// Each method but the checks gives the same key with one more attribute.
impl Key {
    pub const fn of(self, dimension: Dimension) -> Self {
        Self { dimension, ..self }
    }

    pub const fn signed(self, dimension: Dimension) -> Self {
        Self { dimension, range: Range::Signed, ..self }
    }

    pub const fn amount(self, dimension: Dimension) -> Self {
        Self { dimension, range: Range::Amount, ..self }
    }

    pub const fn positive(self, dimension: Dimension) -> Self {
        Self { dimension, range: Range::Positive, ..self }
    }

    pub const fn between(self, low: f64, high: f64) -> Self {
        Self { range: Range::Between(low, high), ..self }
    }

    /// As `between`, with the words in which a message asks for that range.
    pub const fn within(self, low: f64, high: f64, wanted: &'static str) -> Self {
        Self { range: Range::Described(low, high, wanted), ..self }
    }

    pub const fn written(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub const fn or_auto(self) -> Self {
        Self { auto: true, ..self }
    }

    pub const fn excludes(self, other: &'static str) -> Self {
        Self { excludes: Some(other), ..self }
    }

    pub const fn needs(self, other: &'static str) -> Self {
        Self { needs: Some(other), ..self }
    }

    pub const fn symbol(self, symbol: &'static str) -> Self {
        Self { symbol: Some(symbol), ..self }
    }

    pub const fn heading(self, heading: &'static str) -> Self {
        Self { heading: Some(heading), ..self }
    }

    /// Fails if `number` is out of the key's range.
    #[inline]
    pub fn check(&self, number: f64) -> Checked {
        self.range.check(self.name, number)
    }

    /// Fails if a number in `value` is out of the key's range. Null is how JSON holds one that is not finite.
    pub fn check_json(&self, value: &Json) -> Checked {
        match value {
            Json::Array(items) => items.iter().try_for_each(|item| self.check_json(item)),
            Json::Number(_) | Json::Null => self.check(value.as_f64().unwrap_or(f64::NAN)),
            Json::Bool(_) | Json::String(_) | Json::Object(_) => Ok(()),
        }
    }
}

/// A type that a key can hold. serde carries its values to and from files.
pub trait Data: Serialize + DeserializeOwned {
    /// How it is written, unless its key says otherwise.
    const KIND: Kind;

    /// Fails if one of its numbers is out of the range of `key`.
    fn check_as(&self, _key: &Key) -> Checked {
        Ok(())
    }
}

/// Gives each type its kind, and says what its numbers are if it has any.
macro_rules! data {
    ($($type:ty => $kind:expr $(, |$value:ident| $numbers:expr)?;)*) => {$(
        impl Data for $type {
            const KIND: Kind = $kind;

            $(#[inline]
            fn check_as(&self, key: &Key) -> Checked {
                let $value = self;
                $numbers.into_iter().try_for_each(|number| key.check(number))
            })?
        }
    )*};
}

data! {
    bool => Kind::Flag;
    String => Kind::Text;
    Vec<String> => Kind::Several(&Kind::Text);
    [u8; 3] => Kind::Color;
    u64 => Kind::Whole(u64::MAX);
    usize => Kind::Whole(usize::MAX as u64);
    u32 => Kind::Whole(u32::MAX as u64), |count| [f64::from(*count)];
    f64 => Kind::Quantity, |number| [*number];
    [f64; 2] => Kind::List(List::PAIR), |pair| *pair;
    Vec<f64> => Kind::List(List::POINT), |point| point.iter().copied();
    Vec3 => Kind::List(List { level: true, ..List::POINT }), |vector| vector.iter().copied();
    [Vec<f64>; 2] => Kind::List(List::CORNERS), |corners| corners.concat();
    Vec<super::Edges> => Kind::Several(&super::Edges::KIND);
    Vec<[f64; 2]> => Kind::List(List::POINTS), |points| points.iter().flatten().copied();
}

impl<T: Data> Data for Option<T> {
    const KIND: Kind = T::KIND;

    #[inline]
    fn check_as(&self, key: &Key) -> Checked {
        self.as_ref().map_or(Ok(()), |value| value.check_as(key))
    }
}

impl<T: Declared + Serialize + DeserializeOwned> Data for T {
    const KIND: Kind = Kind::Table(&[T::KEYS]);

    fn check_as(&self, key: &Key) -> Checked {
        self.check_ranges().map_err(|(_, message)| (key.name, format!("{}: {message}", key.name)))
    }
}

/// A struct whose fields are keys. [`declare!`] implements it.
pub trait Declared {
    const KEYS: &'static [Key];

    /// Each key with its value, which is null if it has none.
    fn values(&self) -> impl Iterator<Item = (&'static Key, Json)> + use<Self>;

    /// Sets the field with this name, if there is one.
    fn set(&mut self, name: &str, value: Json) -> Result<(), serde_json::Error>;

    /// Fails if a number is out of its key's range.
    fn check_ranges(&self) -> Checked;
}

/// Defines structs whose fields are keys. After `=` come methods of [`Key`], in which `D` is [`Dimension`].
/// Fields within a last `..{ }` are not keys.
macro_rules! declare {
    ($($(#[$meta:meta])* $visible:vis struct $type:ident {
        $($(#[doc = $help:literal])+
        $open:vis $field:ident: $data:ty $(= $($method:ident $arguments:tt).+)?,)*
        $(..{ $($other:tt)* })?
    })*) => {$(
        $(#[$meta])*
        $visible struct $type {
            $($(#[doc = $help])+ $open $field: $data,)*
            $($($other)*)?
        }

        const _: () = {
            #[allow(unused_imports)]
            use $crate::model::{Dimension as D, check::Checked, key::*};

            impl Declared for $type {
                const KEYS: &'static [Key] = &[$(
                    key(stringify!($field), <$data as Data>::KIND, concat!($($help),+))
                        $($(.$method $arguments)+)?,
                )*];

                fn values(&self) -> impl Iterator<Item = (&'static Key, Json)> + use<> {
                    Self::KEYS.iter().zip([$(serde_json::json!(self.$field),)*])
                }

                fn set(&mut self, name: &str, value: Json) -> Result<(), serde_json::Error> {
                    match name {
                        $(stringify!($field) => self.$field = serde_json::from_value(value)?,)*
                        _ => {}
                    }
                    Ok(())
                }

                fn check_ranges(&self) -> Checked {
                    let [$($field,)*] = Self::KEYS else { unreachable!("each field has a key") };
                    $(self.$field.check_as($field)?;)*
                    Ok(())
                }
            }
        };
    )*};
}
pub(crate) use declare;
