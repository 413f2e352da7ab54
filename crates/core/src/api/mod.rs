//! Resources as they are on the wire: DisplayPolicy, the metadata of any object, and the server's errors.
//!
//! Doc comments on these types are the text of `kubectl explain`.

pub mod error;
pub mod meta;
pub mod names;
pub mod policy;

use serde::de::DeserializeOwned;

/// Why an object does not have the shape we read. It names the field, such as `spec.replicas: invalid type`.
pub type DecodeError = serde_path_to_error::Error<serde_json::Error>;

pub fn decode<T: DeserializeOwned>(json: &str) -> Result<T, DecodeError> {
    // Tracking the path costs an allocation a key, so it is done only to explain a failure.
    serde_json::from_str(json)
        .or_else(|_| serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)))
}
