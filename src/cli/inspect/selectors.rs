//! kubectl's `-l` and `--field-selector`. They are applied here, since files have no server, and a server does not
//! have the fields that a preview computes.

use std::{str::FromStr, sync::LazyLock};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use statline_core::{
    api::meta::Labels,
    related::{Query, Tags},
};

static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    let test = r"(?:\s*(?<sign>==?|!=)\s*(?<value>[\w.-]*)|\s+(?<word>in|notin)\s*\((?<values>[\w.,\s-]*)\))?";
    Regex::new(&format!(r"^\s*(?:!\s*(?<absent>[\w./-]+)|(?<key>[\w./-]+){test})\s*(?:,|$)"))
        .expect("the pattern is valid")
});

#[derive(Clone, Debug)]
pub struct LabelFilter {
    /// As it was typed, for a server.
    pub text: String,
    query: Query,
}

impl FromStr for LabelFilter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut requirements = Vec::new();
        let mut rest = text.trim();
        while !rest.is_empty() {
            let Some(found) = REQUIREMENT.captures(rest) else {
                return Err(format!("expected key=value, key!=value, key in (a,b), key or !key at {rest:?}"));
            };
            let part = |name: &str| found.name(name).map(|part| part.as_str());
            let operator = match part("sign").or(part("word")) {
                Some("!=" | "notin") => "NotIn",
                Some(_) => "In",
                None if part("absent").is_some() => "DoesNotExist",
                None => "Exists",
            };
            let values = part("value").or(part("values"));
            requirements.push(LabelSelectorRequirement {
                key: part("key").or(part("absent")).unwrap_or_default().to_owned(),
                operator: operator.to_owned(),
                values: values.map(|values| values.split(',').map(|value| value.trim().to_owned()).collect()),
            });
            rest = &rest[found[0].len()..];
        }
        let selector = LabelSelector { match_expressions: Some(requirements), match_labels: None };
        Ok(Self { text: text.trim().trim_end_matches(',').to_owned(), query: Query::of_selector(&selector)? })
    }
}

impl LabelFilter {
    pub fn matches(&self, json: &str) -> bool {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Object {
            metadata: Metadata,
        }
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Metadata {
            labels: Labels,
        }
        let object: Object = serde_json::from_str(json).unwrap_or_default();
        self.query.matches(&Tags::of_labels(&object.metadata.labels))
    }
}

#[derive(Clone, Debug)]
pub struct FieldFilter(Vec<Term>);

#[derive(Clone, Debug)]
struct Term {
    path: String,
    is_equal: bool,
    value: String,
}

impl FromStr for FieldFilter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut terms = Vec::new();
        for term in text.split(',').filter(|term| !term.is_empty()) {
            let (path, value) =
                term.split_once('=').ok_or(format!("expected field=value or field!=value at {term:?}"))?;
            terms.push(Term {
                path: path.trim_end_matches('!').trim().to_owned(),
                is_equal: !path.ends_with('!'),
                value: value.strip_prefix('=').unwrap_or(value).to_owned(),
            });
        }
        Ok(Self(terms))
    }
}

impl FieldFilter {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|term| term.path.as_str())
    }

    /// As on the server, a field that is absent is the empty text.
    pub fn matches(&self, object: &Value) -> bool {
        self.0.iter().all(|term| {
            let text = match term.path.split('.').fold(object, |value, key| &value[key]) {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            };
            (text == term.value) == term.is_equal
        })
    }
}

#[cfg(test)]
mod tests {
    use fixtures::yaml;

    use super::*;

    #[test]
    fn labels_select_as_in_kubectl() {
        let json = yaml("metadata: {labels: {env: prod, example.com/zone: ''}}").to_string();
        let matches = |text: &str| text.parse::<LabelFilter>().unwrap().matches(&json);
        for text in ["", "env=prod", "env == prod", "env", "!tier", "tier!=a", "env in (dev, prod),example.com/zone="] {
            assert!(matches(text), "{text}");
        }
        for text in ["env=dev", "!env", "tier", "env!=prod", "env notin (prod)", "env=prod,tier=a"] {
            assert!(!matches(text), "{text}");
        }
        for text in ["=a", "env in prod", "env=a=b", "!env=a", "env prod"] {
            assert!(text.parse::<LabelFilter>().is_err(), "{text}");
        }
    }

    #[test]
    fn fields_select_as_in_kubectl() {
        let object = yaml("{metadata: {name: a}, status: {word: Ready, count: 2}}");
        let matches = |text: &str| text.parse::<FieldFilter>().unwrap().matches(&object);
        assert!(matches("metadata.name==a,status.word!=Failed") && matches("status.count=2") && matches("status.x="));
        assert!(!matches("status.word!=Ready") && !matches("metadata.name=a,status.count=3"));
        assert!("status.word".parse::<FieldFilter>().is_err());
    }
}
