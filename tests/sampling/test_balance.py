import numpy as np

from shapgame.sampling.design import paired_design


def test_a_balanced_design_confounds_fewer_interactions():
    def confounding(balanced):
        design = paired_design(20, 200, 0, balanced, 0)
        signs = 2.0 * design.members()[design.size > 6][:70] - 1
        return np.mean(np.triu(signs @ signs.T, 1) ** 4)

    assert confounding(200) < 0.7 * confounding(0)
