//! All that statline adds to a target's CRD, and how it comes off again.
//!
//! Every change leaves a mark beside it, inside `spec.versions`. An owner's upgrade replaces that list as a whole,
//! so changes and marks always go together, and [`Crd::strip`] needs nothing but the CRD itself.

mod columns;
mod crd;
mod descriptions;
mod fields;
pub mod import;
mod json;
mod mark;
mod mark_v1;
mod numbers;
pub mod ownership;
mod retirement;
mod rules;
mod shape;

use std::collections::BTreeMap;

pub use self::{
    columns::PrinterColumn,
    crd::Crd,
    descriptions::{Fit, fit},
    mark::{ANNOTATION, STAND_BACK},
    shape::{LiveField, Shape},
};
use crate::api::policy::{Column, FieldType};

/// The largest CRD that we help to make. etcd takes 1.5 MiB, and the server adds a status and managed fields.
pub const SIZE_LIMIT: usize = 1_500_000;

/// The size of JSON as the server writes it, which is with six bytes for each of `<`, `>` and `&`.
pub fn stored_size(json: &str) -> usize {
    json.len() + 5 * json.bytes().filter(|byte| b"<>&".contains(byte)).count()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub fields: Vec<FieldSchema>,
    /// Each layout rearranges the result of the one before it; the first starts from the owner's columns.
    pub layouts: Vec<Vec<Column>>,
    /// Columns to add to those that there are, of which none is moved or replaced.
    pub added_columns: Vec<Column>,
    /// By dotted path. The empty path is the kind itself.
    pub descriptions: BTreeMap<String, String>,
    /// A kind with no status subresource takes the fields too.
    pub writes_to_object: bool,
    /// The names of the fields that are on their way out.
    pub retiring: Vec<String>,
    /// The names of the selectable fields that nobody asked to be so. It is no omission if they cannot be.
    pub selectable_if_possible: Vec<String>,
    /// Settings of the controller's that the commands must share, to compute the same fields.
    pub settings: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldSchema {
    pub name: String,
    pub r#type: FieldType,
    pub description: String,
    pub selectable: bool,
}

impl Overlay {
    /// Of two fields with one name, `other`'s stays.
    pub fn and(mut self, other: &Self) -> Self {
        self.writes_to_object |= other.writes_to_object;
        self.fields.retain(|field| other.fields.iter().all(|theirs| theirs.name != field.name));
        self.fields.extend_from_slice(&other.fields);
        self.layouts.extend_from_slice(&other.layouts);
        self.added_columns.extend_from_slice(&other.added_columns);
        self.descriptions.extend(other.descriptions.clone());
        self.selectable_if_possible.extend_from_slice(&other.selectable_if_possible);
        self.settings.extend(other.settings.clone());
        self
    }
}

/// A part of an overlay that was left out. The rest is applied.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Omission {
    #[error("the CRD has no status subresource, so fields and their columns are left out; set writeTo: Object")]
    NoStatusSubresource,
    #[error("the CRD's status schema cannot take more properties, so fields and their columns are left out")]
    StatusClosed,
    #[error("a rule of the owner's reads the status as a whole and could refuse its writes, so fields are left out")]
    StatusGuarded,
    #[error(
        "plain kubectl shows {preferred}, where fields and their columns cannot work; they are in {stored}, the storage version"
    )]
    NotInPreferredVersion { preferred: String, stored: String },
    #[error("status.{0} is in the owner's schema, so statline leaves it alone")]
    FieldOwned(String),
    #[error("status.{0} is not selectable, because the CRD already has 8 selectable fields")]
    TooManySelectable(String),
    #[error("status.{0} is not selectable, because the status has no schema and a type could fail the owner's write")]
    NotSelectable(String),
    #[error("the owner has no column named {0}; give it a field or a jsonPath")]
    ColumnNotFound(String),
    #[error("the CRD has no place for {count} of the descriptions, such as that of {example}")]
    PathNotFound { count: usize, example: String },
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the CRD cannot be read: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("the CRD carries marks in a format that this release of statline does not know")]
    UnknownMark,
    #[error("with the overlay the CRD would take {0} bytes, and the limit is {SIZE_LIMIT}; drop some descriptions")]
    TooLarge(usize),
    #[error("the CRD's annotations are full, and the overlay needs one more")]
    AnnotationsFull,
}
