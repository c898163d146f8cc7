.PHONY: chat test install lint bench pins reference environment development

# Comma-separated extras for `make chat` and `make install`. nvidia-smi comes with the NVIDIA driver.
EXTRAS ?= $(if $(shell command -v nvidia-smi),gpu)
RASA_PYTHON = $(shell .venv/bin/python -c 'from persona_engine.launcher.rasa_environment import *; print(ensure_rasa_python())')
COMPILE = sh "$(CURDIR)/scripts/uv.sh" pip compile pyproject.toml --output-file constraints.txt \
	--quiet --no-annotate --custom-compile-command "make pins" $(if $(UPGRADE),--upgrade)

chat: environment  ## Set everything up, then open the Rasa shell
	@.venv/bin/persona chat

test: development  ## Set everything up, then run the tests
	@sh scripts/system_packages.sh
	.venv/bin/python -m pytest

install: environment  ## Only the set-up, into .venv
	@.venv/bin/persona setup

lint: development
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/mypy --python-version 3.10 --python-executable "$(RASA_PYTHON)" bot/persona_rasa/src
	.venv/bin/lint-imports
	.venv/bin/python scripts/check_names.py actions benchmarks bot persona_engine scripts tests

bench: development  ## Time each interface beside its baseline. Downloads BERT-large, 1.3 GB
	.venv/bin/python benchmarks/speed.py

reference: environment  ## Regenerate docs/commands.md from --help
	.venv/bin/python scripts/command_reference.py >docs/commands.md

pins:  ## Update each constraints.txt to match its pyproject.toml. With UPGRADE=1, move to the latest releases
	$(COMPILE) --python-version 3.14 --all-extras --group dev
	cd bot/persona_rasa && $(COMPILE) --python-version 3.10 --group test

environment:
	@sh scripts/environment.sh ".[$(EXTRAS)]"

development:
	@sh scripts/environment.sh ".[train]" --group dev
	@.venv/bin/persona setup
