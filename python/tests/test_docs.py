"""The examples of the README and the docs work as they are written."""

import doctest
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import carom
import carom.gym

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def test_the_pages_on_python_have_examples():
    assert blocks("README.md", "python") and blocks("docs/python.md", "python")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page, "python"):
        exec(compile(block, page, "exec"), names)  # noqa: S102


@pytest.mark.parametrize("page", ["README.md", "docs/shots.md", "docs/player.md"])
def test_commands_run(page, program, tmp_path):
    """Those that build or install are left to the rest of CI, and the window to its own tests."""
    shutil.copytree(ROOT / "scenarios", tmp_path / "scenarios")
    for block in blocks(page, "toml"):
        if named := re.match(r"# (\S+\.toml)\n", block):
            (tmp_path / named[1]).write_text(block, encoding="utf-8")
    script = "".join(blocks(page, "sh")).replace("\\\n", "")
    script = re.sub(r"cargo run (--release )?-- ", "carom ", script)
    lines = re.findall(r"^carom (?!inspect)[a-z].*", script, re.MULTILINE)
    assert lines
    environment = os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    for line in lines:
        subprocess.run(line, shell=True, check=True, cwd=tmp_path, env=environment, timeout=600)


@pytest.mark.parametrize("module", [carom, carom.gym])
def test_docstrings_are_true(module):
    result = doctest.testmod(module)
    assert result.attempted > 2 and result.failed == 0
