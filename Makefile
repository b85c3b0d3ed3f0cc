PYTHON ?= python3.11
# `make demo EXTRAS=dev` leaves out torch, which is most of the download.
EXTRAS ?= train,dev
BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)

.PHONY: demo up test drills check-deploy bench lint install constraints

demo: install
	$(BIN)/bowlsight demo $(if $(PHOTOS),--photos "$$PHOTOS")

up: install
	$(BIN)/bowlsight up

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

# Installs PostgreSQL and an S3 server with micromamba. `make drills ONLY=quick` runs those that CI does.
drills: install
	.ci/with-services $(BIN)/pytest tests/drills $(if $(ONLY),-k "$$ONLY")

# Installs Helm, Kubernetes' API server, OpenTofu and the two stores with micromamba. Linux only.
check-deploy: install
	.ci/with-deploy-tools $(BIN)/pytest tests/deploy $(if $(ONLY),-k "$$ONLY")

# About 20 minutes. Ultralytics only builds the reference's detector, and would bring a second OpenCV with it.
bench: install
	$(BIN)/pip install --quiet --no-deps --constraint constraints.txt ultralytics
	.ci/with-services $(BIN)/python -m benchmarks $(ONLY) $(if $(PHOTOS),--photos "$$PHOTOS")

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable ".$(if $(EXTRAS),[$(EXTRAS)])"
	touch $@

# Pins whatever is installed now.
constraints:
	$(BIN)/pip list --format freeze --exclude bowlsight --exclude pip > constraints.txt
