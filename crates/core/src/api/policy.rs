//! DisplayPolicy, statline's own resource.

use std::collections::BTreeMap;

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The fields, columns and descriptions for the CRD that this policy is named after.
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[kube(
    group = "statline.dev",
    version = "v1alpha1",
    kind = "DisplayPolicy",
    status = "DisplayPolicyStatus",
    doc = "Adds computed status fields, kubectl get columns and kubectl explain text to the CRD that it is named after.",
    printcolumn = r#"{"name":"Ready","type":"string","description":"Whether the whole policy is in effect.","jsonPath":".status.conditions[?(@.type==\"Ready\")].status"}"#,
    printcolumn = r#"{"name":"Reason","type":"string","description":"Why, in one word.","jsonPath":".status.conditions[?(@.type==\"Ready\")].reason"}"#,
    printcolumn = r#"{"name":"Failing","type":"integer","description":"Objects that lack a cell.","jsonPath":".status.failingObjects"}"#,
    printcolumn = r#"{"name":"Age","type":"date","description":"Time since the policy was created.","jsonPath":".metadata.creationTimestamp"}"#,
    printcolumn = r#"{"name":"Message","type":"string","priority":1,"description":"Why, in a sentence.","jsonPath":".status.conditions[?(@.type==\"Ready\")].message"}"#
)]
#[serde(rename_all = "camelCase")]
pub struct DisplayPolicySpec {
    /// The policy's name is that of an API group. It then covers each CRD of the group that has a status subresource
    /// and no policy or built-in view of its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub for_group: bool,
    /// Other kinds that the expressions read. Each is a list, sorted by namespace and name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 8))]
    pub related: Vec<RelatedKind>,
    /// Named expressions, which rules, fields and later variables read as variables.NAME.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32))]
    pub variables: Vec<Variable>,
    /// The first rule that matches gives an object its shortStatus, shortStatusReason, shortStatusSince, errorSummary
    /// and readyGeneration. An object that is being deleted is Deleting, and one that no rule matches is Unknown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64))]
    pub rules: Vec<Rule>,
    /// Where no rule matches, guess from the conditions, phases and counts that controllers usually write. With no
    /// columns, the owner's stay, and STATUS and MESSAGE are added to them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub conventions: bool,
    /// Where the fields are written: Status (the default) is the status subresource. Object is for a kind that has
    /// none, and needs the right to patch the objects themselves. None stores nothing in the objects and leaves out
    /// the columns that show fields; the commands, metrics and alerts still have the fields.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub write_to: Option<WriteTo>,
    /// An object with no status gets no fields until its owner has written one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wait_for_status: bool,
    /// Values to compute into the status of each object.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32))]
    pub fields: Vec<Field>,
    /// The columns of kubectl get, in order. The owner's columns that are left out move to the wide view, except
    /// AGE. Without this list, the owner's columns stay as they are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32))]
    pub columns: Vec<Column>,
    /// Text for kubectl explain, by dotted path such as spec.rolloutStrategy. It is used where the owner gives none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(extend("x-kubernetes-map-type" = "atomic"))]
    pub descriptions: BTreeMap<String, String>,
    /// What the kind is for. kubectl explain shows it where the owner gives no such text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

impl DisplayPolicySpec {
    /// Whether it gives each object a word, with its reason, its time and its cause.
    pub fn has_rules(&self) -> bool {
        self.conventions || !self.rules.is_empty()
    }
}

/// A kind that the expressions read besides the target. Give one of owned, selector and match.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RelatedKind {
    /// The list's name in expressions: a letter, then letters and digits.
    pub name: String,
    /// The kind's plural and group, such as pods or nodeclaims.karpenter.sh. Never secrets.
    pub resource: String,
    /// The objects that have an owner reference to this one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub owned: bool,
    /// The objects whose labels match. A CEL expression on self that gives a map of labels or a LabelSelector.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    /// The objects that have a key in common with this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub r#match: Option<MatchingKeys>,
    /// Look in every namespace, and not only in the object's own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_namespaces: bool,
}

/// Two CEL expressions, each of which gives a string or a list of strings. An empty string links nothing.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct MatchingKeys {
    /// The keys of the target's object, which is self.
    #[serde(rename = "self")]
    pub own: String,
    /// The keys of a related object, which is other.
    pub other: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum WriteTo {
    Status,
    Object,
    None,
}

/// A named expression.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Variable {
    /// A letter, then letters and digits.
    pub name: String,
    /// A CEL expression on self, the related kinds and the variables before this one. If it fails, that is an error
    /// only where its value is needed.
    pub expression: String,
}

/// A state that an object can be in.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Rule {
    /// A CEL expression that gives true or false. Without it, the rule always matches. Where it fails, the object is
    /// Unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// The shortStatus: Ready, Pending, Failed, Paused, Deleting or Unknown.
    pub word: Word,
    /// The shortStatusReason, such as SyncFailed: a letter, then letters and digits.
    pub reason: String,
    /// The reason in plain words, for kubectl explain and statline why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// A CEL expression that gives the cause as a string. errorSummary has it while the object is Failed, and statline
    /// why always prints it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// A CEL expression that gives the time at which this state began. Without one, it began when the word did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    /// For how long a Pending rule may last before the object is Failed with the reason Stuck: a time such as 10m or
    /// 2h, or never. The default is 30m.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Word {
    Ready,
    Pending,
    Failed,
    Paused,
    Deleting,
    Unknown,
}

/// A value computed into the status of each object.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Field {
    /// The name under .status: a letter, then letters and digits.
    pub name: String,
    /// The type of the value: string, integer, boolean or date.
    pub r#type: FieldType,
    /// What kubectl explain says about the field. By default it shows the expression.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// A CEL expression, in which self is the object. Where it fails or gives no value, the field is left out.
    pub expression: String,
    /// Allow the field in --field-selector. Needs Kubernetes 1.31.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub selectable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FieldType {
    String,
    Integer,
    Boolean,
    Date,
}

impl FieldType {
    pub fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Boolean => "boolean",
            Self::Date => "date",
        }
    }

    /// The type in a schema. A date is a plain string there: a format is a constraint that could fail a write.
    pub fn stored_as(self) -> &'static str {
        if self == Self::Date { "string" } else { self.name() }
    }
}

/// A column of kubectl get. With neither field nor jsonPath, it is the owner's column of this name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Column {
    /// The heading. It replaces the owner's column of the same name, whatever the case.
    pub name: String,
    /// The display field to show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// A JSONPath into the object to show, such as .spec.replicas.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub json_path: Option<String>,
    /// The type of the value at jsonPath: string (the default), integer, number, boolean or date.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub r#type: Option<ColumnType>,
    /// Show the column only with -o wide.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wide: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ColumnType {
    String,
    Integer,
    Number,
    Boolean,
    Date,
}

/// What statline made of the policy.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DisplayPolicyStatus {
    /// Accepted: the spec is valid. Applied: all of it is on the CRD. Evaluated: every object has its cells.
    /// Ready: all three.
    #[serde(default)]
    pub conditions: Vec<PolicyCondition>,
    /// The generation of the spec that this status is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// How many objects lack a cell, because an expression fails or the value cannot be written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failing_objects: Option<i64>,
    /// The spec that is in effect. After a broken edit, this is the last one that worked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub applied: Option<DisplayPolicySpec>,
}

/// One aspect of the policy's state.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PolicyCondition {
    /// Ready, Accepted, Applied or Evaluated.
    pub r#type: String,
    /// True, False or Unknown.
    pub status: String,
    /// Why, in one word.
    pub reason: String,
    /// Why, in a sentence.
    pub message: String,
    /// When the status last changed.
    pub last_transition_time: String,
    /// The generation of the spec that this condition is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}
