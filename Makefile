# make demo       installs what is missing, builds glovebox into .venv, and runs the calculator example
# make test       does the same, and runs the unit tests and a core of desktop tests
# make test-all   goes on to the tests marked `wide`; on Linux it needs micromamba
# make lint       runs the linters; it needs micromamba, and `make test` to have run
# make wheel      builds a wheel for other machines into dist/; on Linux, a manylinux one
# make link-macos compiles and links for arm64 macOS, on Linux; it needs what `make lint` does

SHELL := /bin/bash
export PATH := $(CURDIR)/.venv/bin:$(HOME)/.cargo/bin:$(PATH)
# The tests that install from a copy of the sources build here too, and so reuse the dependencies.
export CARGO_TARGET_DIR ?= $(CURDIR)/target

BIN := $(CURDIR)/.venv/bin
# Rust's standard library for macOS, with the compiler that it was built by, and actionlint.
LINTERS := $(CURDIR)/.tools/linters

WORKERS ?= 2
# A worker takes a run of neighbouring tests, which often share a desktop.
PYTEST := $(BIN)/pytest --numprocesses $(WORKERS) --dist worksteal

# pip shows cargo's progress only among all its own output.
define install
	@echo "Building glovebox. The first time, this takes several minutes."
	@set -o pipefail; $(BIN)/pip install --verbose $(1) 2>&1 | awk -f scripts/build-progress.awk
endef

.PHONY: demo test test-all lint wheel link-macos

demo:
	scripts/install-tools.sh demo
	$(call install,.)
	@scripts/demo.sh

# `env` is there for the make of macOS, which looks for commands on the PATH that it started with.
test:
	scripts/install-tools.sh test
	$(call install,'.[dev]')
	env cargo test --locked --workspace
	$(PYTEST) -m 'not wide'

test-all: test
	scripts/install-tools.sh test-all
	$(PYTEST) -m wide

lint: $(LINTERS)/bin/actionlint
	env cargo fmt --all --check
	env cargo clippy --locked --workspace --all-targets -- -D warnings
	env PATH="$(LINTERS)/bin:$$PATH" CARGO_TARGET_DIR="$(CARGO_TARGET_DIR)/macos" \
		cargo clippy --locked --target aarch64-apple-darwin --all-targets \
		--package glovebox-macos --package glovebox-helper -- -D warnings
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform darwin
	$(LINTERS)/bin/actionlint

wheel:
	scripts/install-tools.sh wheel
	scripts/build-wheel.sh

link-macos: $(LINTERS)/bin/actionlint
	scripts/install-tools.sh wheel
	CARGO_TARGET_DIR="$(CARGO_TARGET_DIR)/macos" scripts/link-macos/run.sh $(LINTERS) \
		"$$(.tools/wheel/bin/python -c 'import ziglang; print(ziglang.__path__[0])')"

$(LINTERS)/bin/actionlint:
	micromamba create --quiet --yes --prefix $(LINTERS) --override-channels --channel conda-forge \
		rust=1.96 rust-std-aarch64-apple-darwin=1.96 actionlint
