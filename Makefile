# Tests on other projects' real CRDs are reported as ignored unless STATLINE_UPSTREAM names the folder that has them.
UPSTREAM_TESTS = $(if $(STATLINE_UPSTREAM),--include-ignored --skip on_a_node)
# The server tests mostly wait, so two cores carry three of them.
RUST_TEST_THREADS ?= 3
export RUST_TEST_THREADS

.PHONY: demo test test-node bench generate dist tools

demo: tools
	cargo build --locked --bin statline --example demo
	@cargo run --locked --quiet --example demo

test: tools
	@for tool in helm3 prometheus promtool actionlint shellcheck docker-registry lua5.1; do scripts/tool $$tool >/dev/null || exit; done
	cargo test --locked --no-fail-fast -- $(UPSTREAM_TESTS) $(ARGS)

test-node: tools
	scripts/test-node $(ARGS)

# make bench ARGS='--clusters 10000'; ARGS=--help lists the rest.
# It measures the build that ships.
bench: tools
	cargo bench --locked --profile dist --bench fleet -- $(ARGS)
	cargo bench --locked --profile dist --bench chaos
	cargo bench --locked --profile dist --bench joins

generate:
	cargo build --locked
	scripts/generate "$${CARGO_TARGET_DIR:-target}/debug/statline" .
	STATLINE_GENERATE=1 cargo test --locked --test e2e the_docs_list

# make dist IMAGE=registry.example.com/statline. BINARIES='[OS-ARCH=]FILE...' takes the place of the build.
dist:
	$(if $(BINARIES),,cargo build --profile dist --locked --bin statline)
	rm -rf dist
	scripts/dist dist $(or $(BINARIES),"$${CARGO_TARGET_DIR:-target}/dist/statline")

tools:
	@for tool in etcd kube-apiserver kubectl helm; do scripts/tool $$tool >/dev/null || exit; done
