PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Checks and generators import the settings, which must not touch the real data folder.
SCRATCH := EPSBUDGET_DATA_DIR=$(abspath $(VENV))/data EPSBUDGET_DATABASE_URL=

# The tests start a few hundred Python processes, and each would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick lint format messages bench stress fuzz

run: $(VENV)/has-base
	$(BIN)/epsbudget serve $(ARGS)

test: $(VENV)/has-test
	$(BIN)/pytest --numprocesses auto $(ARGS)

# Without the tests that start a server or a browser.
quick: $(VENV)/has-test
	$(BIN)/pytest --numprocesses auto -m "not slow" $(ARGS)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --check --lint
	$(SCRATCH) $(BIN)/mypy

format: $(VENV)/has-lint
	$(BIN)/ruff format .
	$(BIN)/djlint templates --reformat --quiet || true  # It fails when it changes a file.

# Needs GNU gettext. Run it, translate what is new in django.po, and run it again.
messages: $(VENV)/has-base
	$(SCRATCH) $(BIN)/python manage.py makemessages -l ja --no-location --no-obsolete --no-wrap -i tests -i benchmarks
	sed -i.bak '/^"POT-Creation-Date/d' calculator/locale/ja/LC_MESSAGES/django.po
	rm calculator/locale/ja/LC_MESSAGES/django.po.bak
	msgcat --sort-output --no-wrap -o calculator/locale/ja/LC_MESSAGES/django.po calculator/locale/ja/LC_MESSAGES/django.po
	msgfmt --check-format -o calculator/locale/ja/LC_MESSAGES/django.mo calculator/locale/ja/LC_MESSAGES/django.po

bench: $(VENV)/has-bench
	$(BIN)/python -m benchmarks.speed $(ARGS)

stress: $(VENV)/has-bench $(VENV)/has-postgres
	$(BIN)/python -m benchmarks.stress $(ARGS)

fuzz: $(VENV)/has-fuzz
	for reader in number date table workbook; do $(BIN)/python -m benchmarks.fuzz $$reader -max_total_time=180 $(ARGS) || exit; done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".$(if $(filter base,$*),,[$*])"
	touch $@
