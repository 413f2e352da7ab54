name: CI

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - uses: mamba-org/setup-micromamba@v2
      # A test mounts a Pod's ServiceAccount files in a user namespace, which Ubuntu restricts.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The tests of `make test-node`, which the job above cannot run. This job has not been run.
  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      matrix:
        family: [ipv4, ipv6]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The upgrade starts from an earlier commit.
          fetch-depth: 0
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - uses: mamba-org/setup-micromamba@v2
      - name: Describe the cluster
        env:
          FAMILY: ${{ matrix.family }}
        run: |
          echo "{kind: Cluster, apiVersion: kind.x-k8s.io/v1alpha4, networking: {ipFamily: $FAMILY}}" >"$RUNNER_TEMP/kind.yaml"
      - uses: helm/kind-action@v1
        with:
          cluster_name: statline
          config: ${{ runner.temp }}/kind.yaml
      - run: scripts/test-node --kind statline
