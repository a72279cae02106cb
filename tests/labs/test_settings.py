import re
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import UserError
from app.labs import LabSettings, Setting, gridworld


class Settings(LabSettings):
    selector = "part"

    part: Annotated[Literal["learn", "plan"], Setting("Part")] = "learn"
    alpha: Annotated[float, Setting("α", low=0, high=1, only=("learn",))] = 0.1
    runs: Annotated[
        int, Setting("Runs", low=1, high=2000, by={"plan": {"default": 5, "low": 2}})
    ] = 100
    cells: Annotated[tuple[int, ...], Setting("Cells", low=0, high=9)] = ()
    replay: Annotated[bool, Setting("Replay")] = True


def test_text_and_json_read_alike():
    typed = Settings.read({"alpha": "1/4", "runs": "1e3", "cells": "1, 2", "replay": "false"})
    assert typed == Settings.read({"alpha": 0.25, "runs": 1000, "cells": [1, 2], "replay": False})


def test_the_part_decides_which_settings_apply_and_their_defaults():
    settings = Settings.read({"part": "plan", "alpha": 0.9})
    assert settings.in_use() == {"part": "plan", "runs": 5, "cells": [], "replay": True}
    assert settings.changes() == {"part": "plan"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"alpha": "1.5"}, "(alpha) is 1.5, but it must be a number from 0 to 1."),
        ({"alpha": "nan"}, "a number from 0 to 1"),
        ({"alpha": "1/0"}, "a number from 0 to 1"),
        ({"runs": "2.5"}, "a whole number from 1 to 2,000"),
        ({"runs": True}, "a whole number from 1 to 2,000"),
        ({"part": "plan", "runs": 1}, "from 2 to 2,000"),
        ({"part": "dream"}, "one of learn, plan"),
        ({"cells": "[10]"}, "a list of whole numbers from 0 to 9"),
        ({"cells": "[" * 3000}, "a list of whole numbers"),
        ({"replay": "perhaps"}, "true or false"),
        ({"alfa": 1}, "The settings are part, alpha, runs"),
    ],
)
def test_a_refusal_names_the_setting_and_its_range(given, message):
    with pytest.raises(UserError, match=re.escape(message)):
        Settings.read(given)


@given(st.floats(0, 1), st.integers(2, 2000), st.lists(st.integers(0, 9)), st.booleans())
def test_settings_survive_their_query(alpha, runs, cells, replay):
    settings = Settings.read({"alpha": alpha, "runs": runs, "cells": cells, "replay": replay})
    assert Settings.read(settings.changes()) == settings
    assert settings.alpha == alpha


def test_a_world_sets_defaults_that_can_be_overridden_and_a_map_has_its_own():
    def physics(**given):
        settings = gridworld.Settings.read(given)
        return settings.step_reward, settings.pit_reward, settings.gamma, len(settings.wind)

    assert physics() == (-1, -99, 1, 0)
    assert physics(world="windy", gamma=0.5) == (-1, 0, 0.5, 10)
    assert physics(world="windy", map="S.\r\n.G") == (0, -1, 0.95, 0)


def test_episodes_and_runs_are_limited_together():
    with pytest.raises(UserError, match="at most 1,000,000"):
        gridworld.Settings.read({"episodes": 100_000, "runs": 11})
