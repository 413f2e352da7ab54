//! A failed call to the API server, classed once by what happens next.

use std::time::Duration;

use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// The object has changed. Read it again.
    Conflict,
    NotFound,
    /// The server no longer has that point in history. List again.
    Expired,
    /// It takes a right that we lack.
    Forbidden,
    /// The object breaks its schema or a limit, and will until one of them changes.
    Invalid,
    /// An admission policy or webhook says no. Nothing tells us when that ends.
    Denied,
    /// The server asks for the same call again, later.
    Throttled,
    /// The server failed, or did not answer. Other calls would fare no better.
    Unavailable,
}

/// The message is one line that names the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub class: Class,
    pub retry_after: Option<Duration>,
    message: String,
}

impl Error {
    pub fn new(class: Class, message: impl ToString) -> Self {
        Self { class, retry_after: None, message: text::one_line(&message.to_string(), 600) }
    }

    pub fn unavailable(message: impl ToString) -> Self {
        Self::new(Class::Unavailable, message)
    }

    pub fn answered(code: u16, message: &str, retry_after: Option<Duration>) -> Self {
        // Whoever denies a write chooses the code, so only the server's wording tells.
        let is_denial = message.contains("denied request") || message.contains("denied the request");
        let class = match code {
            _ if is_denial => Class::Denied,
            // Our values fit the schema that we have read, so the server has yet to load it.
            422 if message.contains("must be of type") => Class::Unavailable,
            400 | 413 | 422 => Class::Invalid,
            403 => Class::Forbidden,
            404 => Class::NotFound,
            409 => Class::Conflict,
            410 => Class::Expired,
            429 => Class::Throttled,
            _ if retry_after.is_some() => Class::Throttled,
            _ => Class::Unavailable,
        };
        Self { retry_after, ..Self::new(class, message) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_classed_by_what_happens_next() {
        let later = Some(Duration::from_secs(1));
        for (code, message, retry_after, expected) in [
            (422, "status.parents: Required value", None, Class::Invalid),
            (422, "ValidatingAdmissionPolicy 'a' with binding 'b' denied request: no", None, Class::Denied),
            (403, "admission webhook \"a\" denied the request", None, Class::Denied),
            (403, "cannot patch resource", None, Class::Forbidden),
            (429, "too many requests", None, Class::Throttled),
            (503, "shutting down", later, Class::Throttled),
            (500, "etcd is down", None, Class::Unavailable),
        ] {
            assert_eq!(Error::answered(code, message, retry_after).class, expected, "{message}");
        }
    }
}
