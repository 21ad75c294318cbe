import pytest

import shapgame as sg


def test_a_message_passes_no_control_character_to_the_terminal():
    game = sg.additive([1, 2], ["A\x1bc", "B"])
    for mistake in (lambda: sg.check_core(game, [1]), lambda: sg.subgame(game, "C")):
        with pytest.raises(sg.ShapgameError) as caught:
            mistake()
        assert r"A\x1bc" in str(caught.value) and str(caught.value).isprintable()
