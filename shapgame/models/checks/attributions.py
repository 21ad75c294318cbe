"""Anyone's attributions, made ready for a check."""

from typing import Any

import numpy as np

from shapgame.arguments import read_tolerance
from shapgame.errors import InputError, InputTypeError
from shapgame.models.explanation import Explanation
from shapgame.models.row_batches import RowBatch, make_batch
from shapgame.wording import counted

KEPT_FINDINGS = 1_000


def float_tolerance(tolerance: Any) -> float | None:
    """Read a tolerance as every check does, and return it as a float."""
    exact = read_tolerance(tolerance)
    return None if exact is None else float(exact)


def read_attributions(values: Any, batch: RowBatch) -> Explanation:
    """Return anyone's attributions with all three axes, and the players in the batch's order."""
    if not isinstance(values, Explanation):
        array = values.values if hasattr(values, "base_values") else values
        try:
            array = np.asarray(array, dtype=np.float64)
        except (TypeError, ValueError):
            raise InputTypeError(
                "Attributions are an Explanation or an array of numbers."
            ) from None
        single = len(batch) == 1 and array.ndim == 2 and array.shape != (1, batch.width)
        names = getattr(values, "feature_names", getattr(values, "columns", None))
        axes: dict[str, Any] = {"axes": ("player", "output")} if single else {}
        values = Explanation(array, getattr(values, "base_values", np.nan), None, names, **axes)
    full: Explanation = values.expanded()
    if full.shape[:2] != (len(batch), batch.width):
        raise InputError(
            f"The attributions are for {counted(full.shape[0], 'row')} and "
            f"{counted(full.shape[1], 'player')}, but X has {len(batch):,} and {batch.width:,}."
        )
    players = list(batch.labels()["feature_names"])
    if set(players) == set(full.feature_names):
        return full[:, [full.feature_names.index(player) for player in players]]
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
