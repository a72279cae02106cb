import numpy as np
import pytest

from app.rl.four_rooms import CELLS, HALLWAY_OPTIONS, MENUS, STATE_OF, menu_model


def test_every_cell_has_two_options():
    assert (len(CELLS), len(HALLWAY_OPTIONS)) == (104, 8)
    assert (sum(option.initiation for option in HALLWAY_OPTIONS) == 2).all()


def test_without_slips_an_option_takes_the_shortest_way():
    [option] = [o for o in HALLWAY_OPTIONS if o.name == "north-west room to north hallway"]
    model = menu_model([option], STATE_OF[7, 9], slip=0, gamma=0.9)
    arrival = model.arrival[0, :, STATE_OF[3, 6]]
    assert arrival[[STATE_OF[1, 1], STATE_OF[6, 2]]] == pytest.approx([0.9**7, 0.9**7])
    assert arrival[STATE_OF[3, 5]] == pytest.approx(0.9)


def test_every_choice_ends_somewhere_and_never_runs_through_the_goal():
    goal = STATE_OF[3, 3]
    model = menu_model(MENUS["both"], goal, slip=0.3, gamma=1)
    assert np.allclose(model.reward + model.arrival.sum(axis=2), 1)
    assert not model.arrival[:, :, goal].any()
