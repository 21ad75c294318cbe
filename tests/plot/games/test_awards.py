import numpy as np
import pytest

import shapgame as sg
from tests.plot.figures import legend_names

MISHNAH = sg.bankruptcy(200, [100, 200, 300])


def heights(ax, estate):
    paths = [line.get_xydata().T for line in ax.lines if line.get_gid() == "awards"]
    return [np.interp(estate, *path) for path in paths]


def test_the_three_estates_of_the_mishnah():
    ax = sg.plot.awards(MISHNAH)  # Aumann and Maschler (1985), table 1
    assert heights(ax, 100) == pytest.approx([100 / 3] * 3)
    assert heights(ax, 200) == pytest.approx([50, 75, 75])
    assert heights(ax, 300) == pytest.approx([50, 100, 150])


@pytest.mark.parametrize("rule", list(sg.division_rules(MISHNAH)))
def test_no_bend_is_missed(rule):
    claims = [3, 0, 8, 8, 14]
    ax = sg.plot.awards(sg.bankruptcy(1, claims), rule=rule)
    for estate in np.arange(0, 33.5, 0.5):
        awards = sg.CONCEPTS[rule].solve(sg.bankruptcy(estate, claims))
        assert heights(ax, estate) == pytest.approx(awards.to_numpy())


def test_one_claimant_under_every_rule():
    ax = sg.plot.awards(MISHNAH, player=1)
    assert heights(ax, 200) == pytest.approx([200 / 3, 0, 100 / 3, 50, 100 / 3])
    assert legend_names(ax)[:2] == ["Equal awards: 200/3", "Equal losses: 0"]
    assert legend_names(sg.plot.awards(MISHNAH, player=3, rule="talmud")) == ["Talmud: 75"]


def test_the_comparison_draws_as_bars():
    assert legend_names(sg.plot.allocation(sg.division_rules(MISHNAH)))[3] == "Talmud rule"


def test_awards_that_cannot_be_drawn():
    with pytest.raises(sg.UndefinedError, match="an estate and claims"):
        sg.plot.awards(sg.glove(1, 2))
    with pytest.raises(sg.InputError, match="at most 8"):
        sg.plot.awards(sg.bankruptcy(1, [1] * 9))
    with pytest.raises(sg.InputError, match="rule must be one of"):
        sg.plot.awards(MISHNAH, rule="tau")
