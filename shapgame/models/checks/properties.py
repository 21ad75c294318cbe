"""The three properties of Lundberg and Lee (2017), checked for anyone's attributions."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

import numpy as np

from shapgame.checks.report import Finding, Report
from shapgame.errors import InputError, InputTypeError, LimitError
from shapgame.exact.vector import Array
from shapgame.games.coalitions import Player
from shapgame.models.checks.attributions import (
    KEPT_FINDINGS,
    batch_for,
    float_tolerance,
    place,
    read_attributions,
)
from shapgame.models.explain_model import explain
from shapgame.models.frames.rows import take
from shapgame.models.libraries.batch_caller import Caller, precision
from shapgame.models.row_batches import RowBatch, TableBatch, make_batch
from shapgame.sampling.float_tables import marginals
from shapgame.wording import counted

MAX_COMPARED_PLAYERS = 16


def _rounding(outputs: Array, spread: Array) -> float:
    """Allow for float32 in the attributions, and for the precision that the outputs show."""
    size = np.abs(outputs).max(initial=0, where=np.isfinite(outputs))
    largest = spread.max(initial=0, where=np.isfinite(spread))
    return float(1e-5 * largest + 4 * precision(outputs) * size)


def _report(name: str, findings: list[Finding], faults: int, cases: int, noun: str) -> Report:
    if not cases:
        message = f"{name} is not exercised: there is no {noun}."
        return Report("right", message, outcomes={name: "not exercised"})
    if not faults:
        message = f"{name} holds in {counted(cases, 'case')} of a {noun}."
        return Report("right", message, outcomes={name: "holds"})
    message = f"{name} fails in {faults:,} of {counted(cases, 'case')} of a {noun}."
    return Report("wrong", message, tuple(findings[:KEPT_FINDINGS]), {name: "fails"})


def _predict(batch: RowBatch) -> Array:
    call = Caller(batch.model)
    if isinstance(batch, TableBatch) and batch.tabular.shifts is not None:
        margins = batch.model.margins()(batch.tabular.rows) + batch.tabular.shifts
        return batch.model.select(batch.model.from_margins(margins))
    if isinstance(batch, TableBatch):
        return call(partial(take, batch.tabular.rows, np.arange(len(batch))), "row {}".format)
    return np.vstack(
        [game.evaluate(np.ones((1, len(game.live)), bool)) for game in batch.games(call)]
    )


def check_local_accuracy(
    explanation: Any,
    model: Any,
    X: Any,
    background: Any = None,
    *,
    output: Literal["raw", "probability", "prediction"] | None = None,
    target: Any = None,
    groups: Mapping[Player, Any] | None = None,
    tolerance: float | None = None,
) -> Report:
    """Check that each row's base value and attributions add up to the model's prediction.

    That is efficiency, for the game of a prediction. Wrong values can have it too.

    Parameters
    ----------
    explanation : Explanation
        The attributions with their base values: ours, shap's, shapiq's or a booster's own.
    model : object
        A fitted estimator, a Pipeline, a torch module, or a function of a batch of rows.
    X : array, frame, or a single row
        The rows that are explained, or whatever a masker takes, such as texts or images.
    background : Masker, optional
        Needed only for texts, images and other inputs that a masker splits.
    output : {"raw", "probability", "prediction"}, optional
        By default the one that an Explanation of ours records, as for `target`; otherwise "raw".
    target : class or index, optional
        The one output to explain. A binary classifier's is its positive class.
    groups : mapping, optional
        A player's name to its columns. Other columns stay players of their own.
    tolerance : float, optional
        The absolute error to accept. The default allows for float32 rounding.

    Returns
    -------
    Report
        It has a finding for each prediction that the attributions miss.

    References
    ----------
    Lundberg, S. M., & Lee, S.-I. (2017). A unified approach to interpreting model predictions.
    *Advances in Neural Information Processing Systems 30*, 4765-4774. Property 1.

    Examples
    --------
    >>> import shapgame as sg
    >>> model = lambda rows: rows.prod(axis=1)
    >>> sg.check_local_accuracy(sg.explain(model, [2, 3], [0, 0]), model, [2, 3]).ok
    True
    >>> sg.check_local_accuracy(sg.Explanation([[3, 2]], [0]), model, [2, 3]).findings[0].message
    'In row 0, the base value and the attributions add up to 5, but the model gives 6.'
    """
    tolerance = float_tolerance(tolerance)
    batch = batch_for(
        explanation, model, X, background, output=output, target=target, groups=groups
    )
    full = read_attributions(explanation, batch)
    if not hasattr(explanation, "base_values") and np.isnan(full.base_values).any():
        raise InputTypeError("Local accuracy needs base values: pass Explanation(values, base).")
    found = full.predictions
    expected = _predict(batch) if len(batch) else found
    if expected.shape != found.shape:
        raise InputError(
            f"The attributions are for {counted(found.shape[1], 'output')}, but the model has "
            f"{expected.shape[1]:,}. Pass target=, and that output's attributions."
        )
    if tolerance is None:
        spread = np.abs(expected - full.base_values) + np.abs(full.values).sum(axis=1)
        tolerance = max(_rounding(numbers, spread) for numbers in (expected, full.base_values))
    faults = np.argwhere(~(np.abs(found - expected) <= tolerance)).tolist()
    findings = [
        Finding(
            f"{place(row, full, k)}, the base value and the attributions add up to "
            f"{found[row, k]:.8g}, but the model gives {expected[row, k]:.8g}.",
            float(expected[row, k]),
            float(found[row, k]),
            {"row": row, "output": full.output_names[k]},
        )
        for row, k in faults[:KEPT_FINDINGS]
    ]
    return _report("Local accuracy", findings, len(faults), found.size, "prediction")


def check_missingness(
    values: Any,
    X: Any,
    background: Any,
    *,
    groups: Mapping[Player, Any] | None = None,
    tolerance: float = 0.0,
) -> Report:
    """Check that a missing feature gets nothing.

    A feature is missing from a row where it has the value that stands in for it, in every row
    of the background.

    Parameters
    ----------
    values : Explanation or array
        The attributions, shaped as `explain` gives them.
    X : array, frame, or a single row
        The rows that are explained.
    background : array, frame, single row or Background
        The rows that stand in for absent features.
    groups : mapping, optional
        A player's name to its columns. Other columns stay players of their own.
    tolerance : float
        The largest absolute value that counts as nothing.

    Returns
    -------
    Report
        It has a finding for each missing feature that gets something.

    References
    ----------
    Lundberg, S. M., & Lee, S.-I. (2017). A unified approach to interpreting model predictions.
    *Advances in Neural Information Processing Systems 30*, 4765-4774. Property 2.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.check_missingness([[0.5, 1.5]], [0, 2], background=[0, 0]).findings[0].message
    'In row 0, x0 has the same value as all of the background, yet it gets 0.5.'
    """
    tolerance = float_tolerance(tolerance) or 0.0
    batch = make_batch(lambda rows: np.zeros(len(rows)), X, background, groups=groups)
    if not (isinstance(batch, TableBatch) and batch.by_pairs):
        raise InputError("Missingness is defined by rows that stand in: pass a plain background.")
    full, step = read_attributions(values, batch), batch.most_rows
    missing = np.zeros(full.shape, dtype=bool)
    for start in range(0, len(batch), step):
        differences = batch.part(start, start + step).columns.differences()
        differs = np.asarray(differences.any(axis=2))
        missing[start : start + step] = ~differs.T[..., None]
    faults = np.argwhere(missing & ~(np.abs(full.values) <= tolerance)).tolist()
    findings = [
        Finding(
            f"{place(row, full, k)}, {batch.tabular.players[i]} has the same value as all of the "
            f"background, yet it gets {full.values[row, i, k]:.8g}.",
            0.0,
            float(full.values[row, i, k]),
            {"row": row, "player": batch.tabular.players[i], "output": full.output_names[k]},
        )
        for row, i, k in faults[:KEPT_FINDINGS]
    ]
    return _report("Missingness", findings, len(faults), int(missing.sum()), "missing feature")


def check_consistency(
    model: Any,
    other: Any,
    X: Any,
    background: Any = None,
    *,
    values: tuple[Any, Any] | None = None,
    output: Literal["raw", "probability", "prediction"] | None = None,
    target: Any = None,
    groups: Mapping[Player, Any] | None = None,
    tolerance: float | None = None,
) -> Report:
    """Check that a player who adds no less to any coalition in one model gets no less there.

    Both games are enumerated, so there can be at most 16 players.

    Parameters
    ----------
    model : object
        A fitted estimator, a Pipeline, a torch module, or a function of a batch of rows.
    other : object
        A second model of the same rows.
    X : array, frame, or a single row
        The rows that are explained, or whatever a masker takes, such as texts or images.
    background : array, frame, single row, Background or Masker, optional
        What stands in for absent features, as in `explain`.
    values : pair of Explanations or arrays, optional
        The attributions of `model` and of `other`. By default, their Shapley values.
    output : {"raw", "probability", "prediction"}, optional
        By default the one that an Explanation of ours records, as for `target`; otherwise "raw".
    target : class or index, optional
        The one output to explain. A binary classifier's is its positive class.
    groups : mapping, optional
        A player's name to its columns. Other columns stay players of their own.
    tolerance : float, optional
        The absolute error to accept. The default allows for float32 rounding.

    Returns
    -------
    Report
        It has a finding for each player whose attribution moves against its contributions.

    References
    ----------
    Lundberg, S. M., & Lee, S.-I. (2017). A unified approach to interpreting model predictions.
    *Advances in Neural Information Processing Systems 30*, 4765-4774. Property 3.

    Examples
    --------
    >>> import shapgame as sg
    >>> both = lambda rows: 80 * rows.prod(axis=1)
    >>> more = lambda rows: both(rows) + 10 * rows[:, 1]
    >>> sg.check_consistency(both, more, [1, 1], [0, 0]).ok
    True
    >>> sg.check_consistency(both, more, [1, 1], [0, 0], values=([20, 60], [60, 30])).verdict
    'wrong'
    """
    tolerance = float_tolerance(tolerance)
    if values is not None and not (isinstance(values, tuple | list) and len(values) == 2):
        raise InputTypeError("values is a pair: the attributions of model, and those of other.")
    options: dict[str, Any] = {"output": output, "target": target, "groups": groups}
    given: tuple[Any, ...] = values or (None, None)
    batches = [
        batch_for(v, m, X, background, **options)
        for v, m in zip(given, (model, other), strict=True)
    ]
    if batches[0].width > MAX_COMPARED_PLAYERS:
        raise LimitError(
            f"Consistency compares all 2^{batches[0].width} coalitions; the limit is "
            f"{MAX_COMPARED_PLAYERS} players. Join columns into fewer players with groups."
        )
    if values is None:
        options["output"] = output or "raw"
        given = tuple(explain(m, X, background, method="exact", **options) for m in (model, other))
    first, second = (read_attributions(v, batch) for v, batch in zip(given, batches, strict=True))
    findings, cases = [], 0
    for games in zip(*(batch.games(Caller(batch.model)) for batch in batches), strict=True):
        before, after = (game.table() for game in games)
        if not len(before) == len(after) == first.shape[2] == second.shape[2]:
            raise InputError("The models and their attributions differ in outputs. Pass target=.")
        row, both = games[0].row, np.vstack([before, after])
        scale = np.abs(both).max()
        allowed = _rounding(both, np.ptp(both, axis=1)) if tolerance is None else tolerance
        for bit, i in enumerate(games[0].live.tolist()):
            gains, player = marginals(after - before, bit), games[0].players[i]
            for k, gain in enumerate(gains):
                # A margin that is short by rounding alone still counts as no less.
                signs = [sign for sign in (1, -1) if (sign * gain).min() >= -1e-14 * scale]
                one, two = float(first.values[row, i, k]), float(second.values[row, i, k])
                cases += bool(signs)
                broken = [sign for sign in signs if not sign * (two - one) >= -allowed]
                if broken:
                    way = "less" if broken[0] > 0 else "more"
                    message = (
                        f"{place(row, first, k)}, {player} adds no {way} to any coalition in the "
                        f"other model, yet its attribution goes from {one:.8g} to {two:.8g}."
                    )
                    witness = {"row": row, "player": player, "output": first.output_names[k]}
                    findings.append(Finding(message, one, two, witness))
    noun = "player whose contributions all move one way"
    return _report("Consistency", findings, len(findings), cases, noun)
