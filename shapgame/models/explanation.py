"""The result of explaining a model's predictions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from shapgame.display import Block, Displayable
from shapgame.errors import InputError, require
from shapgame.exact.vector import Array
from shapgame.models import summary
from shapgame.models.maskers.sources import ImageSource, TextSource
from shapgame.models.slicing import AXES, parse_key


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(Displayable):
    """What each player adds to each of a model's predictions.

    It is sliced like its `values`, by position or by name: `e[0]` is a row, `e[:, "age"]` a
    player and `e[..., 1]` an output.

    Attributes
    ----------
    values : array
        (rows, players) for one output, and (rows, players, outputs) for more.
    base_values : array
        v(∅), shaped like `values` without the players.
    data : array
        Each player's own value, shaped like `values` without the outputs. A group has a tuple.
    feature_names, output_names : list
        The players and the outputs. One that slicing picked out is still listed.
    stderr : array
        The standard error of each value; 0 where it is exact.
    method, game, output, unit : str
        How it was solved, which game, the `output` asked for, and what the numbers measure.
    background_size, budget, seed : int or None
        The background rows used, and an estimate's coalitions per row and its seed.
    sources : tuple
        For text or images, each row's `TextSource` or `ImageSource`. Rows with fewer players
        than the longest are padded with zeros, which `e[i]` drops.
    fidelity : array or None
        For LIME, the surrogate's weighted R², shaped like `base_values`.
    index : pandas Index or None
        The labels of the rows, where X had some.
    axes : tuple of str
        Which of "row", "player" and "output" the axes of `values` are.

    Examples
    --------
    >>> e = Explanation([[1, -2], [3, 2]], [10, 10], feature_names=["age", "pay"])
    >>> e[0].values, e[:, "pay"].values, e.predictions
    (array([ 1., -2.]), array([-2.,  2.]), array([ 9., 15.]))
    """

    values: Any
    base_values: Any
    data: Any = None
    feature_names: Any = None
    output_names: Any = None
    _: KW_ONLY
    stderr: Any = None
    method: str = "exact"
    game: str = "interventional"
    output: str = "raw"
    unit: str = "model output"
    background_size: int | None = None
    budget: int | None = None
    seed: int | None = None
    sources: tuple[TextSource | ImageSource, ...] = ()
    fidelity: Any = None
    index: Any = None
    axes: tuple[str, ...] = None  # type: ignore[assignment]  # by default, read from the shape

    def __post_init__(self) -> None:
        def settle(name: str, value: Any) -> None:
            object.__setattr__(self, name, value)

        settle("values", np.asarray(self.values, dtype=np.float64))
        if self.axes is None:
            settle("axes", ("player",) if self.values.ndim == 1 else AXES[: self.values.ndim])
        if self.values.ndim != len(self.axes):
            raise InputError(f"values must have 1 to 3 axes, not shape {self.values.shape}.")
        _, players, outputs = self._sizes
        defaults = {
            "feature_names": [f"x{i}" for i in range(players)],
            "output_names": list(range(outputs)) if outputs > 1 else ["output"],
        }
        for name, default in defaults.items():
            given = getattr(self, name)
            settle(name, default if given is None else list(given))
            if len(getattr(self, name)) != len(default):
                raise InputError(f"{name} has {len(given)} names for {len(default)} columns.")
        for name, without, blank in _ARRAYS[1:]:
            given, shape = getattr(self, name), self._shape(without)
            if given is None and blank is None:
                continue
            array = np.asarray(blank if given is None else given, None if name == "data" else float)
            if array.ndim and array.shape != shape and name != "base_values":
                raise InputError(f"{name} must have shape {shape}, not {array.shape}.")
            array = array if array.shape == shape else np.broadcast_to(array, shape)
            settle(name, array if name == "data" else array[()])

    @property
    def _sizes(self) -> list[int]:
        sizes = dict(zip(self.axes, self.values.shape, strict=True))
        return [sizes.get(axis, 1) for axis in AXES]

    def _shape(self, without: str) -> tuple[int, ...]:
        return tuple(n for a, n in zip(self.axes, self.values.shape, strict=True) if a != without)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of `values`."""
        return self._shape("")

    @property
    def is_estimate(self) -> bool:
        """Whether the values carry sampling error."""
        return self.budget is not None and bool(np.any(self.stderr))

    @property
    def source(self) -> TextSource | ImageSource | None:
        """The text or image of a single row."""
        return self.sources[0] if len(self.sources) == 1 else None

    @property
    def predictions(self) -> Any:
        """The base value plus the players' values: with all players, the model's output."""
        added = self.values.sum(self.axes.index("player")) if "player" in self.axes else self.values
        return self.base_values + added

    def _rebuild(self, axes: tuple[str, ...], picks: Sequence[Any], **changes: Any) -> Explanation:
        """Apply one slice or index array to each of the three axes, and keep only `axes`."""
        for name, without, _ in _ARRAYS:
            if (array := getattr(self, name)) is None:
                continue
            sizes = [1 if axis == without else n for axis, n in zip(AXES, self._sizes, strict=True)]
            array = np.reshape(array, sizes)
            for i, axis in enumerate(AXES):
                if axis != without:
                    array = array[(slice(None),) * i + (picks[i],)]
            kept = [n for a, n in zip(AXES, array.shape, strict=True) if a in axes and a != without]
            changes[name] = array.reshape(kept)
        return replace(self, axes=axes, **changes)

    def expanded(self) -> Explanation:
        """Return the same result with all three axes: rows, players and outputs."""
        return self._rebuild(AXES, [slice(None)] * 3)

    def __getitem__(self, key: Any) -> Explanation:
        names = [range(self._sizes[0]), self.feature_names, self.output_names]
        axes, picks = parse_key(key, self.axes, names)
        sources = _pick(self.sources, picks[0]) if self.sources else []
        whole = isinstance(picks[1], slice) and picks[1] == slice(None)
        features = _pick(self.feature_names, picks[1])
        if whole and len(sources) == 1 < len(self.sources):
            features = sources[0].players
            picks[1] = slice(len(features))
        return self._rebuild(
            axes,
            picks,
            index=None if self.index is None else self.index[picks[0]],
            feature_names=features,
            output_names=_pick(self.output_names, picks[2]),
            sources=tuple(sources) if whole else (),
        )

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Explanation]:
        return (self[i] for i in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype, copy=copy)

    def importance(self) -> summary.Importance:
        """Return the global view: each player's mean absolute value beside its signed mean."""
        return summary.importance(self.expanded())

    def to_frame(self) -> Any:
        """Return the values as a pandas frame, with a column for each player (and output)."""
        pandas, values = require("pandas", "to_frame"), self.expanded().values
        columns = self.feature_names
        if "output" in self.axes:
            levels = [self.feature_names, self.output_names]
            columns = pandas.MultiIndex.from_product(levels, names=["player", "output"])
        return pandas.DataFrame(values.reshape(len(values), len(columns)), self.index, columns)

    def to_shap(self) -> Any:
        """Return a `shap.Explanation`, which shap's own plots accept."""
        features, outputs = (list(map(str, n)) for n in (self.feature_names, self.output_names))
        data = self.data
        if data.dtype == object:  # shap cannot show a group's tuple
            data = np.frompyfunc(lambda v: str(v) if isinstance(v, tuple) else v, 1, 1)(data)
        return require("shap", "to_shap", "dev").Explanation(
            self.values,
            self.base_values,
            data,
            feature_names=features if "player" in self.axes else features[0],
            output_names=outputs if "output" in self.axes else None,
            error_std=self.stderr if self.is_estimate else None,
        )

    def describe(self) -> str:
        """Say which game this is and how it was solved."""
        facts = [f"{self.game} game", f"method {self.method}"]
        if self.background_size is not None:
            facts.insert(1, summary.count(self.background_size, "background row"))
        if self.budget is not None:
            facts += [f"budget {self.budget:,}", f"seed {self.seed}"]
        return ", ".join([*facts, f"in {self.unit}"])

    def __repr__(self) -> str:
        sizes = map(summary.count, self._sizes, AXES)
        return f"<Explanation of {', '.join(sizes)}: {self.describe()}>"

    def blocks(self) -> Sequence[Block]:
        return summary.blocks(self.expanded())


# Each array, the axis that it lacks, and what fills it if it is not given.
_ARRAYS = (
    ("values", "", None),
    ("base_values", "player", 0.0),
    ("data", "output", np.nan),
    ("stderr", "", 0.0),
    ("fidelity", "player", None),
)


def _pick(items: Sequence[Any], pick: Any) -> list[Any]:
    return list(items[pick]) if isinstance(pick, slice) else [items[i] for i in pick]
