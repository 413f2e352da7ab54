//! A ClusterDeployment, trimmed to what the rules read.

use compact_str::CompactString;
use jiff::Timestamp;

use super::{
    MESSAGE_LIMIT,
    services::{self, ServiceId},
};
use crate::{
    api::{
        k0rdent::ClusterDeployment,
        meta::{self, Key, Labels},
    },
    text,
};

#[derive(Debug, PartialEq)]
pub struct Deployment {
    pub key: Key,
    pub labels: Labels,
    pub created: Option<Timestamp>,
    pub deleting: bool,
    pub dry_run: bool,
    /// kcm has not acted on the latest spec yet.
    pub behind: bool,
    /// Its Cluster API objects are in another cluster.
    pub regional: bool,
    pub services: Box<[ServiceId]>,
    /// Sorted by type, and without kcm's own verdicts.
    pub conditions: Box<[Condition]>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Condition {
    pub r#type: CompactString,
    /// `None` is Unknown.
    pub status: Option<bool>,
    pub reason: CompactString,
    /// Kept only where it can become a cause.
    message: Box<str>,
    pub since: Option<Timestamp>,
}

impl From<ClusterDeployment> for Deployment {
    fn from(ClusterDeployment { metadata, spec, status }: ClusterDeployment) -> Self {
        // Ready is True for a dry run and between waves of services, and up to v1.8 it says Failed while provisioning.
        let is_input = |c: &&meta::Condition| !matches!(c.r#type.as_str(), "Ready" | "ServicesInReadyState");
        let mut conditions: Box<[Condition]> = status.conditions.iter().filter(is_input).map(Condition::from).collect();
        conditions.sort();
        Self {
            key: Key::new(&metadata.namespace, &metadata.name),
            labels: metadata.labels,
            created: metadata.creation_timestamp,
            deleting: metadata.deletion_timestamp.is_some(),
            dry_run: spec.dry_run,
            behind: status.observed_generation.zip(metadata.generation).is_some_and(|(seen, latest)| seen < latest),
            regional: !status.region.is_empty(),
            services: services::wanted(&spec.service_spec.services),
            conditions,
        }
    }
}

impl Deployment {
    pub fn condition(&self, r#type: &str) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.r#type == r#type)
    }
}

impl From<&meta::Condition> for Condition {
    fn from(condition: &meta::Condition) -> Self {
        let status = match condition.status.as_str() {
            "True" => Some(true),
            "False" => Some(false),
            _ => None,
        };
        let message = if condition.is_true() { "" } else { &condition.message };
        Self {
            r#type: condition.r#type.as_str().into(),
            status,
            reason: condition.reason.as_str().into(),
            message: text::one_line(message, MESSAGE_LIMIT).into(),
            since: condition.last_transition_time,
        }
    }
}

impl Condition {
    pub fn is_true(&self) -> bool {
        self.status == Some(true)
    }

    pub fn is_false(&self) -> bool {
        self.status == Some(false)
    }

    /// What to tell a person about this condition.
    pub fn cause(&self) -> String {
        match (&*self.message, self.reason.as_str()) {
            ("", "") => format!("{} is not True", self.r#type),
            ("", reason) => format!("{}: {reason}", self.r#type),
            (message, _) => message.to_owned(),
        }
    }
}
