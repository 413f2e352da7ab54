# The runtime image needs glibc at least as new as the builder's, and libgcc.
ARG BUILDER_IMAGE=docker.io/library/rust:1.95-trixie
ARG RUNTIME_IMAGE=gcr.io/distroless/cc-debian13:nonroot

# A release has its binaries already, and replaces this stage with their folder: --build-context build=FOLDER
FROM ${BUILDER_IMAGE} AS build
ARG TARGETARCH
WORKDIR /src
COPY . .
RUN cargo build --profile dist --locked --bin statline && install -D target/dist/statline "/linux-${TARGETARCH}/statline"

FROM ${RUNTIME_IMAGE}
ARG TARGETARCH
LABEL org.opencontainers.image.title="statline" org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /linux-${TARGETARCH}/statline /usr/local/bin/statline
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/statline"]
CMD ["run"]
