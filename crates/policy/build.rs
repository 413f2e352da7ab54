//! The crate embeds the chart's policies, so a new file there must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=../../charts/statline/policies");
    println!("cargo::rerun-if-changed=workloads");
}
