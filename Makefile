PYTHON ?= python3
BIN := .venv/bin
# The tests start hundreds of interpreters, which would each compile the grader anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test stubs programs

test: .venv/.dev programs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto --dist worksteal

stubs: .venv/.dev
	$(BIN)/grader stubs solutions_template

# uv installs the development tools several times faster than pip does.
.venv/.dev: setup.cfg
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv
	$(BIN)/uv pip install -q --python $(BIN)/python -e ".[dev]"
	touch $@ .venv/.ready

# Some tests need Chromium or PostgreSQL. Root on Debian gets them here; elsewhere those tests say that they are skipped.
MISSING := $(if $(shell command -v chromium chromium-browser google-chrome),,chromium) \
	$(if $(wildcard /usr/lib/postgresql/*/bin/initdb)$(shell command -v initdb),,postgresql)
programs:
	@if [ -n "$(strip $(MISSING))" ] && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends $(MISSING) libseccomp2 >/dev/null || true; fi
