//! URLs as Go reads them. The `url` crate reads them as a browser does: it drops `:443`, and adds a path of `/`.

use std::collections::BTreeMap;

use cel::ExecutionError;
use serde_json::json;

use super::call::{Call, Returned, boolean, string};
use crate::{native::advice, opaque::Url, value};

#[derive(Default)]
pub struct Parts<'a> {
    pub scheme: &'a str,
    pub host: &'a str,
    path: &'a str,
    query: &'a str,
}

impl<'a> Parts<'a> {
    /// Takes an absolute URL or an absolute path.
    fn of(text: &'a str) -> Option<Self> {
        if text.contains(|c: char| c.is_ascii_control()) {
            return None;
        }
        let (text, query) = text.split_once('?').unwrap_or((text, ""));
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        if !rest.starts_with('/') {
            return if scheme.is_empty() { None } else { Some(Self { scheme, query, ..Self::default() }) };
        }
        let (authority, path) = match rest.strip_prefix("//") {
            Some(rest) if !scheme.is_empty() || !rest.starts_with('/') => {
                rest.split_at(rest.find('/').unwrap_or(rest.len()))
            }
            _ => ("", rest),
        };
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let parts = Self { scheme, host, path, query };
        let is_valid = consists_of(user, "!$&'()*+,;=:%@")
            && host.split(|c: char| !c.is_ascii()).all(|ascii| consists_of(ascii, "!$&'()*+,;=:[]<>\""))
            && host.starts_with('[') == parts.split_host().0.ends_with(']')
            && parts.port().bytes().all(|byte| byte.is_ascii_digit())
            && unescape(user).is_some()
            && unescape(path).is_some();
        if is_valid { Some(parts) } else { None }
    }

    fn split_host(&self) -> (&'a str, &'a str) {
        match self.host.rsplit_once(':') {
            Some(parts) if !self.host.ends_with(']') => parts,
            _ => (self.host, ""),
        }
    }

    pub fn hostname(&self) -> &'a str {
        self.split_host().0.trim_matches(['[', ']'])
    }

    pub fn port(&self) -> &'a str {
        self.split_host().1
    }
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

fn is_allowed(c: char, marks: &str) -> bool {
    c.is_ascii_alphanumeric() || "-_.~".contains(c) || marks.contains(c)
}

fn consists_of(text: &str, marks: &str) -> bool {
    text.chars().all(|c| is_allowed(c, marks))
}

fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next()?);
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2).filter(|(code, _)| !code.starts_with('+'))?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(bytes)
}

fn read<'a>(call: &Call, text: &'a str) -> Result<Option<Parts<'a>>, ExecutionError> {
    call.spend(text.len() / 4)?;
    Ok(Parts::of(text))
}

fn parts<'a>(call: &Call<'a, '_>) -> Result<Parts<'a>, ExecutionError> {
    let text = &call.get::<Url>(0)?.0;
    read(call, text.split('#').next().unwrap_or(text))?.ok_or_else(not_a_url)
}

fn not_a_url() -> ExecutionError {
    advice("the text is neither an absolute URL nor an absolute path; test it with isURL")
}

pub fn url<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let text = call.text(0)?;
    let scheme = read(call, text)?.ok_or_else(not_a_url)?.scheme;
    Ok(Box::new(Url(scheme.to_ascii_lowercase() + &text[scheme.len()..])))
}

pub fn is_url<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    boolean(read(call, call.text(0)?)?.is_some())
}

pub fn part<'v>(call: &Call<'_, 'v>, part: for<'a> fn(&Parts<'a>) -> &'a str) -> Returned<'v> {
    string(part(&parts(call)?))
}

pub fn escaped_path<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let path = parts(call)?.path;
    call.spend(path.len())?;
    if consists_of(path, "!$&'()*+,;=:@[]%/") {
        return string(path);
    }
    let mut escaped = String::new();
    for byte in unescape(path).unwrap_or_default() {
        if is_allowed(byte.into(), "$&+,/:;=@") {
            escaped.push(byte.into());
        } else {
            escaped.push_str(&format!("%{byte:02X}"));
        }
    }
    string(escaped)
}

/// Go leaves out a pair that it cannot read.
pub fn query<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let query = parts(call)?.query;
    call.spend(query.len() * 4)?;
    let mut values: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for pair in query.split('&').filter(|pair| !pair.contains(';') && unescape(pair).is_some()) {
        for (key, value) in url::form_urlencoded::parse(pair.as_bytes()) {
            values.entry(key).or_default().push(value);
        }
    }
    Ok(value::from_json(json!(values)))
}
