from pathlib import Path

import pytest

_FIXTURES = sorted((Path(__file__).parent / "fixtures").glob("[!_]*.py"))
pytest_plugins = [f"tests.fixtures.{path.stem}" for path in _FIXTURES]
pytest.register_assert_rewrite(*pytest_plugins)
