//! All that is not Ready, grouped by what is wrong.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use statline_core::{api::meta::Key, source::standing, text};

use super::{
    lineage::{Identity, Lineage},
    report::Report,
};
use crate::cli::reader::Basis;

/// The worst first. Any other word comes after these.
const SEVERITY: [&str; 4] = ["Failed", "Degraded", "Unknown", "Deleting"];

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Triage {
    pub kinds: Vec<Count>,
    pub groups: Vec<Group>,
    /// The CRDs whose objects have no status to judge them by.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without_status: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
    /// The objects that are Ready and own a fault, each as its kind, its CRD's name and its own.
    #[serde(skip)]
    pub owners_of_faults: BTreeSet<(String, String, Key)>,
}

/// A kind that could not be read.
#[derive(Debug, Serialize)]
pub struct Skipped {
    pub resource: String,
    pub error: String,
}

#[derive(Debug, Serialize)]
pub struct Count {
    pub kind: String,
    #[serde(flatten)]
    pub origin: RuleSource,
    pub ready: usize,
    pub total: usize,
}

/// Which kind it is, and which rules have judged it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RuleSource {
    /// The name of its CRD, since two kinds may have one name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub resource: String,
    /// No view or policy knows the kind, so its words come from the usual conventions.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub guess: bool,
    #[serde(rename = "judgedBy", skip_serializing_if = "Option::is_none")]
    pub judged_by: Option<Basis>,
}

/// Objects of one kind with the same word, reason and first cause.
#[derive(Debug, Serialize)]
pub struct Group {
    pub kind: String,
    #[serde(flatten)]
    pub origin: RuleSource,
    pub status: String,
    pub reason: String,
    pub because: Option<String>,
    pub cause: Option<String>,
    /// That of the oldest.
    pub since: Option<Timestamp>,
    /// The oldest first.
    pub objects: Vec<String>,
    /// The object that owns the first of them. It is in the group above, unless it is Ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// How many owners are above it.
    #[serde(skip)]
    pub depth: usize,
    /// One for each object.
    #[serde(skip)]
    lineages: Vec<Lineage>,
}

/// An object that is not Ready, below one that was asked for.
pub struct Owned {
    pub report: Report,
    /// As `Kind namespace/name`.
    pub owner: String,
    pub owner_identities: Vec<Identity>,
}

impl Triage {
    /// `unready` are those of a kind's `total` objects that are not Ready.
    pub fn add(&mut self, kind: &str, origin: &RuleSource, total: usize, unready: Vec<Report>) {
        self.kinds.push(Count { kind: kind.to_owned(), origin: origin.clone(), ready: total - unready.len(), total });
        self.group(kind, origin, unready, &BTreeMap::new());
    }

    /// Adds the objects that were found below those that were asked for. Their kinds get no count.
    pub fn add_owned(&mut self, mut owned: Vec<Owned>) {
        let mut by_kind: BTreeMap<String, (Vec<Report>, BTreeMap<Key, String>)> = BTreeMap::new();
        while let Some(Owned { mut report, owner, owner_identities }) = owned.pop() {
            for below in std::mem::take(&mut report.owns) {
                let owner = format!("{} {}", report.kind, report.key());
                owned.push(Owned { report: below, owner, owner_identities: report.lineage.identities.clone() });
            }
            // What lies between the two is Ready, or is a ReplicaSet.
            report.lineage.owners = owner_identities;
            let (reports, owners) = by_kind.entry(report.resource.clone()).or_default();
            owners.insert(report.key(), owner);
            reports.push(report);
        }
        for (resource, (reports, owners)) in by_kind {
            let (kind, basis) = (reports[0].kind.clone(), reports[0].judged_by);
            let origin = RuleSource { resource, guess: basis == Basis::Conventions, judged_by: Some(basis) };
            self.group(&kind, &origin, reports, &owners);
        }
    }

    pub fn has_a_fault(&self) -> bool {
        self.groups.iter().any(|group| standing::is_fault(&group.status))
    }

    /// Whether the group is of a kind that was asked for.
    pub fn counts(&self, group: &Group) -> bool {
        self.kinds.iter().any(|kind| kind.origin.resource == group.origin.resource)
    }

    fn group(&mut self, kind: &str, origin: &RuleSource, mut unready: Vec<Report>, owners: &BTreeMap<Key, String>) {
        unready.sort_by_key(|report| (report.standing.since.is_none(), report.standing.since));

        let mut alike: BTreeMap<_, Vec<Report>> = BTreeMap::new();
        for report in unready {
            let cause = report.explanation.causes.first().map(|cause| anonymous(&cause.message, &report));
            let standing = &report.standing;
            alike.entry((standing.status.clone(), standing.reason.clone(), cause)).or_default().push(report);
        }
        for ((status, reason, cause), reports) in alike {
            let oldest = &reports[0];
            let own_cause = oldest.explanation.causes.first().map(|cause| cause.message.clone());
            self.groups.push(Group {
                kind: kind.to_owned(),
                origin: origin.clone(),
                status,
                reason,
                because: oldest.explanation.because.clone(),
                cause: if reports.len() == 1 { own_cause } else { cause },
                since: oldest.standing.since,
                objects: reports.iter().map(|report| report.key().to_string()).collect(),
                owner: owners.get(&oldest.key()).cloned(),
                depth: 0,
                lineages: reports.iter().map(|report| report.lineage.clone()).collect(),
            });
        }
        self.sort_groups();
    }

    /// For kinds that were added in no particular order.
    pub fn sort(&mut self) {
        self.kinds.sort_by(|a, b| (&a.kind, &a.origin.resource).cmp(&(&b.kind, &b.origin.resource)));
        self.without_status.sort();
        self.skipped.sort_by(|a, b| a.resource.cmp(&b.resource));
        self.groups.sort_by(|a, b| a.origin.resource.cmp(&b.origin.resource));
        self.sort_groups();
    }

    /// Puts runs that ended over a day ago last, and each group under the one that owns it.
    pub fn arrange(&mut self, now: Timestamp) {
        let is_old =
            |one: &Lineage| one.ended.is_some_and(|end| now.duration_since(end) > SignedDuration::from_hours(24));
        self.groups.sort_by_key(|group| group.lineages.iter().all(is_old));
        let mut by_identity = BTreeMap::new();
        for (at, group) in self.groups.iter().enumerate() {
            for (lineage, name) in group.lineages.iter().zip(&group.objects) {
                by_identity
                    .extend(lineage.identities.iter().map(|id| (id.clone(), (at, format!("{} {name}", group.kind)))));
            }
        }
        let mut children = vec![Vec::new(); self.groups.len()];
        let (mut roots, mut owned) = (Vec::new(), Vec::new());
        for (at, group) in self.groups.iter_mut().enumerate() {
            let owners = group.lineages.first().into_iter().flat_map(|lineage| &lineage.owners);
            match owners.filter_map(|owner| by_identity.get(owner)).find(|(above, _)| *above != at) {
                Some((above, name)) => {
                    group.owner = Some(name.clone());
                    children[*above].push(at);
                    owned.push(at);
                }
                None => roots.push(at),
            }
        }
        let mut left: Vec<Option<Group>> = self.groups.drain(..).map(Some).collect();
        // Groups that own each other have no root, so the owned ones are tried as roots too.
        let mut stack: Vec<(usize, usize)> = roots.into_iter().chain(owned).rev().map(|at| (at, 0)).collect();
        while let Some((at, depth)) = stack.pop() {
            if let Some(group) = left[at].take() {
                self.groups.push(Group { depth, ..group });
                stack.extend(children[at].iter().rev().map(|child| (*child, depth + 1)));
            }
        }
    }

    fn sort_groups(&mut self) {
        let severity = |status: &str| SEVERITY.iter().position(|word| *word == status).unwrap_or(SEVERITY.len());
        self.groups.sort_by_key(|group| (severity(&group.status), group.since.is_none(), group.since));
    }
}

/// The same error names each object in turn.
fn anonymous(message: &str, report: &Report) -> String {
    let message = text::replace_name(&text::without_request_ids(message), &report.key().to_string(), "<name>");
    text::replace_name(&message, &report.name, "<name>")
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use statline_core::source::Fields;

    use super::*;

    fn report(name: &str, word: &str, hour: u8, errors: &str) -> Report {
        let since = format!("2026-01-01T{hour:02}:00:00Z");
        let fields = json!({"shortStatus": word, "shortStatusSince": since, "errorSummary": errors});
        let fields = serde_json::from_value(fields).unwrap();
        Report::new("Widget", &Key::new("ns", name), &Fields::new(), fields, Default::default())
    }

    #[test]
    fn the_worst_and_then_the_oldest_come_first_and_one_error_is_one_group() {
        let mut triage = Triage::default();
        let reports = vec![
            report("busy", "Updating", 1, ""),
            report("a", "Degraded", 5, "ns/a has no disk"),
            report("b", "Degraded", 4, "ns/b has no disk"),
            report("c", "Degraded", 3, "c is unreachable"),
            report("d", "Failed", 9, "no credential"),
        ];
        triage.add("Widget", &RuleSource::default(), 8, reports);
        let groups =
            triage.groups.iter().map(|group| (group.objects.join(" "), group.cause.clone().unwrap_or_default()));
        assert_eq!(
            Vec::from_iter(groups.map(|(objects, cause)| format!("{objects}: {cause}"))),
            ["ns/d: no credential", "ns/c: c is unreachable", "ns/b ns/a: <name> has no disk", "ns/busy: "]
        );
        assert_eq!((triage.kinds[0].ready, triage.kinds[0].total), (3, 8));
    }
}
