"""The manual's links lead somewhere, and each of its `qtutor` commands runs as it is written.

Commands are taken from the pages, so a new one is run too. Two stand-ins are used: a server takes
a free loopback port and answers one request, and long work gets smaller defaults. The shell blocks
of the hosting page are run by tests/hosting/test_manual.py.
"""

import gc
import re
import shlex
import shutil
import socket
from itertools import product
from pathlib import Path

import pytest
from starlette.testclient import TestClient
from typer.testing import CliRunner

from app import cli
from app.services import library, new_term
from app.web import server
from app.web.site import create_site
from tests.support.authoring import write
from tests.support.classroom import PASSWORD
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


TUTORIAL = ROOT / "docs/authors.md"
COMMAND = re.compile(r"`qtutor ([^`]+)`|^(?:\S*[/\\])?qtutor (.+)", re.MULTILINE)
SMALLER = {"demo": {"students": 1, "submissions": 2}, "content": {"check": {"variants": 1}}}
# What a reader would put for a word in capitals, by the word before it.
BLANKS = {
    "backup FILE": "saved.zip",
    "import FILE": "class.csv",
    "lab NAME": "gridworld",
    "new-term FOLDER": "next",
    "--data DIR": "other",
    "--days N": "364",
    "--encoding NAME": "utf-8",
    "--out FILE": "out",
    "--section NAME": "A",
    "--title TITLE": "Spring",
}
# What a command needs to be whole, where a sentence only names it.
REST = {
    "backup": "saved.zip",
    "new-term": "next --days 364",
    "try": "q-late-update",
    "try --answer": "target=8 q-late-update",
    "user add": "ben",
    "user reset-password": "ana",
}
# What shows that a command did its job, in its output or the file `out`. The first to fit counts.
SIGNS = {
    "--help": "Commands:",
    "backup": "Backed up to saved.zip",
    "content check": "no problems",
    "content functions": r"td_target\(reward, gamma, next_value\)",
    "content list": "q-late-update +q-learning",
    "content new": "Wrote data.content.q-learning",
    "demo": "simulated students.*healthz 200",
    "doctor": "database",
    "grades attempts": "verdict",
    "grades export .*xlsx": "^PK",
    "grades export": "(?i)ana",
    "lab .*--settings": "alpha",
    "lab gridworld": "mean_return",
    "lab": "gridworld",
    "new-term": "The new course is ready",
    "restore": "Restored",
    "roster import": "cy@example.org|Added 1|1 (new|added)",
    "serve": "Serving the course.*healthz 200",
    "try my-update --answer": "yours is right",
    "try my-update --classic": r"yours is wrong \(no-discount\)",
    "try": "answer: ",
    "user add": "Added ben",
    "user reset-password": "new password for ana",
}


def commands_in(text):
    return [" ".join((inline or line).split()) for inline, line in COMMAND.findall(text)]


def commands_of(page):
    """Prose has a command only between backticks; a block has one on any line."""
    found = commands_in(" ".join(re.findall(r"`[^`]+`", prose(page))))
    if page.name != "hosting.md":
        found += commands_in("\n".join(m[0] for m in FENCED.finditer(page.read_text("utf-8"))))
    return found


def forms_of(command):
    """A synopsis is run bare, and with all its [options] for each choice|that|it|offers."""
    command = re.sub(r"\S+ [A-Z]+\b", lambda blank: filled(blank[0]), command)
    yield re.sub(r" \[.*?\]", "", command)
    if "[" in command:
        words = re.sub(r"[][]", "", command).split()
        yield from map(" ".join, product(*(word.split(r"\|") for word in words)))


def filled(blank):
    return f"{blank.split()[0]} {BLANKS[blank.lstrip('[')]}"


def run(command):
    words = shlex.split(f"{command} {REST.get(command, '')}", comments=True)
    typed = f"{PASSWORD}\n{PASSWORD}\n"
    result = CliRunner().invoke(
        cli.build(), words, typed, catch_exceptions=False, default_map=SMALLER
    )
    assert result.exit_code == 0, f"{command}: {result.output}"
    shown = Path("out").read_text("latin-1") if "--out" in words else result.output
    sign = next((sign for start, sign in SIGNS.items() if re.match(start, command)), None)
    assert sign, f"Add to SIGNS what `qtutor {command}` should print."
    assert re.search(sign, shown, re.DOTALL), f"{command}: {shown}"


@pytest.fixture
def at_a_terminal(tmp_path, monkeypatch, course):
    def answer_once(tutor, listener, workers=1):
        with listener, TestClient(create_site(tutor)) as client:
            print("healthz", client.get("/healthz").status_code)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "listen", lambda *_: socket.create_server(("127.0.0.1", 0)))
    monkeypatch.setattr(server, "run", answer_once)
    monkeypatch.setattr(gc, "disable", lambda: None)
    monkeypatch.setattr(library, "load_course", lambda *_, **__: course)


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    "command", sorted({each for page in PAGES if page != TUTORIAL for each in commands_of(page)})
)
def test_a_command_of_the_manual_runs(command, at_a_terminal, room):
    teacher = room.instructor()
    room.person("ana", section="A")
    Path("class.csv").write_text("Name,Email\nCy Young,cy@example.org\n")
    if "new-term.zip" in command:
        setup = room.call(new_term.download, "Spring", 364, user=teacher.user)
        Path("new-term.zip").write_bytes(setup)
    for form in forms_of(command):
        run(form)
        shutil.rmtree("next", ignore_errors=True)


def test_the_tutorial_can_be_followed_from_top_to_bottom(at_a_terminal):
    followed = []
    steps = re.finditer(
        f"{FENCED.pattern}|`qtutor [^`]+`", TUTORIAL.read_text("utf-8"), FENCED.flags
    )
    for step in steps:
        heading, *lines = step[0].splitlines()
        if heading.endswith("markdown"):
            name = "q-learning/q-learning/my-update" if "level: 2" in lines else "mistakes/twice"
            write(Path("data/content"), {f"{name}.md": "\n".join(lines[:-1])})
        for command in commands_in(step[0]):
            run(command)
            followed.append(command)
    assert sorted(followed) == sorted(commands_of(TUTORIAL))
    assert len(followed) > 5
