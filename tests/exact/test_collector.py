import gc

import pytest

import shapgame as sg


@pytest.mark.parametrize("running", [False, True])
def test_the_collector_is_left_as_it_was_even_after_an_error(running):
    (gc.enable if running else gc.disable)()
    try:
        with pytest.raises(sg.InputError):
            sg.parse_game("A,x")
        assert gc.isenabled() == running
    finally:
        gc.enable()
