PYTHON ?= python3.11
# `make demo EXTRAS=dev` leaves out torch, which is most of the download.
EXTRAS ?= train,dev
BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)

.PHONY: demo up test lint install constraints

demo: install
	$(BIN)/bowlsight demo $(if $(PHOTOS),--photos "$$PHOTOS")

up: install
	$(BIN)/bowlsight up

test: install
	$(BIN)/pytest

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
