export PATH := $(CURDIR)/.venv/bin:$(PATH):$(CURDIR)/.tools/bin
PORT ?= 8000

.PHONY: demo test test-slow lint bench messages setup

demo: setup
	.venv/bin/remit demo --port $(PORT)

test: setup
	.venv/bin/pytest -m "not slow" -n 2 --dist loadfile

test-slow: setup
	.venv/bin/pytest -m slow -n 2 --dist loadfile

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/python manage.py makemigrations --check --dry-run --settings tests.settings

bench: setup
	.venv/bin/python -m benchmarks $(ONLY)

messages: setup
	.venv/bin/python -m scripts.messages

setup:
	@sh scripts/setup.sh
