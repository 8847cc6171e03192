import subprocess
import sys

import pytest


def run_python(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)


@pytest.mark.slow
def test_the_lower_packages_import_without_allennlp():
    program = """
import importlib, pkgutil, sys
sys.modules["allennlp"] = None
for name in "storage text syntax discourse corpora mining nn evaluation advice web cli".split():
    package = importlib.import_module(f"dance_plugins.{name}")
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
"""
    result = run_python(program)
    assert result.returncode == 0, result.stderr


def test_the_command_starts_without_the_heavy_libraries():
    program = "import sys, dance_plugins.cli.main; print({'torch', 'spacy'} & set(sys.modules))"
    assert run_python(program).stdout == "set()\n"


def test_a_missing_dependency_names_the_command():
    result = run_python("import sys; sys.modules['allennlp'] = None; import dance_plugins.plugin")
    assert "is not installed. Run: dance setup" in result.stderr
