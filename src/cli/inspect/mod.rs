//! What the commands for an operator decide: which objects are meant, what to say of them, and when a wait is over.

pub mod draft;
pub mod gather;
pub mod lineage;
pub mod report;
pub mod samples;
pub mod selectors;
pub mod triage;
