# The runtime image needs glibc at least as new as the builder's, and libgcc.
ARG BUILDER_IMAGE=docker.io/library/rust:1.95-bookworm
ARG RUNTIME_IMAGE=gcr.io/distroless/cc-debian12:nonroot

FROM ${BUILDER_IMAGE} AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --bin statline

FROM ${RUNTIME_IMAGE}
LABEL org.opencontainers.image.title="statline" org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /src/target/release/statline /usr/local/bin/statline
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/statline"]
CMD ["run"]
