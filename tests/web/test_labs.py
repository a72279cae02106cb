import csv

import pytest

from app.labs import all_labs
from app.labs.gridworld.mistakes import hidden_in
from app.services import labs
from app.services.lab_pool import LabPool
from app.web.routes import labs as routes
from tests.support.classroom import Classroom

CORRIDOR = "world=corridor&epsilon=0&episodes=5"
SLOW = "alpha=0&episodes=1000&runs=1000"


@pytest.fixture(scope="module")
def pool():
    pool = LabPool(1)
    yield pool
    pool.close()


@pytest.fixture(autouse=True)
def one_patient_pool(pool, monkeypatch):
    """A worker takes a second to start, and far longer if it has to compile."""
    monkeypatch.setattr(labs, "_pool", lambda _: pool)
    monkeypatch.setattr(labs, "stop", lambda _: None)
    monkeypatch.setattr(routes, "PAGE_PATIENCE", 300)


@pytest.fixture
def ana(room):
    return room.person("ana")


def result(page, key):
    return page.soup.select_one(f"[data-result={key}]").text


def test_labs_need_a_log_in(room):
    for path in ("/labs", "/labs/gridworld", "/labs/gridworld/results.csv"):
        assert room.visitor().get(path).path == "/login"


@pytest.mark.parametrize("name", all_labs())
def test_every_lab_is_listed_and_shows_its_results(name, ana):
    lab = all_labs()[name]
    assert ana.get("/labs").soup.select_one(f"a[href='/labs/{name}']")
    page = ana.get(lab.url(lab.settings.read(next(iter(lab.warm_up), {}))))
    assert page.status == 200
    assert page.soup.select("[data-result]")


def test_an_unknown_lab_is_not_found(ana):
    assert ana.get("/labs/mars").status == 404


def test_the_form_sent_as_it_stands_gives_the_same_run(ana):
    page = ana.get(f"/labs/gridworld?{CORRIDOR}&seed=3")
    form = page.soup.select_one("#lab-settings")
    fields = {tag["name"]: tag["value"] for tag in form.select("input[name]")}
    fields |= {tag.parent["name"]: tag["value"] for tag in form.select("option[selected]")}
    again = ana.get(form["action"], params=fields)
    assert result(again, "start_value") == "0.205"
    assert again.soup.select_one("#lab-status")["data-url"].endswith(f"?{CORRIDOR}&seed=3")


def test_a_bad_setting_is_named_and_what_was_typed_is_kept_as_text(ana):
    page = ana.get("/labs/gridworld", params={"alpha": "7", "epsilon": '"><b>', "map": "S<i>G"})
    assert page.status == 422
    assert "Step size α (alpha) is 7, but it must be a number from 0 to 1" in page.text
    assert [box["value"] for box in page.soup.select("#set-alpha, #set-epsilon")] == ["7", '"><b>']
    assert page.soup.select_one("textarea").text == "S<i>G"


def test_a_long_run_shows_progress_and_can_be_cancelled(ana, monkeypatch):
    monkeypatch.setattr(routes, "PAGE_PATIENCE", 0.01)
    page = ana.get(f"/labs/gridworld?{SLOW}")
    assert page.soup.select_one("progress")
    assert "waiting=1" in page.soup.select_one("meta[http-equiv=refresh]")["content"]
    assert "was cancelled" in ana.post(f"/labs/gridworld/cancel?{SLOW}").text
    monkeypatch.setattr(routes, "PAGE_PATIENCE", 300)
    assert "was cancelled" in ana.get(f"/labs/gridworld?waiting=1&{SLOW}").text


def test_results_download_as_csv(ana):
    response = ana.client.get(f"/labs/gridworld/results.csv?{CORRIDOR}")
    rows = list(csv.reader(response.content.decode("utf-8-sig").splitlines()))
    assert rows[0][:2] == ["episode", "Q-learning: mean return"]
    assert [row[:2] for row in rows[1:]] == [[str(n), "10.0"] for n in range(1, 6)]


def test_a_frame_becomes_a_question_that_is_marked_and_diagnosed(ana):
    # The second move enters the goal, from 2 with α = 0.25: the target is 1 and the entry 1.75.
    page = ana.post("/labs/gridworld/question?map=S.G&moves=rr&initial_q=2&alpha=0.25", {"at": 1})
    assert page.path == "/exercises/q-next-entry"
    page = ana.send(page, {"target": "2.9"})
    assert page.verdicts == {"target": "wrong"}
    link = page.soup.select_one("a[href*='mistake=bootstraps-past-end']")
    assert "With the mistake" in ana.get(link["href"]).text
    assert set(ana.send(page, {"target": "1", "new_q": "1.75"}).verdicts.values()) == {"right"}


def test_a_sweep_becomes_a_question_about_the_entry_that_changes_most(ana):
    # One sweep makes the middle cell worth 0.8. In the next, going right from the start reaches it
    # four times in five, and otherwise stays where all is still 0.
    run = "map=S.G&algorithm=value-iteration&slip=0.2&gamma=0.5"
    page = ana.post(f"/labs/gridworld/question?{run}", {"at": 1})
    assert page.path == "/exercises/sweep-next-entry"
    assert ana.send(page, {"new_q": "0.32"}).verdicts == {"new_q": "right"}
    assert ana.post(f"/labs/gridworld/question?{run}", {"at": 9999}).status == 200
    assert "No sweep" in ana.post(f"/labs/gridworld/question?{run}&goal_reward=0", {"at": 0}).text


def test_a_mistake_with_no_agent_has_no_link():
    assert labs.mistake_url("rounds-down") is None


def test_a_puzzle_gives_its_answer_only_for_the_right_guess(ana, course):
    puzzle = "/labs/gridworld?world=four-by-three&gamma=0.9&alpha=0.2&initial_q=1&episodes=9&bug=1"
    hidden = hidden_in(1)
    wrong = ana.get(f"{puzzle}&guess={'no-reward' if hidden != 'no-reward' else 'wrong-row'}")
    assert "Not that one" in wrong.text
    assert course.mistakes[hidden].html not in wrong.html
    assert "Found it" in ana.get(f"{puzzle}&guess={hidden}").text


def test_a_challenge_is_marked_against_a_real_run_and_counts(ana):
    page = ana.answer("/exercises/corridor-first-news", episodes="5", value="0.2")
    assert page.verdicts == {"episodes": "right", "value": "right"}
    assert "Solved" in ana.get("/labs/gridworld").soup.select_one(".challenges").text


def test_every_address_stays_under_the_sites_root(tmp_path, course):
    with Classroom(tmp_path / "data", course, public_url="http://testserver/rl") as room:
        soup = room.person("ana").get("/rl/labs/gridworld?sweep=alpha-gamma&episodes=5").soup
    names = ("href", "src", "action", "data-url")
    addresses = [tag[name] for name in names for tag in soup.select(f"[{name}]")]
    assert len(addresses) > 50
    assert [one for one in addresses if not one.startswith(("/rl/", "?", "#"))] == []
