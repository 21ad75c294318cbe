"""Anyone's attributions, made ready for a check."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from shapgame.arguments import read_tolerance
from shapgame.errors import InputError, InputTypeError
from shapgame.exact.vector import Array
from shapgame.models.explanation import Explanation
from shapgame.models.frames.rows import take
from shapgame.models.frames.sparse import is_sparse
from shapgame.models.row_batches import RowBatch, TableBatch, make_batch
from shapgame.wording import counted

KEPT_FINDINGS = 1_000


def float_tolerance(tolerance: Any) -> float | None:
    """Read a tolerance as every check does, and return it as a float."""
    exact = read_tolerance(tolerance)
    return None if exact is None else float(exact)


def _is_shapiq(values: Any) -> bool:
    return hasattr(values, "get_n_order_values")


def _from_shapiq(results: Sequence[Any]) -> Explanation:
    """Read shapiq's `InteractionValues`, one for each row. Its `values` omit the zeros."""
    for result in results:
        # The first order of any other index gives some of a player's value to the interactions.
        if result.max_order > 1 and result.index != "SII":
            raise InputError(
                f"These are {result.index} interactions up to order {result.max_order}, whose "
                "first order is not the Shapley value. Ask shapiq for index='SV', max_order=1."
            )
    values = [result.get_n_order_values(1) for result in results]
    return Explanation(values, [result.baseline_value for result in results])


def _from_booster(array: Array, batch: RowBatch) -> Explanation | None:
    """Read a booster's own contributions, in which each output's last number is its base value.

    XGBoost and CatBoost put the outputs on an axis before the players, and LightGBM end to end.
    """
    model, width = batch.model, batch.width + 1
    if not (isinstance(batch, TableBatch) and model.library.own_contributions and len(batch)):
        return None
    outputs = model.margins().native(take(batch.tabular.rows, slice(1))).shape[1]
    shapes = (len(batch), outputs, width), (len(batch), outputs * width)
    if array.shape not in shapes and (len(batch), *array.shape) != shapes[1]:
        return None
    chosen = model.select(array.reshape(shapes[0]).transpose(0, 2, 1))
    return Explanation(chosen[:, :-1], chosen[:, -1])


def _from_array(values: Any, batch: RowBatch) -> Explanation:
    array = values.values if hasattr(values, "base_values") else values
    if isinstance(array, list) and array and all(map(is_sparse, array)):  # one for each class
        array = np.hstack([part.toarray() for part in array])
    try:
        array = np.asarray(array.toarray() if is_sparse(array) else array, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputTypeError("Attributions are an Explanation or an array of numbers.") from None
    if not hasattr(values, "base_values") and (own := _from_booster(array, batch)) is not None:
        return own
    single = len(batch) == 1 and array.ndim == 2 and array.shape != (1, batch.width)
    names = getattr(values, "feature_names", getattr(values, "columns", None))
    axes: dict[str, Any] = {"axes": ("player", "output")} if single else {}
    return Explanation(array, getattr(values, "base_values", np.nan), None, names, **axes)


def read_attributions(values: Any, batch: RowBatch) -> Explanation:
    """Return anyone's attributions with all three axes, and the players in the batch's order."""
    if _is_shapiq(values):
        values = _from_shapiq([values])
    elif isinstance(values, Sequence) and len(values) and _is_shapiq(values[0]):
        values = _from_shapiq(values)
    elif not isinstance(values, Explanation):
        values = _from_array(values, batch)
    full: Explanation = values.expanded()
    if full.shape[:2] != (len(batch), batch.width):
        raise InputError(
            f"The attributions are for {counted(full.shape[0], 'row')} and "
            f"{counted(full.shape[1], 'player')}, but X has {len(batch):,} and {batch.width:,}."
        )
    players = list(batch.labels()["feature_names"])
    if players != full.feature_names and set(players) == set(full.feature_names):
        places = {name: place for place, name in enumerate(full.feature_names)}
        return full[:, [places[player] for player in players]]
    return full


def batch_for(values: Any, model: Any, X: Any, background: Any, **options: Any) -> RowBatch:
    """Take the output and target from an Explanation, unless they are given."""
    if isinstance(values, Explanation):
        if options["target"] is None and len(values.output_names) == 1:
            name = values.output_names[0]
            options["target"] = None if name == "output" else name
        options["output"] = options["output"] or values.output
    return make_batch(model, X, background, **{**options, "output": options["output"] or "raw"})


def place(row: int, full: Explanation, output: int) -> str:
    """Begin a finding's message with where it is."""
    if full.shape[2] == 1:
        return f"In row {row}"
    return f"In row {row}, output {full.output_names[output]}"
