"""Estimates of the Shapley value, for games too large to enumerate.

`estimate` is the public face, and `dispatch` picks one of three estimators: `permutation`,
`kernel_shap` or `gaussian_process`. The last two evaluate the coalitions that `design` chooses.

The estimators' tuning constants are named at the top of each module. They were chosen by hand,
not derived, and no script fits them. The default estimator was developed on the games `TUNED` in
tests/benchmarks/sampling_games.py. To score other values of a constant on those games, run
`python -m tests.benchmarks.score_constant`.
"""
