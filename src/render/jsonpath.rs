//! The JSONPath of printer columns.
//!
//! Kubernetes has a dialect of its own, in which `\.` escapes a dot and names may hold dashes, so the RFC 9535
//! crates do not fit. The server accepts a path that does not parse, and then drops that column and all after it.

use std::{cmp::Ordering, str::FromStr};

use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct JsonPath(Vec<Step>);

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Field(String),
    Index(i64),
    Slice(Option<i64>, Option<i64>),
    Every,
    Descend,
    Filter(JsonPath, Option<(&'static str, Value)>),
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("expected {expected} at character {at}")]
pub struct Error {
    expected: &'static str,
    at: usize,
}

impl FromStr for JsonPath {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        let mut parser = Parser { source, rest: source };
        if !source.starts_with('.') {
            return Err(parser.expected("a dot"));
        }
        let path = parser.path(true)?;
        if parser.rest.is_empty() { Ok(path) } else { Err(parser.expected("a dot or a bracket")) }
    }
}

struct Parser<'a> {
    source: &'a str,
    rest: &'a str,
}

impl Parser<'_> {
    fn expected(&self, expected: &'static str) -> Error {
        Error { expected, at: self.source.chars().count() - self.rest.chars().count() + 1 }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, token: &'static str) -> Result<(), Error> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(token)) }
    }

    fn path(&mut self, may_filter: bool) -> Result<JsonPath, Error> {
        let mut steps = Vec::new();
        loop {
            if self.eat("..") {
                steps.extend([Step::Descend, self.field()?]);
            } else if self.eat(".") {
                steps.push(self.field()?);
            } else if may_filter && self.eat("[?(") {
                steps.push(self.filter()?);
            } else if self.eat("[") {
                steps.extend(self.subscript()?);
                self.require("]")?;
            } else {
                return Ok(JsonPath(steps));
            }
        }
    }

    fn field(&mut self) -> Result<Step, Error> {
        if self.eat("*") {
            return Ok(Step::Every);
        }
        let mut name = String::new();
        loop {
            let escaped = self.eat("\\");
            match self.rest.chars().next() {
                Some(c) if escaped || !(c.is_whitespace() || ".,[]$@{}()<>=!'\"".contains(c)) => {
                    name.push(c);
                    self.rest = &self.rest[c.len_utf8()..];
                }
                _ if name.is_empty() => return Err(self.expected("a field name")),
                _ => return Ok(Step::Field(name)),
            }
        }
    }

    fn subscript(&mut self) -> Result<Vec<Step>, Error> {
        if self.eat("*") {
            return Ok(vec![Step::Every]);
        }
        // Kubernetes reads ['a.b'] as .a.b, so a dot in a name needs its backslash here too.
        if self.eat("'") {
            let mut steps = vec![self.field()?];
            steps.extend(self.path(false)?.0);
            return self.require("'").map(|()| steps);
        }
        let step = match (self.token().parse().ok(), self.eat(":")) {
            (start, true) => Step::Slice(start, self.token().parse().ok()),
            (Some(index), false) => Step::Index(index),
            (None, false) => return Err(self.expected("an index, *, 'name' or ?(filter)")),
        };
        Ok(vec![step])
    }

    /// The characters of a number.
    fn token(&mut self) -> &str {
        let end = self.rest.find(|c: char| !(c.is_ascii_digit() || c == '-')).unwrap_or(self.rest.len());
        let (token, rest) = self.rest.split_at(end);
        self.rest = rest;
        token
    }

    fn filter(&mut self) -> Result<Step, Error> {
        self.require("@")?;
        let path = self.path(false)?;
        self.rest = self.rest.trim_start();
        let operator = ["==", "!=", "<=", ">=", "<", ">"].into_iter().find(|operator| self.eat(operator));
        let comparison = operator.map(|operator| self.literal().map(|literal| (operator, literal))).transpose()?;
        self.require(")]").map(|()| Step::Filter(path, comparison))
    }

    fn literal(&mut self) -> Result<Value, Error> {
        self.rest = self.rest.trim_start();
        let text = self.rest.split(")]").next().unwrap_or_default();
        let single_quoted = text.trim_end().strip_prefix('\'').and_then(|text| text.strip_suffix('\''));
        let literal = single_quoted.filter(|text| !text.contains('\'')).map(Value::from).or_else(|| text.parse().ok());
        let literal = literal.filter(|value| value.is_string() || value.is_number() || value.is_boolean());
        let literal = literal.ok_or_else(|| self.expected("a quoted string, a number or a boolean"))?;
        self.rest = &self.rest[text.len()..];
        Ok(literal)
    }
}

impl JsonPath {
    /// A column shows only the first match.
    pub fn first<'a>(&self, object: &'a Value) -> Option<&'a Value> {
        let matches =
            self.0.iter().fold(vec![object], |values, step| values.into_iter().flat_map(|v| step.apply(v)).collect());
        matches.first().copied()
    }
}

impl Step {
    fn apply<'a>(&self, value: &'a Value) -> Vec<&'a Value> {
        let items = value.as_array().map_or(&[][..], Vec::as_slice);
        let children = || items.iter().chain(value.as_object().into_iter().flat_map(|object| object.values()));
        let position = |index: i64| usize::try_from(if index < 0 { index + items.len() as i64 } else { index }).ok();
        match self {
            Self::Field(name) => value.get(name).into_iter().collect(),
            Self::Index(index) => position(*index).and_then(|at| items.get(at)).into_iter().collect(),
            Self::Slice(start, end) => {
                let bounds = start.map_or(Some(0), position).zip(end.map_or(Some(items.len()), position));
                bounds.and_then(|(start, end)| items.get(start..end)).unwrap_or_default().iter().collect()
            }
            Self::Every => children().collect(),
            Self::Descend => std::iter::once(value).chain(children().flat_map(|child| self.apply(child))).collect(),
            Self::Filter(path, comparison) => {
                let holds = |found: &Value| comparison.as_ref().is_none_or(|(op, literal)| compare(found, op, literal));
                items.iter().filter(|item| path.first(item).is_some_and(holds)).collect()
            }
        }
    }
}

fn compare(left: &Value, operator: &str, right: &Value) -> bool {
    let ordering = match (left, right) {
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(right)),
        _ => left.as_f64().zip(right.as_f64()).and_then(|(left, right)| left.partial_cmp(&right)),
    };
    ordering.is_some_and(|ordering| match ordering {
        Ordering::Less => matches!(operator, "<" | "<=" | "!="),
        Ordering::Equal => matches!(operator, "==" | "<=" | ">="),
        Ordering::Greater => matches!(operator, ">" | ">=" | "!="),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn object() -> Value {
        json!({"a": {"x.io/n-1": "label"}, "list": [{"t": "A", "n": 1}, {"t": "B", "n": 2, "only": true}]})
    }

    #[test]
    fn a_path_finds_its_first_match() {
        for (path, expected) in [
            (r".a.x\.io/n-1", json!("label")),
            (r".a['x\.io/n-1']", json!("label")),
            (".a.*", json!("label")),
            (".list[*].t", json!("A")),
            (".list[-1].t", json!("B")),
            (".list[1:].t", json!("B")),
            (r#".list[?(@.t=="B")].n"#, json!(2)),
            (".list[?(@.t == 'B')].n", json!(2)),
            (".list[?(@.n>1)].t", json!("B")),
            (".list[?(@.only)].t", json!("B")),
            ("..only", json!(true)),
            (".list[7].t", Value::Null),
        ] {
            assert_eq!(path.parse::<JsonPath>().unwrap().first(&object()).unwrap_or(&Value::Null), &expected, "{path}");
        }
    }

    #[test]
    fn a_broken_path_is_refused_with_its_position() {
        for (path, at) in
            [("spec", 1), (".a[", 4), (".a[0", 5), (".a[?(@.t=B)]", 9), (".a b", 3), (".a.", 4), ("{.a}", 1)]
        {
            assert_eq!(path.parse::<JsonPath>().unwrap_err().at, at, "{path}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn an_error_points_into_the_path(path in r#"\.(list|a|é|[.\[\]*:'"\\@=<)1-]|\[\?\(@|\)\]){0,10}"#) {
            match path.parse::<JsonPath>() {
                Ok(parsed) => drop(parsed.first(&object())),
                Err(error) => prop_assert!(error.at <= path.chars().count() + 1),
            }
        }
    }
}
