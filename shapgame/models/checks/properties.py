"""The three properties of Lundberg and Lee (2017), checked for anyone's attributions."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from shapgame.checks.report import Finding, Report
from shapgame.errors import InputError, InputTypeError, LimitError
from shapgame.exact.vector import Array
from shapgame.games.coalitions import Player
from shapgame.models.checks.attributions import KEPT_FINDINGS, job_for, place, read_attributions
from shapgame.models.explain_model import explain
from shapgame.models.libraries.batch_caller import Caller, precision
from shapgame.models.row_batches import Job, TableJob, make_job
from shapgame.models.summary import count
from shapgame.sampling.float_tables import marginals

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
        message = f"{name} holds in {count(cases, 'case')} of a {noun}."
        return Report("right", message, outcomes={name: "holds"})
    message = f"{name} fails in {faults:,} of {count(cases, 'case')} of a {noun}."
    return Report("wrong", message, tuple(findings[:KEPT_FINDINGS]), {name: "fails"})


def _predict(job: Job) -> Array:
    call = Caller(job.model)
    if isinstance(job, TableJob):
        rows = job.problem.rows
        return call(rows.clone if hasattr(rows, "clone") else rows.copy, "row {}".format)
    return np.vstack(
        [game.evaluate(np.ones((1, len(game.live)), bool)) for game in job.games(call)]
    )


def check_local_accuracy(
    explanation: Any,
    model: Any,
    X: Any,
    background: Any = None,
    *,
    output: Literal["raw", "probability"] | None = None,
    target: Any = None,
    groups: Mapping[Player, Any] | None = None,
    tolerance: float | None = None,
) -> Report:
    """Check that each row's base value and attributions add up to the model's prediction.

    `explanation` is ours or shap's. Ours knows its `output` and `target`. Text and images need
    their masker as `background`. `tolerance` is absolute; by default it allows float32 rounding.

    Examples
    --------
    >>> from shapgame import Explanation
    >>> model = lambda rows: rows.prod(axis=1)
    >>> check_local_accuracy(explain(model, [2, 3], [0, 0]), model, [2, 3]).ok
    True
    >>> check_local_accuracy(Explanation([[3, 2]], [0]), model, [2, 3]).findings[0].message
    'In row 0, the base value and the attributions add up to 5, but the model gives 6.'
    """
    if not hasattr(explanation, "base_values"):
        raise InputTypeError("Local accuracy needs base values: pass Explanation(values, base).")
    job = job_for(explanation, model, X, background, output=output, target=target, groups=groups)
    full = read_attributions(explanation, job)
    found = full.predictions
    expected = _predict(job) if len(job) else found
    if expected.shape != found.shape:
        raise InputError(
            f"The attributions are for {count(found.shape[1], 'output')}, but the model has "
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
    of the background. `values` is an Explanation or an array.

    Examples
    --------
    >>> check_missingness([[0.5, 1.5]], [0, 2], background=[0, 0]).findings[0].message
    'In row 0, x0 has the same value as all of the background, yet it gets 0.5.'
    """
    job = make_job(lambda rows: np.zeros(len(rows)), X, background, groups=groups)
    if not (isinstance(job, TableJob) and job.by_pairs):
        raise InputError("Missingness is defined by rows that stand in: pass a plain background.")
    full, step = read_attributions(values, job), job.most_rows
    missing = np.zeros(full.shape, dtype=bool)
    for start in range(0, len(job), step):
        differ = job.part(start, start + step).columns.differences()
        missing[start : start + step] = ~differ.any(axis=2).T[..., None]
    faults = np.argwhere(missing & ~(np.abs(full.values) <= tolerance)).tolist()
    findings = [
        Finding(
            f"{place(row, full, k)}, {job.problem.players[i]} has the same value as all of the "
            f"background, yet it gets {full.values[row, i, k]:.8g}.",
            0.0,
            float(full.values[row, i, k]),
            {"row": row, "player": job.problem.players[i], "output": full.output_names[k]},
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
    output: Literal["raw", "probability"] | None = None,
    target: Any = None,
    groups: Mapping[Player, Any] | None = None,
    tolerance: float | None = None,
) -> Report:
    """Check that a player who adds no less to any coalition in one model gets no less there.

    `values` holds the attributions of `model` and of `other`; by default, their Shapley values.
    Both games are enumerated, so there can be at most 16 players. `tolerance` is absolute; by
    default it allows float32 rounding.

    Examples
    --------
    >>> both = lambda rows: 80 * rows.prod(axis=1)
    >>> more = lambda rows: both(rows) + 10 * rows[:, 1]
    >>> check_consistency(both, more, [1, 1], [0, 0]).ok
    True
    >>> check_consistency(both, more, [1, 1], [0, 0], values=([20, 60], [60, 30])).verdict
    'wrong'
    """
    if values is not None and not (isinstance(values, tuple | list) and len(values) == 2):
        raise InputTypeError("values is a pair: the attributions of model, and those of other.")
    options: dict[str, Any] = {"output": output, "target": target, "groups": groups}
    given: tuple[Any, ...] = values or (None, None)
    jobs = [
        job_for(v, m, X, background, **options) for v, m in zip(given, (model, other), strict=True)
    ]
    if jobs[0].width > MAX_COMPARED_PLAYERS:
        raise LimitError(
            f"Consistency compares all 2^{jobs[0].width} coalitions; the limit is "
            f"{MAX_COMPARED_PLAYERS} players. Join columns into fewer players with groups."
        )
    if values is None:
        options["output"] = output or "raw"
        given = tuple(explain(m, X, background, method="exact", **options) for m in (model, other))
    first, second = (read_attributions(v, job) for v, job in zip(given, jobs, strict=True))
    findings, cases = [], 0
    for games in zip(*(job.games(Caller(job.model)) for job in jobs), strict=True):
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
                for sign in [sign for sign in signs if not sign * (two - one) >= -allowed][:1]:
                    message = (
                        f"{place(row, first, k)}, {player} adds no "
                        f"{'less' if sign > 0 else 'more'} to any coalition in the other model, "
                        f"yet its attribution goes from {one:.8g} to {two:.8g}."
                    )
                    witness = {"row": row, "player": player, "output": first.output_names[k]}
                    findings.append(Finding(message, one, two, witness))
    noun = "player whose contributions all move one way"
    return _report("Consistency", findings, len(findings), cases, noun)
