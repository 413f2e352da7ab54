//! What a release publishes.
