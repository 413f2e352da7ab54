//! The part of an error that says what is wrong. A cell has 160 characters, and Helm's opening words can take them all.

use std::sync::LazyLock;

use regex::Regex;

/// What each layer puts around the error of the layer below, and what to put in its place.
const WRAPPERS: [(&str, &str); 19] = [
    // Flux.
    (r" for release \S+ with chart \S+:", ":"),
    (r" Last Helm logs:.*", ""),
    // k0rdent.
    (r"Failed to build [A-Za-z ]+ from ServiceSet \S+ configuration: (failed to build [A-Za-z ]+ )?", ""),
    (r"some services have invalid templates |One or more [A-Za-z]+ failed to deploy: ", ""),
    (r"failed to get [A-Za-z]+ \S+/\S+: ([A-Z][A-Za-z]+\.)", "$1"),
    // Sveltos.
    (r"chart[=:] ?\S*, releaseNamespace[=:] ?\S+, release(Name=|: )\S+[:,] ", ""),
    // Helm.
    (r"release \S+ failed, and has been (rolled back|uninstalled) due to \S+ being set: ", ""),
    (r"([0-9]+ errors? occurred|uninstallation completed with [0-9]+ error\(s\)): (\* )?", ""),
    (r"server-side apply failed for object \S+ \S+, Kind=\S+: |failed to create resource: ", ""),
    (r"unable to build kubernetes objects from [a-z ]*manifest: |error validating (data|\x22[^\x22]*\x22): ", ""),
    (r"cannot patch \x22([^\x22]*)\x22 with kind (\S+): ", "$2 $1: "),
    (r"execution error at \([^)]*\): ", ""),
    (r"template: \S+ executing \x22[^\x22]*\x22 at <[^>]*>: error calling (include|tpl): ", ""),
    (r"template: (?:\S*/)?(\S+) executing \x22[^\x22]*\x22 at ", "$1 "),
    (r"values don't meet the specifications of the schema\(s\) in the following chart\(s\):", "invalid values for"),
    // The API server.
    (r"admission webhook \x22[^\x22]*\x22 denied the request: ", ""),
    (r" with binding '[^']*' denied request:", " denied:"),
    (r"([A-Z][A-Za-z0-9]+)(\.[a-z0-9-]+){2,} \x22", "$1 \""),
    // Go: of a chain of steps that failed, the last is the closest to the cause.
    (r"(?:(?:failed to|unable to|could not) [^:]*: )+((?:failed to|unable to|could not) )", "$1"),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| WRAPPERS.map(|(pattern, _)| compile(pattern)).into());
static FAULT: LazyLock<Regex> = LazyLock::new(|| {
    compile("fail|error|invalid|denied|forbidden|unauthori|quota|exceed|insufficient|blocked|not ?found|not ?exist")
});
static WAIT: LazyLock<Regex> =
    LazyLock::new(|| compile("waiting|not yet| yet$| is false$| completed$|available replicas|check controller logs"));

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// `message` on one line, with the cause first. The gist of a gist is the same.
pub fn of(message: &str) -> String {
    let flat = if message.starts_with("* ") { flatten(message) } else { message.to_owned() };
    let mut gist = one_line(&flat);
    for (pattern, (_, replacement)) in PATTERNS.iter().zip(WRAPPERS) {
        gist = pattern.replace_all(&gist, replacement).into_owned();
    }
    if gist.trim().is_empty() { one_line(&flat) } else { one_line(&gist) }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a reason or a message speaks of a fault, and not of a wait.
pub fn names_a_fault(text: &str) -> bool {
    FAULT.is_match(&text.to_lowercase())
}

/// Cluster API nests its conditions as lists. This gives their leaves, faults first and waits last.
fn flatten(list: &str) -> String {
    let mut leaves = Vec::new();
    let mut headings: Vec<(usize, &str)> = Vec::new();
    for line in list.lines() {
        let depth = line.len() - line.trim_start().len();
        let item = line.trim().trim_start_matches("* ");
        headings.retain(|(outer, _)| *outer < depth);
        if let Some(heading) = item.strip_suffix(':') {
            headings.push((depth, heading));
            continue;
        }
        // A heading of one word is a condition's type. A longer one names objects.
        match headings.iter().rfind(|(_, heading)| heading.contains(' ')) {
            Some((_, objects)) => leaves.push((rank(item), format!("{}: {item}", first_of(objects)))),
            None if item.is_empty() => {}
            None => leaves.push((rank(item), item.to_owned())),
        }
    }
    leaves.sort_by_key(|(rank, _)| *rank);
    let leaves: Vec<String> = leaves.into_iter().map(|(_, leaf)| leaf).collect();
    if leaves.is_empty() { list.to_owned() } else { leaves.join("; ") }
}

fn rank(item: &str) -> u8 {
    if WAIT.is_match(&item.to_lowercase()) {
        2
    } else if names_a_fault(item) {
        0
    } else {
        1
    }
}

/// `Machines a, b, c` becomes `Machines a and others`.
fn first_of(objects: &str) -> String {
    match objects.split_once(", ") {
        Some((first, _)) => format!("{first} and others"),
        None => objects.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_comes_first() {
        for (message, expected) in [
            (
                "Helm install failed for release a/b with chart c@1.0.0: 1 error occurred:\n\t* \
                 Disk.storage.example.com \"d\" is invalid: spec.size: Required value\n\n",
                "Helm install failed: Disk \"d\" is invalid: spec.size: Required value",
            ),
            (
                "Helm upgrade failed for release a/b with chart c@1: server-side apply failed for object a/d \
                 example.com/v1, Kind=Disk: admission webhook \"disks.example.com\" denied the request: too large\n\n\
                 Last Helm logs:\n\nchecking 5 resources",
                "Helm upgrade failed: too large",
            ),
            (
                "chart=a/a, releaseNamespace=a, releaseName=a: release a failed, and has been rolled back due to \
                 atomic being set: cannot patch \"web\" with kind Service: ValidatingAdmissionPolicy 'ports' with \
                 binding 'all' denied request: port 22",
                "Service web: ValidatingAdmissionPolicy 'ports' denied: port 22",
            ),
            ("execution error at (a/templates/b.yaml:5:37): size is required", "size is required"),
            (
                "template: a/templates/b.yaml:1:2: executing \"a/templates/b.yaml\" at <include \"c\" .>: error calling \
                 include: template: a/templates/_c.tpl:3:4: executing \"c\" at <.Values.d.e>: nil pointer",
                "_c.tpl:3:4: <.Values.d.e>: nil pointer",
            ),
            ("failed to sync: unable to fetch: failed to log in: bad token", "failed to log in: bad token"),
            (
                "* WorkersAvailable:\n  * MachineDeployment md: 0 available replicas\n* WorkerMachinesReady:\n  \
                 * Machines m1, m2:\n    * NodeHealthy: Waiting for a Node\n    * InfrastructureReady: quota exceeded",
                "Machines m1 and others: InfrastructureReady: quota exceeded; MachineDeployment md: 0 available \
                 replicas; Machines m1 and others: NodeHealthy: Waiting for a Node",
            ),
            ("Credential not found", "Credential not found"),
        ] {
            assert_eq!(of(message), expected);
            assert_eq!(of(expected), expected);
        }
    }
}
