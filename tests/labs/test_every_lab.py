import re
from urllib.parse import parse_qsl

import pytest

from app.exercises import as_text, classic, with_given
from app.grading import mark
from app.labs import Job, all_labs
from app.labs.result import plain
from app.paths import CONTENT, TEMPLATES
from app.services.labs import Experiment, challenge_runs, named_results

CHALLENGES = sorted(path.stem for path in (CONTENT / "challenges").glob("*.md"))


@pytest.mark.parametrize("name", CHALLENGES)
def test_a_challenges_reference_answers_are_right_for_its_real_runs(name, course):
    challenge, results = course.challenges[name], {}
    for run, one in challenge_runs(challenge).items():
        results[run] = plain(one.lab.run(one.settings, one.seed, Job(drawing=False)).results)
    reference, real = classic(challenge), with_given(challenge, named_results(results))
    typed = {
        part: as_text(challenge, reference, part, value)
        for part, value in reference.answers.items()
    }
    assert {one.verdict for one in mark(challenge, real, typed).values()} == {"right"}


@pytest.mark.parametrize("lab", all_labs().values(), ids=all_labs())
def test_a_lab_has_a_template_and_suggests_only_valid_settings(lab):
    assert (TEMPLATES / "labs" / f"{lab.name}.html").is_file()
    for given in [{}, *lab.tries.values(), *lab.warm_up]:
        assert lab.advice(lab.settings.read(given))


def test_every_link_from_the_course_into_a_lab_has_valid_settings():
    text = "\n".join(path.read_text(encoding="utf-8") for path in CONTENT.rglob("*.md"))
    links = re.findall(r"\]\(/labs/([\w-]+)\??([^)<#]*)[)#]", text)
    assert links
    for name, query in links:
        settings = dict(parse_qsl(query))
        Experiment.read(name, settings, settings.pop("seed", ""))
