//! The image and the chart under a real kubelet. `make test-node` runs these, one at a time, on a cluster of their own.

mod cluster;
mod owner;

/// `make test` skips the tests by this name.
mod on_a_node {
    mod faults;
    mod life_cycle;
    mod placement;
    mod rollback;
    mod workloads;
}
