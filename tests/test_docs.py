"""The manual's links lead somewhere, and its commands are real.

The tutorial is followed in tests/cli/test_content.py, and the hosting page in tests/hosting.
"""

import re
import shlex

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from app import cli
from tests.support.servers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^(`{3,}).*?^\1$", re.MULTILINE | re.DOTALL)


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    dead = []
    for link in re.findall(r"\]\(([^)/][^):]*)\)", re.sub(r"`[^`]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            dead.append(link)
    assert dead == []


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", prose(ROOT / "README.md")))
    assert listed == {page.name for page in PAGES[1:]}


def test_every_command_and_option_that_is_named_exists():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    named = re.findall(r"`qtutor ([^`]+)`", text)
    named += re.findall(r"^qtutor (.+)", "\n".join(m[0] for m in FENCED.finditer(text)), re.M)
    assert len(named) > 20
    for line in named:
        command, words = get_command(cli.build()), line.split()
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        options = {name for each in command.params for name in each.opts} | {"--help"}
        assert set(re.findall(r"--[\w-]+", line)) <= options, line


@pytest.mark.parametrize(
    "line", re.findall(r"^qtutor (lab.*)", (ROOT / "docs/labs.md").read_text("utf-8"), re.M)
)
def test_the_lab_commands_run(line):
    result = CliRunner().invoke(cli.build(), shlex.split(line, comments=True))
    assert result.exit_code == 0
    assert "gridworld" in result.output or "alpha" in result.output
