//! A related kind, as plain data.

/// A kind that a source reads besides its target.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Need {
    /// The plural and the group, such as `pods` or `certificates.cert-manager.io`.
    pub resource: String,
    /// The versions that can be read, the best first. With none, it is the one that the server prefers.
    pub versions: &'static [&'static str],
    pub cluster: Cluster,
    /// Its objects link across namespaces, so all are needed even where the targets are in one.
    pub all_namespaces: bool,
    pub if_absent: IfAbsent,
    /// A user's expressions read it. They need what its CRD says of it, and they may take long.
    pub for_expressions: bool,
}

/// The cluster that a need's objects are in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cluster {
    /// The one that has the targets.
    #[default]
    Local,
    Region(String),
}

/// What it means to a source that a kind is missing or forbidden. The texts complete "…, so".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum IfAbsent {
    /// The fields that read the kind are absent, and the policy is not Ready.
    #[default]
    Report,
    /// The source does without a kind that the cluster does not have.
    GoOnIfMissing(&'static str),
}

/// How much is known of a related kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Presence {
    /// A list is under way. Rows wait for it, so that each is written once.
    #[default]
    Loading,
    Listed,
    /// The cluster does not have the kind.
    Missing,
    Forbidden,
    /// Lists keep failing, for this cause.
    Unreachable(String),
    /// Its objects pass a limit, which this names, so none is kept.
    TooLarge(String),
}

/// For how long a kind that is not listed has been out of reach. Whoever feeds the related set keeps the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Delay {
    #[default]
    None,
    /// Its list has brought nothing for some seconds, so rows no longer wait for it.
    Stalled,
    /// What was last seen of it is about a minute old, and bears out no word any more.
    Overdue,
}

/// Which of a need's objects it takes to compute a few rows.
#[derive(Clone, Debug, PartialEq)]
pub enum Selection {
    All,
    /// Those that match any of the filters.
    Only(Vec<Filter>),
    /// The kind is not even looked for.
    Nothing,
    /// That depends on another need, which is still loading.
    NotYetKnown,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Filter {
    /// A label selector, as kubectl takes it.
    Labels(String),
    Name(String),
    /// The name that an object usually has. If none has it, one page of the others is read too.
    UsualName(String),
}

impl Need {
    /// Whether the source can give true cells with the kind in this state.
    pub fn is_met_by(&self, presence: &Presence) -> bool {
        match presence {
            Presence::Listed => true,
            Presence::Missing => self.if_absent != IfAbsent::Report,
            Presence::Loading | Presence::Forbidden | Presence::Unreachable(_) | Presence::TooLarge(_) => false,
        }
    }

    /// What follows from the kind's absence, to complete "…, so".
    pub fn consequence(&self) -> &'static str {
        match self.if_absent {
            IfAbsent::Report => "the fields that read them are absent",
            IfAbsent::GoOnIfMissing(consequence) => consequence,
        }
    }
}

impl std::fmt::Display for Need {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.cluster {
            Cluster::Local => write!(f, "{}", self.resource),
            Cluster::Region(region) => write!(f, "{} in the region {region}", self.resource),
        }
    }
}
