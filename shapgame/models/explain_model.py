"""`explain`: the Shapley values of a model's predictions."""

import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

import numpy as np

from shapgame.arguments import expect_one_of, whole_number
from shapgame.errors import (
    LimitError,
    MissingExtraError,
    UnreadableModelError,
    UnsupportedModelError,
)
from shapgame.exact.vector import Array
from shapgame.games.coalitions import Player
from shapgame.models.explanation import Explanation
from shapgame.models.libraries.batch_caller import Caller, batch_rows
from shapgame.models.methods.exact import solve_pairs
from shapgame.models.methods.linear import solve_linear
from shapgame.models.methods.row_game import MAX_EXACT_INPUTS, RowGame
from shapgame.models.parallel import Solved, check_jobs, row_by_row, run, to_explanation
from shapgame.models.row_batches import (
    MaskerBatch,
    RowBatch,
    TableBatch,
    make_batch,
    needs_background,
)
from shapgame.models.trees.solve import read_trees, solve_trees
from shapgame.sampling.dispatch import default_budget, estimate

METHODS = ("auto", "exact", "tree", "linear", "kernel", "sampling")
MAX_EXACT_PLAYERS = 24
AFFORDABLE_COALITIONS = 2**14  # for each row of a table, on average
AFFORDABLE_INPUTS = 2**24  # for all the rows together


def _by_structure(batch: RowBatch, method: str, faults: list[str]) -> tuple[str, Solved] | None:
    """Try the methods that read the model itself. None leaves the game to the others.

    Where a model should have been readable and was not, the reason is added to `faults`.
    """
    if isinstance(batch, MaskerBatch) or batch.conditional:
        if method in ("tree", "linear"):
            raise UnsupportedModelError(
                f"method={method!r} solves the game of a plain background, not the "
                f"{batch.labels()['game']} game. Use method='auto'."
            )
        return None
    tabular = batch.tabular
    with tabular.progress:
        if tabular.background is None and method != "linear":
            with needs_background():
                if method in ("auto", "tree"):
                    return "tree", Solved(*solve_trees(tabular))
                read_trees(tabular)
        for name, solver in (("tree", solve_trees), ("linear", solve_linear)):
            if method in (name, "auto"):
                try:
                    return name, Solved(*solver(tabular))
                except (UnsupportedModelError, MissingExtraError) as reason:
                    if method == name:
                        raise
                    if isinstance(reason, UnreadableModelError):
                        faults.append(f"The {name} method could not be used. {reason}")
    return None


def _exact_costs(batch: RowBatch, method: str, budget: int | None) -> Array | None:
    """Return each row's model inputs if the exact method is to be used."""
    if method not in ("auto", "exact"):
        return None
    allowed = float(MAX_EXACT_INPUTS)
    total = np.inf
    if method == "auto" and (budget or not batch.by_pairs):
        allowed = min(allowed, (budget or default_budget(batch.width)) * batch.copies)
    elif method == "auto":
        total = max(AFFORDABLE_INPUTS, AFFORDABLE_COALITIONS * batch.copies * len(batch))
    parts = [np.zeros(0)]
    for players, costs in batch.exact_costs():
        total -= costs.sum()
        if players <= MAX_EXACT_PLAYERS and total >= 0 and (costs <= allowed).all():
            parts.append(costs)
        elif method == "auto":
            return None
        else:
            row = sum(map(len, parts)) + int(costs.argmax()) if len(costs) else 0
            raise LimitError(
                f"The exact method would enumerate up to {players:,} players, and row {row} alone "
                f"would take {costs.max(initial=0):.3g} model evaluations. The limit is "
                f"{MAX_EXACT_PLAYERS} players and {MAX_EXACT_INPUTS:.3g} evaluations a row. Use "
                "method='auto' with a budget for an estimate with error bars, or fewer players."
            )
    return np.concatenate(parts)


def _solve_exactly(batch: RowBatch, call: Caller) -> Solved:
    if isinstance(batch, TableBatch) and batch.by_pairs:
        call_size = batch_rows(batch.model, batch.tabular.rows)
        return Solved(*solve_pairs(batch.columns, call, call_size, batch.first))
    return row_by_row(RowGame.solve, batch, call)


def _estimate(budget: int, method: str, seed: int, game: RowGame) -> tuple[Array, Array, Array]:
    if budget >= 1 << len(game.live):
        values, base = game.solve()
        return values, base, np.zeros_like(values)
    bases: list[Array] = []

    def evaluate(coalitions: Array) -> Array:
        results = game.evaluate(coalitions)
        if not bases:
            bases.append(results[0].copy())  # the empty coalition comes first
        return results

    values, stderr, _ = estimate(evaluate, len(game.live), budget, method, seed)
    return values, bases[0], stderr


def _by_evaluation(
    batch: RowBatch,
    method: str,
    budget: int | None,
    n_jobs: int | None,
    seed: int,
    drawn: int | None,
) -> Explanation:
    """Solve the game from the model's outputs alone. `drawn` seeded the background's sample."""
    advice = (
        "For less, pass a smaller background_size or " if batch.copies > 1 else "For less, pass "
    )
    if (costs := _exact_costs(batch, method, budget)) is not None:
        advice += "a budget with method='auto'. n_jobs shares the rows among workers."
        solved = run(batch, _solve_exactly, costs, n_jobs, advice)
        return to_explanation(batch, solved, "exact", seed=drawn)
    budget = budget or default_budget(batch.width)
    advice += f"a budget below {budget:,}. n_jobs shares the rows among workers."
    costs = np.full(len(batch), float(min(budget, 1 << batch.width) * batch.copies))
    solve = partial(row_by_row, partial(_estimate, budget, method, seed))
    solved = run(batch, solve, costs, n_jobs, advice)
    return to_explanation(batch, solved, method, budget=budget, seed=seed)


def explain(
    model: Any,
    X: Any,
    background: Any = None,
    *,
    output: Literal["raw", "probability"] = "raw",
    target: Any = None,
    groups: Mapping[Player, Any] | None = None,
    method: Literal["auto", "exact", "tree", "linear", "kernel", "sampling"] = "auto",
    budget: int | None = None,
    background_size: int | None = None,
    n_jobs: int | None = None,
    seed: int = 0,
) -> Explanation:
    """Return the Shapley value of each feature in each of a model's predictions.

    With a background, v(S) is the mean output over all its rows, with the features in S set to
    those of the row explained. Without one, a tree model has its path-dependent game. The method
    only says how that game is solved.

    Parameters
    ----------
    model : object
        A fitted estimator, a Pipeline, a torch module, or a function of a batch of rows.
    X : array, frame, or a single row
        Or whatever a masker takes, such as texts or images.
    background : array, frame, single row, Background or Masker, optional
        What stands in for absent features. See also `GaussianConditional`,
        `EmpiricalConditional`, `Words` and `Superpixels`.
    output : {"raw", "probability"}
        "raw" is a boosted model's margin, an isolation forest's mean path length, and otherwise
        the first of `decision_function`, `predict_proba` and `predict`.
    target : class or index, optional
        The one output to explain. A binary classifier's is its positive class.
    groups : mapping, optional
        A player's name to its columns. Other columns stay players of their own.
    method : {"auto", "exact", "tree", "linear", "kernel", "sampling"}
        "auto" is exact whenever that is affordable, and otherwise the default estimator.
    budget : int, optional
        The most coalitions that an estimate may evaluate for each row.
    background_size : int, optional
        Use a random sample of so many background rows.
    n_jobs : int, optional
        joblib's workers, among which the rows are shared. It never changes the result.
    seed : int
        For the estimate and for `background_size`.

    Returns
    -------
    Explanation
        For each row, the players' values and the base value v(∅), which add up to the output.

    References
    ----------
    Lundberg, S. M., & Lee, S.-I. (2017). A unified approach to interpreting model predictions.
    *Advances in Neural Information Processing Systems 30*, 4765-4774.

    Lundberg, S. M., et al. (2020). From local explanations to global understanding with explainable
    AI for trees. *Nature Machine Intelligence*, 2(1), 56-67.

    Examples
    --------
    >>> import shapgame as sg
    >>> e = sg.explain(lambda rows: rows[:, 0] * rows[:, 1] + rows[:, 2], [2, 3, 1], [0, 0, 0])
    >>> e.values, e.base_values, e.method
    (array([[3., 3., 1.]]), array([0.]), 'exact')
    """
    expect_one_of(method, "method", METHODS)
    if budget is not None:
        budget = whole_number(budget, "budget", least=1)
    seed = whole_number(seed, "seed")
    check_jobs(n_jobs)
    options = {"output": output, "target": target, "groups": groups, "n_jobs": n_jobs}
    batch = make_batch(model, X, background, background_size=background_size, seed=seed, **options)
    drawn = None if background_size is None else seed
    faults: list[str] = []
    if structured := _by_structure(batch, method, faults):
        result = to_explanation(batch, structured[1], structured[0], seed=drawn)
    else:
        result = _by_evaluation(batch, method, budget, n_jobs, seed, drawn)
    for fault in faults:
        way = "exactly" if result.budget is None else "by an estimate"
        warnings.warn(f"{fault} The same game was solved another way, {way}.", stacklevel=2)
    return result
