//! `preview` beside kubectl, on odd columns.
