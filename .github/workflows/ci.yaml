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

  # The image and the chart under a real kubelet. This job has not been run.
  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: helm/kind-action@v1
        with:
          cluster_name: statline
      - name: Build the image
        run: |
          docker build --tag statline:ci .
          kind load docker-image statline:ci --name statline
      - name: Install the chart
        run: |
          kubectl apply --server-side -f crds/standalone
          kubectl wait crd --all --for=condition=Established
          helm install statline charts/statline -n statline --create-namespace --wait --set image.tag=ci
      - name: Check the table
        run: |
          kubectl apply -f config/samples/fleet.yaml
          kubectl wait clusterdeployment --all --for=jsonpath='{.status.shortStatus}'=Pending --timeout=2m
          kubectl get clusterdeployment | tee table.txt
          grep -E '^NAME .* STATUS +SERVICES +NODES ' table.txt
          grep -E '^cluster3 .* Pending +0/2 ' table.txt
      - name: Check that an uninstall takes the columns off
        run: |
          helm uninstall statline -n statline --wait
          kubectl get crd clusterdeployments.k0rdent.mirantis.com -o yaml >crd.yaml
          if grep statline.dev/ crd.yaml; then exit 1; fi
      - name: Show the Pods and their logs
        if: failure()
        run: |
          kubectl describe pods -n statline
          kubectl logs -n statline -l app.kubernetes.io/name=statline --prefix --tail=100
