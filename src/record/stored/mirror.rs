//! Stored types that copy one of the model's, field by field.

use super::{Read, Vector, number};
use crate::math::Vec3;

/// The form in which files hold an `M`.
pub(super) trait Stored<M>: Sized {
    fn store(model: &M) -> Self;

    /// Fails if a number is not finite.
    fn load(self) -> Read<M>;
}

/// Defines stored types that have the name and the fields of a type in the model. The order here is the
/// file's, whatever the model's becomes, and a field that the model gains does not compile until it is here.
/// A struct that ends with `+ extras` leaves room for later versions. Fields after `-` are stored apart, and
/// are given these values until that is read.
macro_rules! mirror {
    ($(struct $type:ident { $($field:ident: $stored:ty),* $(,)? } $(+ $extras:ident)? $(- ($($apart:ident = $usual:expr),*))?)*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(super) struct $type {
            $($field: $stored,)*
            $($extras: Vec<super::Extra>,)?
        }

        impl Stored<model::$type> for $type {
            fn store(model::$type { $($field,)* $($($apart: _,)*)? }: &model::$type) -> Self {
                Self { $($field: Stored::store($field),)* $($extras: Vec::new(),)? }
            }

            fn load(self) -> Read<model::$type> {
                Ok(model::$type { $($field: self.$field.load()?,)* $($($apart: $usual,)*)? })
            }
        }
    )*};
    ($(enum $type:ident { $($variant:ident { $($field:ident: $stored:ty),* },)* })*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(super) enum $type {
            $($variant { $($field: $stored),* },)*
        }

        impl Stored<model::$type> for $type {
            fn store(model: &model::$type) -> Self {
                match model {
                    $(model::$type::$variant { $($field),* } => {
                        Self::$variant { $($field: Stored::store($field)),* }
                    })*
                }
            }

            fn load(self) -> Read<model::$type> {
                Ok(match self {
                    $(Self::$variant { $($field),* } => {
                        model::$type::$variant { $($field: $field.load()?),* }
                    })*
                })
            }
        }
    )*};
}
pub(super) use mirror;

/// Implements [`Stored`] from the bodies of its two methods.
macro_rules! stored {
    ($(<$($generic:ident: $of:ident),*> $stored:ty => $model:ty,
        |$from:pat_param| $store:expr, |$this:pat_param| $load:expr;)*) => {$(
        impl<$($of, $generic: Stored<$of>),*> Stored<$model> for $stored {
            fn store($from: &$model) -> Self {
                $store
            }

            fn load(self) -> Read<$model> {
                let $this = self;
                $load
            }
        }
    )*};
}

stored! {
    <> bool => bool, |flag| *flag, |flag| Ok(flag);
    <> u32 => u32, |count| *count, |count| Ok(count);
    <> u8 => u8, |byte| *byte, |byte| Ok(byte);
    <> f64 => f64, |value| *value, |value| number(value);
    <> Vector => Vec3, |vector| (*vector).into(), |vector| vector.read();
    <S: M> Option<S> => Option<M>,
        |some| some.as_ref().map(S::store),
        |some| some.map(S::load).transpose();
    <S: M> Vec<S> => Vec<M>,
        |all| all.iter().map(S::store).collect(),
        |all| all.into_iter().map(S::load).collect();
    <S: M> [S; 2] => [M; 2],
        |pair| pair.each_ref().map(S::store),
        |[a, b]| Ok([a.load()?, b.load()?]);
    <S: M> [S; 3] => [M; 3],
        |three| three.each_ref().map(S::store),
        |[a, b, c]| Ok([a.load()?, b.load()?, c.load()?]);
    <S: M, T: N> (S, T) => (M, N),
        |(a, b)| (S::store(a), T::store(b)),
        |(a, b)| Ok((a.load()?, b.load()?));
}
