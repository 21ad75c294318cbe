"""Hugging Face's pipelines that classify texts or images. They are called and never read."""

from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np

from shapgame.errors import ModelError, UnsupportedModelError, require
from shapgame.exact.vector import Array
from shapgame.models.class_names import is_a
from shapgame.models.libraries.base import Library
from shapgame.models.libraries.modes import evaluating
from shapgame.models.libraries.outputs import INDICATOR, ModelOutput

_BATCH = 32


def _labels(pipeline: Any) -> tuple[str, ...]:
    """Return the labels in the model's order, each once: ImageNet has two called "crane"."""
    names = pipeline.model.config.id2label
    return tuple(dict.fromkeys(names[i] for i in sorted(names)))


def _are_rivals(pipeline: Any) -> bool:
    config = pipeline.model.config
    return config.num_labels > 1 and config.problem_type in (None, "single_label_classification")


def _pictures(images: Any) -> list[Any]:
    if np.asarray(images).dtype != np.uint8:
        raise ModelError("a pipeline takes images of uint8, from 0 to 255. Convert yours")
    return [require("PIL.Image", "An image pipeline").fromarray(image) for image in images]


def _scores(pipeline: Any, inputs: Any) -> Array:
    """Return every label's score. The pipeline lists them from the highest down."""
    if is_a(pipeline, "transformers", "ImageClassificationPipeline"):
        inputs, batch = _pictures(inputs), _BATCH
    else:
        inputs = np.ravel(np.array(inputs, dtype=object)).tolist()
        padded = pipeline.tokenizer.pad_token and pipeline.model.config.pad_token_id is not None
        batch = _BATCH if padded else 1
    places = {label: place for place, label in enumerate(_labels(pipeline))}
    scores = np.zeros((len(inputs), len(places)))
    # A model that has just been trained still has its dropout on, and a pipeline leaves it so.
    with evaluating(pipeline.model) if hasattr(pipeline.model, "modules") else nullcontext():
        results = pipeline(inputs, top_k=pipeline.model.config.num_labels, batch_size=batch)
    for row, result in zip(scores, results, strict=True):
        for entry in result:
            row[places[entry["label"]]] += entry["score"]
    return scores


def _winner(pipeline: Any, inputs: Any) -> Array:
    scores = _scores(pipeline, inputs)
    return np.asarray(np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None])


def _gives_probabilities(pipeline: Any) -> bool:
    """Whether its scores have passed through a softmax or a sigmoid, as far as can be known."""
    settings = getattr(pipeline, "_postprocess_params", None)
    if settings is None:
        return False
    config = pipeline.model.config
    usual = "none" if config.problem_type == "regression" else None
    function = (
        settings.get("function_to_apply") or usual or getattr(config, "function_to_apply", "")
    )
    return "none" not in str(function).lower()


def _raw_output(pipeline: Any) -> ModelOutput:
    kinds = "TextClassificationPipeline", "ImageClassificationPipeline"
    if not is_a(pipeline, "transformers", *kinds):
        raise UnsupportedModelError(
            f"A {type(pipeline).__name__} has no fixed list of labels. Pass a function that "
            "calls it on a batch, and returns a number or a row of numbers for each input."
        )
    unit = "probability" if _gives_probabilities(pipeline) else "score"
    names = () if _are_rivals(pipeline) else _labels(pipeline)
    return ModelOutput(partial(_scores, pipeline), unit, names)


def _probability_output(pipeline: Any) -> ModelOutput | None:
    output = _raw_output(pipeline)
    return output if output.unit == "probability" else None


def _prediction_output(pipeline: Any) -> ModelOutput | None:
    return ModelOutput(partial(_winner, pipeline), INDICATOR) if _are_rivals(pipeline) else None


HUGGING_FACE = Library(
    "Hugging Face",
    matches=lambda model: is_a(model, "transformers", "Pipeline"),
    classes=_labels,
    raw_output=_raw_output,
    probability_output=_probability_output,
    prediction_output=_prediction_output,
)
