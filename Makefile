# Each target creates its environment and installs what it needs. README.md has the plain pip commands.
PYTHON ?= python3
VENV ?= .venv
MATRIX_VENV ?= .venv-matrix
GATEWAY_VENV ?= .venv-gateway
BIN := $(VENV)/bin

.PHONY: conformance test lint install generate constraints check-examples check-install check-node bench matrix matrix-check
.PHONY: gateway

conformance: install
	$(BIN)/chat-conformance run $(ARGS)

test: install
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

install: $(VENV)/.installed

generate: install
	$(BIN)/python -m tools.generate

check-install: install
	$(BIN)/python -m tools.check_install

# The npm package. It alone needs Node.
check-node: install
	cd node && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error && npm run lint
	node/node_modules/.bin/eslint --config node/eslint.config.mjs examples
	cd node && PATH="$(abspath $(BIN)):$$PATH" npm test

bench: install
	$(BIN)/python -m benchmarks $(ARGS)

matrix: $(MATRIX_VENV)/.installed
	$(MATRIX_VENV)/bin/python -m tools.matrix $(ARGS)

matrix-check: $(MATRIX_VENV)/.installed
	$(MATRIX_VENV)/bin/mypy --exclude '^$$' --cache-dir $(MATRIX_VENV)/mypy conformance/adapters/frameworks/*.py
	$(MATRIX_VENV)/bin/python -m tools.matrix --check $(ARGS)

check-examples: $(MATRIX_VENV)/.installed
	$(MATRIX_VENV)/bin/mypy --exclude '^$$' --cache-dir $(MATRIX_VENV)/mypy examples/frameworks/*.py
	OTEL_SDK_DISABLED=true AZURE_TELEMETRY_DISABLED=true $(MATRIX_VENV)/bin/python -m pytest --quiet examples/frameworks

# LiteLLM's proxy takes over 600 MB, so it has an environment of its own and stays out of CI.
gateway: install $(GATEWAY_VENV)/.installed
	$(BIN)/python -m tools.litellm_proxy $(GATEWAY_VENV) $(ARGS)

$(GATEWAY_VENV)/.installed: tools/litellm_proxy/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --requirement $<
	touch $@

# Needs uv, which resolves for every platform and Python version at once.
constraints:
	uv pip compile pyproject.toml --quiet --universal --python-version 3.10 \
		--extra kernel --extra test --extra lint --extra frameworks \
		--no-annotate --no-header --output-file constraints.txt

$(VENV)/.installed: EXTRAS := kernel,test,lint
$(MATRIX_VENV)/.installed: EXTRAS := kernel,frameworks,lint
$(VENV)/.installed $(MATRIX_VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[$(EXTRAS)]"
	touch $@
