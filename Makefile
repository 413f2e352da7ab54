# Tests on other projects' real CRDs are reported as ignored unless STATLINE_UPSTREAM names the folder that has them.
UPSTREAM_TESTS = $(if $(STATLINE_UPSTREAM),--include-ignored)

.PHONY: demo test bench generate tools

demo: tools
	cargo build --locked --bin statline --example demo
	@cargo run --locked --quiet --example demo

test: tools
	@scripts/tool helm3 >/dev/null
	cargo test --locked --no-fail-fast -- $(UPSTREAM_TESTS) $(ARGS)

# make bench ARGS='--clusters 10000'; ARGS=--help lists the rest.
bench: tools
	cargo bench --locked --bench fleet -- $(ARGS)

generate:
	cargo build --locked
	scripts/generate "$${CARGO_TARGET_DIR:-target}/debug/statline" .

tools:
	@for tool in etcd kube-apiserver kubectl helm; do scripts/tool $$tool >/dev/null || exit; done
