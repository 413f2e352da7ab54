name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yaml

  binary:
    strategy:
      matrix:
        # Debian 12's glibc is older than the runner's, so the binaries run on more systems.
        include:
          - {platform: linux-amd64, target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, container: "rust:1.95-bookworm"}
          - {platform: linux-arm64, target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, container: "rust:1.95-bookworm"}
          - {platform: darwin-amd64, target: x86_64-apple-darwin, runner: macos-15}
          - {platform: darwin-arm64, target: aarch64-apple-darwin, runner: macos-15}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the crate's version
        run: test "$GITHUB_REF_NAME" = "v$(scripts/version)"
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET"
      - run: cargo +1.95 build --profile dist --locked --bin statline --target "$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/${{ matrix.target }}/dist/statline
          if-no-files-found: error

  publish:
    needs: [test, binary]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
      # For the provenance.
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v5
        with:
          # On a second run, the record that buildx left in the first is an artifact too.
          pattern: "{linux,darwin}-*"
          path: binaries
      - name: Name the release
        run: |
          echo "VERSION=$(scripts/version)" >>"$GITHUB_ENV"
          echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"

      - name: Make the files
        env:
          HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
          DOWNLOAD_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
        run: |
          # An artifact keeps no file modes.
          chmod +x binaries/*/statline
          binaries=()
          for folder in binaries/*; do binaries+=("${folder#binaries/}=$folder/statline"); done
          make dist BINARIES="${binaries[*]}"
      - uses: actions/attest-build-provenance@v3
        with:
          subject-checksums: dist/checksums.txt

      # Helm reads Docker's credentials too.
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - uses: docker/setup-buildx-action@v3
      - id: image
        uses: docker/build-push-action@v6
        with:
          context: .
          build-contexts: build=binaries
          platforms: linux/amd64,linux/arm64
          tags: ${{ env.IMAGE }}:${{ env.VERSION }}
          labels: |
            org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
            org.opencontainers.image.version=${{ env.VERSION }}
            org.opencontainers.image.revision=${{ github.sha }}
          push: true
      - uses: actions/attest-build-provenance@v3
        with:
          subject-name: ${{ env.IMAGE }}
          subject-digest: ${{ steps.image.outputs.digest }}
          push-to-registry: true

      - id: chart
        name: Push the chart
        shell: bash
        run: |
          "$(scripts/tool helm)" push "dist/statline-$VERSION.tgz" "oci://$IMAGE/charts" 2>&1 | tee pushed.txt
          sed -n 's/^Digest: /digest=/p' pushed.txt >>"$GITHUB_OUTPUT"
      - uses: actions/attest-build-provenance@v3
        with:
          subject-name: ${{ env.IMAGE }}/charts/statline
          subject-digest: ${{ steps.chart.outputs.digest }}
          push-to-registry: true

      - name: Publish the files
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
