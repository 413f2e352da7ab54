//! The types that statline adds to CEL: quantities, versions and URLs.

use std::cmp::Ordering;

use cel::{
    ExecutionError,
    common::{
        traits::{Adder, Comparer},
        value::{CowVal, Val},
    },
};

use crate::native::{self, advice};

/// Makes a CEL value of a type that is `Clone` and `PartialEq`. Any further methods of `Val` follow its name.
macro_rules! opaque {
    ($type:ty, $name:literal $(, $method:item)*) => {
        impl cel::common::value::StaticVal for $type {}

        impl cel::common::value::Val for $type {
            fn get_type(&self) -> &cel::common::types::Type {
                Self::cel_type()
            }

            fn cel_type() -> &'static cel::common::types::Type {
                use cel::common::types::{Kind, Type};
                static TYPE: Type = Type::simple_type(Kind::Opaque, $name);
                &TYPE
            }

            fn equals(&self, other: &dyn cel::common::value::Val) -> bool {
                other.downcast_ref::<Self>() == Some(self)
            }

            fn clone_as_boxed<'v>(&self) -> Box<dyn cel::common::value::Val + 'v> {
                Box::new(self.clone())
            }

            fn as_any(&self) -> Option<&dyn std::any::Any> {
                Some(self)
            }

            $($method)*
        }
    };
}

/// In billionths.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity(pub i128);

opaque!(
    Quantity,
    "quantity",
    fn as_comparer(&self) -> Option<&dyn Comparer> {
        Some(self)
    },
    fn as_adder<'b, 'v>(&'b self) -> Option<&'b (dyn Adder + 'v)>
    where
        Self: 'v,
    {
        Some(self)
    }
);

impl Comparer for Quantity {
    fn compare(&self, other: &dyn Val) -> Result<Ordering, ExecutionError> {
        let amount = other.downcast_ref::<Self>().ok_or_else(|| native::no_overload("<", [self, other]))?;
        Ok(self.0.cmp(&amount.0))
    }
}

impl Adder for Quantity {
    fn add<'b, 'v>(&'b self, other: &(dyn Val + 'v)) -> Result<CowVal<'b, 'v>, ExecutionError>
    where
        Self: 'v,
    {
        let amount = other.downcast_ref::<Self>().ok_or_else(|| native::no_overload("+", [self, other]))?;
        Ok(CowVal::owned(Self(self.0.checked_add(amount.0).ok_or_else(out_of_range)?)))
    }
}

pub fn out_of_range() -> ExecutionError {
    advice("a quantity is out of range")
}

/// Without its build metadata, which no comparison looks at.
#[derive(Clone, Debug, PartialEq)]
pub struct Version(pub semver::Version);

opaque!(
    Version,
    "semver",
    fn as_comparer(&self) -> Option<&dyn Comparer> {
        Some(self)
    }
);

impl Comparer for Version {
    fn compare(&self, other: &dyn Val) -> Result<Ordering, ExecutionError> {
        let version = other.downcast_ref::<Self>().ok_or_else(|| native::no_overload("<", [self, other]))?;
        Ok(self.0.cmp(&version.0))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Url(pub String);

opaque!(Url, "url");

/// The text that a value of one of these types holds, which a copy of it pays for.
pub fn bytes_in(value: &dyn Val) -> usize {
    if let Some(Url(text)) = value.downcast_ref() {
        return text.len();
    }
    // A comparison reads a pre-release far more slowly than a copy does.
    value.downcast_ref().map_or(0, |Version(version)| version.pre.len() * 8)
}
