import shapgame as sg


def test_a_runway_from_a_homework_question():
    """The question is at answerhappy.com/viewtopic.php?t=127080."""
    game = sg.airport([12, 18, 24, 36], "ABCD")
    vertices = [[0, 0, 0, 36], [0, 0, 24, 12], [0, 18, 0, 18], [0, 18, 6, 12]]
    vertices += [[12, 0, 0, 24], [12, 0, 12, 12], [12, 6, 0, 18], [12, 6, 6, 12]]
    assert sg.is_concave(game)
    assert [list(x.values()) for x in sg.core(game).vertices] == vertices
    assert sg.shapley(game) == {"A": 3, "B": 5, "C": 8, "D": 20}
    assert sg.nucleolus(game) == {"A": 6, "B": 6, "C": 6, "D": 18}
    assert sg.modiclus(game) == {"A": 0, "B": 4, "C": 10, "D": 22}
