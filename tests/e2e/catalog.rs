//! The catalog of policies.
