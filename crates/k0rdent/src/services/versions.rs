//! Comparing the versions of charts.

use semver::Version;

use crate::objects::Service;

/// One exact version. Helm allows a leading `v`, and Flux may add build metadata.
fn exact(text: &str) -> Option<Version> {
    let version = Version::parse(text.strip_prefix('v').unwrap_or(text)).ok()?;
    Some(Version { build: semver::BuildMetadata::EMPTY, ..version })
}

/// Whether `deployed` can be what `wanted` asks for. Any can, unless that is one exact version.
pub fn satisfies(deployed: &str, wanted: &str) -> bool {
    deployed == wanted || exact(wanted).is_none_or(|wanted| exact(deployed).is_none_or(|deployed| deployed == wanted))
}

/// Whether a chart's version shows that it is not of the template that kcm has `released`. Only a Profile really
/// says, so this is for where there is none to read.
///
/// A user may set a service's `version` to anything. It counts where the template's name bears it out, as `web-1-2-0`
/// does 1.2.0; or where the name has no numbers and kcm, not the user who wrote `wanted`, filled it in.
pub fn is_of_another_template(chart_version: &str, released: &Service, wanted: &Service) -> bool {
    if satisfies(chart_version, &released.version) {
        return false;
    }
    let Some(version) = exact(&released.version) else { return false };
    let parts = released.template.rsplit(['-', '.']).take(3);
    let mut named: Vec<u64> = parts.map_while(|part| part.trim_start_matches('v').parse().ok()).collect();
    named.reverse();
    if named.is_empty() {
        return wanted.version.is_empty();
    }
    [version.major, version.minor, version.patch].starts_with(&named)
}
