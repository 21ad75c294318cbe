"""Anyone's attributions, made ready for a check."""

from typing import Any

import numpy as np

from shapgame.errors import InputError, InputTypeError
from shapgame.models.explanation import Explanation
from shapgame.models.row_batches import Job, make_job
from shapgame.models.summary import count

KEPT_FINDINGS = 1_000


def read_attributions(values: Any, job: Job) -> Explanation:
    """Return anyone's attributions with all three axes, and the players in the job's order."""
    if not isinstance(values, Explanation):
        array = values.values if hasattr(values, "base_values") else values
        try:
            array = np.asarray(array, dtype=np.float64)
        except (TypeError, ValueError):
            raise InputTypeError(
                "Attributions are an Explanation or an array of numbers."
            ) from None
        single = len(job) == 1 and array.ndim == 2 and array.shape != (1, job.width)
        names = getattr(values, "feature_names", getattr(values, "columns", None))
        axes: dict[str, Any] = {"axes": ("player", "output")} if single else {}
        values = Explanation(array, getattr(values, "base_values", np.nan), None, names, **axes)
    full: Explanation = values.expanded()
    if full.shape[:2] != (len(job), job.width):
        raise InputError(
            f"The attributions are for {count(full.shape[0], 'row')} and "
            f"{count(full.shape[1], 'player')}, but X has {len(job):,} and {job.width:,}."
        )
    players = list(job.labels()["feature_names"])
    if set(players) == set(full.feature_names):
        return full[:, [full.feature_names.index(player) for player in players]]
    return full


def job_for(values: Any, model: Any, X: Any, background: Any, **options: Any) -> Job:
    """Take the output and target from an Explanation, unless they are given."""
    if isinstance(values, Explanation):
        if options["target"] is None and len(values.output_names) == 1:
            name = values.output_names[0]
            options["target"] = None if name == "output" else name
        options["output"] = options["output"] or values.output
    return make_job(model, X, background, **{**options, "output": options["output"] or "raw"})


def place(row: int, full: Explanation, output: int) -> str:
    """Begin a finding's message with where it is."""
    return f"In row {row}" + f", output {full.output_names[output]}" * (full.shape[2] > 1)
