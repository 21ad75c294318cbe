"""Games with known Shapley values, and how an estimator is scored on them.

Forests, networks and SVMs are fitted with scikit-learn. The text models have random weights.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn import datasets
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from shapgame.sampling.dispatch import estimate
from tests.sampling.known import (
    Known,
    airport,
    among_nulls,
    glove,
    nearest_neighbours,
    product_values,
    random_unanimities,
    ridge,
    saturating,
    tabulated,
    unanimities,
    voting,
    weighted_vote,
)

FLOOR = 1e-8  # an estimator that solves a game outright must not decide a geometric mean


def geometric(numbers):
    return float(np.exp(np.mean(np.log(numbers))))


def error(game, estimates):
    return max(np.mean((np.array(estimates) - game.truth) ** 2) / np.mean(game.truth**2), FLOOR)


class Score(NamedTuple):
    error: float
    missed: float  # the share of 95% intervals
    stated: float  # the error that the standard errors foretell


def score(game, budget, method, seeds):
    runs = [estimate(game.evaluate, len(game.truth), budget, method, s) for s in range(seeds)]
    values = np.array([run.values[:, 0] for run in runs])
    stderr = np.array([run.stderr[:, 0] for run in runs])
    missed = np.mean(np.abs(values - game.truth) > 1.96 * stderr + 1e-12)
    return Score(error(game, values), missed, np.mean(stderr**2) / np.mean(game.truth**2))


def task(name, n, background, seed):
    """Return standardised rows and binary labels, then a row to explain and a background."""
    rng = np.random.default_rng(seed)
    if name == "cancer":
        X, y = datasets.load_breast_cancer(return_X_y=True)
    elif name == "digits":
        X, y = datasets.load_digits(return_X_y=True)
        X, y = X[:, X.std(axis=0) > 0], np.isin(y, rng.permutation(10)[:5])
    elif name == "friedman":
        X, y = datasets.make_friedman1(600, n, noise=1, random_state=seed)
        y = y > np.median(y)
    else:
        X, y = datasets.make_classification(600, n, n_informative=n // 2, random_state=seed)
    X = X[:, rng.permutation(X.shape[1])[:n]]
    X = np.clip((X - X.mean(axis=0)) / X.std(axis=0), -4, 4).astype(np.float32).astype(float)
    order = rng.permutation(len(X))[:600]
    X, y = X[order], y[order] * 1
    return X[20:], y[20:], X[0], X[1 : 1 + background]


def masked(predict, x, background):
    def evaluate(present):
        hybrids = np.where(present[:, None], x, background).reshape(-1, len(x))
        return predict(hybrids).reshape(len(present), -1).mean(axis=1)

    return evaluate


def forest(data, n, background, seed, kind=RandomForestRegressor):
    X, y, x, rows = task(data, n, background, seed)
    model = kind(40, max_features="sqrt", random_state=seed).fit(X, y)
    truth = np.zeros(n)

    def walk(tree, row, node, ins, outs):
        """A leaf is reached when all of `ins` are present and all of `outs` absent."""
        j, children = int(tree.feature[node]), (tree.children_left, tree.children_right)
        if j < 0:
            share = tree.value[node, 0, 0] / comb(len(ins) + len(outs), len(ins))
            truth[ins] += share / max(len(ins), 1)
            truth[outs] -= share / max(len(outs), 1)
            return
        mine, theirs = (children[int(r[j] > tree.threshold[node])][node] for r in (x, row))
        if mine == theirs or j in ins or j in outs:
            walk(tree, row, theirs if j in outs else mine, ins, outs)
        else:
            walk(tree, row, mine, [*ins, j], outs)
            walk(tree, row, theirs, ins, [*outs, j])

    for estimator in model.estimators_:
        for row in rows:
            walk(estimator.tree_, row, 0, [], [])
    return Known(masked(model.predict, x, rows), truth / (40 * len(rows)))


def deep_mlp(data, n, background, seed):
    """The probability from two hidden layers."""
    X, y, x, rows = task(data, n, background, seed)
    model = MLPClassifier((32, 16), max_iter=150, random_state=seed).fit(X, y)
    return tabulated(masked(lambda batch: model.predict_proba(batch)[:, 1], x, rows), n)


def wide_mlp(data, n, background, seed):
    """The logit from one hidden layer. Each unit's inputs are rounded, to make it solvable."""
    X, y, x, rows = task(data, n, background, seed)
    model = MLPClassifier((32,), max_iter=150, random_state=seed).fit(X, y)
    first, second = model.coefs_
    starts = (rows @ first + model.intercepts_[0]).ravel()
    steps = np.concatenate([(x - row)[:, None] * first for row in rows], axis=1)
    grid = np.abs(steps).sum(axis=0) / (8 * n)
    steps, out = np.rint(steps / grid).astype(int), np.tile(second[:, 0], len(rows)) / len(rows)
    truth = sum(
        c * ridge(w, lambda total, b=b, g=g: np.maximum(b + g * total, 0)).truth
        for c, w, b, g in zip(out, steps.T, starts, grid, strict=True)
    )
    return Known(lambda present: np.maximum(starts + present @ (steps * grid), 0) @ out, truth)


def svm(data, n, background, seed):
    X, y, x, rows = task(data, n, background, seed)
    model = SVC(C=3, gamma=1 / n).fit(X, y)
    inside = np.exp(-((model.support_vectors_ - x) ** 2) / n)
    outside = np.exp(-((model.support_vectors_ - rows[:, None]) ** 2) / n)
    truth = model.dual_coef_[0] @ product_values(inside, outside).mean(axis=0)
    return Known(masked(model.decision_function, x, rows), truth)


def bag_of_words(n, seed):
    """The probability from a logistic regression on words, a few of them strong."""
    weights = np.rint(np.random.default_rng(seed).standard_t(3, n) * 12).astype(int)
    return ridge(weights, lambda total: expit(total / 20 - 0.3))


def ngrams(n, seed):
    """The score of a linear model on runs of up to four words."""
    rng = np.random.default_rng(seed)
    runs = [range(i, i + k) for k in (1, 2, 3, 4) for i in range(n - k + 1)]
    runs = [run for run in runs if rng.random() < 1 / len(run)]
    return unanimities(n, runs, rng.standard_t(3, len(runs)) / [len(run) for run in runs])


def attention(n, seed):
    """The probability from attention pooling of the words that are left, and a hidden layer."""
    rng = np.random.default_rng(seed)
    words, focus = rng.normal(size=(n, 8)), np.exp(rng.normal(size=n))
    first, second = rng.normal(size=(8, 16)) / 2, rng.normal(size=16)

    def evaluate(present):
        pooled = (present * focus) @ words / (1 + present @ focus)[:, None]
        return expit(np.tanh(pooled @ first) @ second)

    return tabulated(evaluate, n)


def council(n, share, spread, seed):
    weights = np.random.default_rng(seed).lognormal(0, spread, n)
    return voting(np.ceil(8 * weights / weights.mean()).astype(int), share)


def vetoed(n, vetoes, needed, heaviest, seed):
    """A vote that needs every veto, and `needed` of the others' weights of 1 to `heaviest`."""
    small = np.random.default_rng(seed).integers(1, heaviest + 1, n - vetoes)
    veto = small.sum() + 1
    return weighted_vote([veto] * vetoes + list(small), veto * vetoes + needed)


def runway(n, spread, seed):
    """An airport game: the costs are 1 to n, or else lognormal."""
    rng = np.random.default_rng(seed)
    return airport(rng.lognormal(0, spread, n) if spread else np.arange(1.0, n + 1))


def sparse(n, build, *arguments):
    return among_nulls(build(*arguments), n)


def neighbours(data, n, seed):
    """The value of n training rows, a tenth of them mislabelled, to 5 nearest neighbours."""
    rng = np.random.default_rng(seed)
    if data == "cancer":
        X, y = datasets.load_breast_cancer(return_X_y=True)
    else:
        X, y = datasets.make_classification(n + 50, 10, n_informative=5, random_state=seed)
    order = rng.permutation(len(X))
    X, y = ((X - X.mean(axis=0)) / X.std(axis=0))[order], y[order]
    flipped = rng.permutation(n) < n // 10
    return nearest_neighbours(X[:n], y[:n] ^ flipped, X[-50:], y[-50:])


# The default estimator was developed on the first group, and never adjusted to the second.
TUNED = {
    "forest, cancer, 16": (forest, "cancer", 16, 10, 1),
    "forest, cancer, 30": (forest, "cancer", 30, 1, 2),
    "forest, digits, 60": (forest, "digits", 60, 8, 3),
    "MLP, cancer, 16": (deep_mlp, "cancer", 16, 4, 4),
    "MLP, clusters, 30": (wide_mlp, "clusters", 30, 1, 5),
    "MLP, digits, 50": (wide_mlp, "digits", 50, 3, 6),
    "SVM, clusters, 16": (svm, "clusters", 16, 8, 7),
    "SVM, cancer, 30": (svm, "cancer", 30, 1, 8),
    "SVM, digits, 60": (svm, "digits", 60, 4, 9),
    "text, attention, 16": (attention, 16, 10),
    "text, words, 30": (bag_of_words, 30, 11),
    "text, n-grams, 45": (ngrams, 45, 12),
    "voting, majority, 20": (council, 20, 0.5, 1, 13),
    "voting, two thirds, 50": (council, 50, 2 / 3, 0.7, 14),
    "unanimity, 30": (random_unanimities, 30, 40, 8, 15),
}
HELD_OUT = {
    "forest, friedman, 20": (forest, "friedman", 20, 5, 101),
    "forest, clusters, 36": (forest, "clusters", 36, 10, 102, ExtraTreesRegressor),
    "forest, digits, 56": (forest, "digits", 56, 1, 103),
    "MLP, clusters, 18": (deep_mlp, "clusters", 18, 2, 104),
    "MLP, cancer, 28": (wide_mlp, "cancer", 28, 4, 105),
    "MLP, friedman, 60": (wide_mlp, "friedman", 60, 1, 106),
    "SVM, cancer, 22": (svm, "cancer", 22, 8, 107),
    "SVM, friedman, 34": (svm, "friedman", 34, 1, 108),
    "SVM, clusters, 48": (svm, "clusters", 48, 4, 109),
    "text, attention, 18": (attention, 18, 110),
    "text, n-grams, 26": (ngrams, 26, 111),
    "text, words, 54": (bag_of_words, 54, 112),
    "voting, three quarters, 27": (council, 27, 0.75, 1.2, 113),
    "voting, majority, 51": (council, 51, 0.5, 0.9, 114),
    "unanimity, 40": (random_unanimities, 40, 30, 20, 115),
}

# Games in which a few coalitions decide much, so that a sample can miss them. The error bars were
# developed on the first group, with `TUNED`, and are judged on the second, with `HELD_OUT`.
ROUGH_TUNED = {
    "veto and 3 more, 20": (vetoed, 20, 1, 3, 1, 0),
    "veto and 6 more, 20": (vetoed, 20, 1, 6, 1, 0),
    "veto and 17 more, 20": (vetoed, 20, 1, 17, 1, 0),
    "veto and 4 more, 40": (vetoed, 40, 1, 4, 1, 0),
    "veto, unequal weights, 24": (vetoed, 24, 1, 7, 3, 1),
    "two vetoes, 20": (vetoed, 20, 2, 3, 1, 0),
    "two vetoes and 5 more, 20": (vetoed, 20, 2, 5, 1, 0),
    "two vetoes, unequal weights, 30": (vetoed, 30, 2, 14, 4, 6),
    "Security Council, 15": (vetoed, 15, 5, 4, 1, 0),
    "glove, 1 left, 20": (glove, 1, 19),
    "glove, 3 left, 30": (glove, 3, 27),
    "glove, 9 left, 20": (glove, 9, 11),
    "airport, even, 20": (runway, 20, 0, 0),
    "airport, lognormal, 40": (runway, 40, 1, 2),
    "sparse, vote of 7, 40": (sparse, 40, council, 7, 0.6, 0.7, 3),
    "sparse, 4 unanimities, 30": (random_unanimities, 30, 4, 7, 4),
    "sparse, one unanimity, 24": (unanimities, 24, [range(8)], np.ones(1)),
    "neighbours, 40": (neighbours, "cancer", 40, 5),
}
ROUGH_HELD_OUT = {
    "veto and 2 more, 25": (vetoed, 25, 1, 2, 1, 0),
    "veto and 5 more, 30": (vetoed, 30, 1, 5, 1, 0),
    "veto and 9 more, 18": (vetoed, 18, 1, 9, 1, 0),
    "veto, unequal weights, 32": (vetoed, 32, 1, 12, 5, 201),
    "two vetoes, unequal weights, 22": (vetoed, 22, 2, 6, 2, 202),
    "three vetoes, 28": (vetoed, 28, 3, 4, 1, 0),
    "glove, 1 left, 35": (glove, 1, 34),
    "glove, 2 left, 18": (glove, 2, 16),
    "glove, 12 left, 32": (glove, 12, 20),
    "airport, even, 36": (runway, 36, 0, 0),
    "airport, lognormal, 25": (runway, 25, 0.6, 203),
    "sparse, vote of 9, 50": (sparse, 50, council, 9, 0.7, 1, 204),
    "sparse, glove of 7, 30": (sparse, 30, glove, 2, 5),
    "sparse, 6 unanimities, 44": (random_unanimities, 44, 6, 9, 205),
    "neighbours, 30": (neighbours, "clusters", 30, 206),
}

# Families of any size, each a function of the number of players.
SCALING_TUNED = {
    "saturating": saturating,
    "neighbours": lambda n: neighbours("cancer" if n <= 500 else "clusters", n, 0),
    "airport": lambda n: runway(n, 1, 1),
    "majority": lambda n: council(n, 0.5, 1, 2),
    "unanimities": lambda n: random_unanimities(n, n, 5, 3),
    "sparse": lambda n: sparse(n, random_unanimities, 12, 10, 5, 4),
    "glove": lambda n: glove(3, n - 3),
    "veto": lambda n: vetoed(n, 1, n // 6, 1, 0),
}
SCALING_HELD_OUT = {
    "saturating slowly": lambda n: saturating(n, 301, n / 4),
    "neighbours, other rows": lambda n: neighbours("clusters", n, 302),
    "airport, even": lambda n: runway(n, 0, 0),
    "two thirds": lambda n: council(n, 2 / 3, 0.7, 303),
    "words": lambda n: bag_of_words(n, 304),
    "n-grams": lambda n: ngrams(n, 305),
    "sparse vote": lambda n: sparse(n, council, 15, 0.6, 1, 306),
    "two vetoes": lambda n: vetoed(n, 2, n // 2, 3, 307),
}
