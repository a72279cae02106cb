from collections import Counter

import numpy as np

from app.mastery import setting
from app.mastery.learner import Ladder
from tests.support.small_course import small_course


def ladders(course):
    return [Ladder.of(topic) for topic in course.topics.values()]


def test_a_mock_is_shared_evenly_between_topics_with_no_level_twice(course):
    chosen = setting.mock(ladders(course)[:3], (), 10, np.random.default_rng(1))
    assert sorted(Counter(exercise.topic for exercise in chosen).values()) == [3, 3, 4]
    assert len({(exercise.topic, exercise.level) for exercise in chosen}) == 10


def test_a_mock_leaves_out_what_is_withheld_even_if_that_makes_it_short():
    chosen = setting.mock(ladders(small_course()), {"base-1"}, 20, np.random.default_rng(1))
    assert [exercise.id for exercise in chosen] == ["base-2", "base-3", "base-4", "top-1", "top-2"]


def test_placement_asks_as_near_level_three_as_each_topic_has():
    chosen = setting.placement(ladders(small_course()), ())
    assert [exercise.id for exercise in chosen] == ["base-3", "top-2"]
