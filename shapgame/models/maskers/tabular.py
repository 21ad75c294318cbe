"""A model, rows and a background, checked and made to agree: what every method starts from."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from shapgame.arguments import whole_number
from shapgame.display.progress import Progress
from shapgame.errors import InputError, InputTypeError
from shapgame.exact.vector import Array
from shapgame.games.coalitions import Player, as_players
from shapgame.models.frames.dtypes import common_dtypes
from shapgame.models.frames.hybrids import Columns
from shapgame.models.frames.rows import (
    Rows,
    as_rows,
    check_width,
    column_names,
    in_order,
    is_frame,
    like,
    take,
    to_array,
    with_names,
)
from shapgame.models.libraries.model import Model
from shapgame.models.maskers.base import Background
from shapgame.wording import listed, quoted


@dataclass(frozen=True)
class TabularInput:
    """A model, some rows of a table and a background, which together define each row's game.

    A solver returns (values[rows, players, outputs], base_values[rows, outputs]), for the
    outputs that `model.select` keeps.

    Attributes
    ----------
    model : Model
    rows, background : array or frame
        Of one kind, with the same dtypes, and with columns in the model's order. They may be the
        user's own objects, so they are never written to. The background is None for the
        path-dependent game.
    weights : array or None
        A positive weight for each background row, on any scale; None if they are equal.
    players : tuple
        The players' names, in the order of the user's columns.
    owners : array
        For each column of `rows`, the position of its player.
    """

    model: Model
    rows: Rows
    background: Rows | None
    weights: Array | None
    players: tuple[Player, ...]
    owners: Array
    n_jobs: int | None = None
    progress: Progress = field(default_factory=Progress)

    def columns(self) -> Columns:
        """Return the rows and the background as cells, from which hybrids of the two are made."""
        return Columns(self.rows, self.background, self.players, self.owners, self.weights)

    @property
    def grouped(self) -> bool:
        """Whether some player has several columns."""
        return len(self.players) < len(self.owners)

    def values(self) -> Array:
        """Return each player's value in each row; a tuple where it has several columns."""
        array = to_array(self.rows)
        if not self.grouped:
            in_place = (np.diff(self.owners) > 0).all()
            return array if in_place else array[:, np.argsort(self.owners)]
        values = np.empty((len(array), len(self.players)), dtype=object)
        for player in range(len(self.players)):
            cells = array[:, self.owners == player].tolist()
            joined = (tuple(cell) if len(cell) > 1 else cell[0] for cell in cells)
            values[:, player] = np.fromiter(joined, dtype=object, count=len(cells))
        return values


def _group(names: Sequence[Any], groups: Any) -> tuple[tuple[Player, ...], dict[Any, int]]:
    """Return the players, each where its first column stands, and each column's player."""
    if not isinstance(groups, Mapping):
        raise InputTypeError(f"groups maps a player's name to its columns, not {quoted(groups)}.")
    known = {**dict(enumerate(names)), **{name: name for name in names}} if groups else {}
    owner: dict[Any, Any] = {}
    for player, members in groups.items():
        several = isinstance(members, Iterable) and not isinstance(members, str)
        columns = list(members) if several else [members]
        if not columns:
            raise InputError(f"Group {quoted(player)} has no columns.")
        for column in columns:
            if column not in known:
                raise InputError(
                    f"Group {quoted(player)} names {quoted(column)}, which is not a column. "
                    f"The columns are {listed(names)}."
                )
            if owner.setdefault(known[column], player) != player:
                raise InputError(
                    f"Column {quoted(column)} is in both {quoted(owner[known[column]])} and "
                    f"{quoted(player)}. A column belongs to one player."
                )
    for name in names:
        if name in groups and name not in owner:
            raise InputError(f"Group {quoted(name)} has the name of a column outside it.")
    players = as_players(dict.fromkeys(owner.get(name, name) for name in names))
    place = {player: i for i, player in enumerate(players)}
    return players, {name: place[owner.get(name, name)] for name in names}


def _align(model: Model, rows: Rows, background: Rows | None) -> tuple[Rows, Rows | None]:
    """Give both tables one kind and one order of columns: the model's, or else that of the rows."""
    if isinstance(rows, np.ndarray):
        if background is not None and not isinstance(background, np.ndarray):
            check_width(rows, background.shape[1], "X", "the background")
            rows = like(rows, background)
        elif model.columns:
            check_width(rows, len(model.columns), "X", "the model")
            rows = with_names(rows, model.columns)
    if isinstance(background, np.ndarray):
        check_width(rows, background.shape[1], "X", "the background")
    if isinstance(rows, np.ndarray):
        return rows, background
    if model.columns:
        rows = in_order(rows, model.columns, "X", "the model")
    if background is None or isinstance(background, np.ndarray):
        return rows, None if background is None else like(background, rows)
    background = in_order(background, list(rows.columns), "the background", "X")
    if list(background.columns) != list(rows.columns):  # spelled otherwise, so it is a copy
        background.columns = rows.columns
    return like(rows, background), background


def _settle_order(tabular: TabularInput, order: list[Any]) -> TabularInput:
    """Choose between the columns' order in X and their `order` in the background.

    A function does not say whether it reads columns by name or by position, so both are tried.
    """
    turn = partial(in_order, names=order, role="X", owner="the background")
    rows, background = (take(part, slice(4)) for part in (tabular.rows, tabular.background))
    columns = Columns(rows, background, tabular.players, tabular.owners)
    present = np.random.default_rng(0).random((32, len(tabular.players))) < 0.5
    results = {}
    for turned in (False, True):
        mixes = columns.hybrids(0, present)
        with suppress(Exception):  # it insists on one order; if on neither, a real call says so
            results[turned] = tabular.model(turn(mixes) if turned else mixes)
    if len(results) == 2 and not np.allclose(results[False], results[True], 1e-6, 0, True):
        raise InputError(
            "X and the background hold their columns in different orders, and the model reads "
            "columns by position. Put both in the order that the model expects."
        )
    if True not in results:
        return tabular
    rows, places = turn(tabular.rows), {name: i for i, name in enumerate(tabular.rows.columns)}
    owners = tabular.owners[[places[name] for name in rows.columns]]
    return replace(tabular, rows=rows, background=turn(tabular.background), owners=owners)


def prepare(
    model: Any,
    X: Any,
    background: Any = None,
    *,
    output: str = "raw",
    target: Any = None,
    groups: Mapping[Player, Any] | None = None,
    background_size: int | None = None,
    n_jobs: int | None = None,
    seed: int = 0,
) -> TabularInput:
    """Check the arguments of `explain` for a table, and make them agree.

    Columns of an array are called x0, x1 and so on.

    Examples
    --------
    >>> tabular = prepare(sum, [1, 2, 3], [0.5, 0, 0], groups={"ends": [0, "x2"]})
    >>> tabular.players, tabular.owners.tolist(), tabular.rows
    (('ends', 'x1'), [0, 1, 0], array([[1., 2., 3.]]))
    """
    adapter = Model(model, output, target)
    given = as_rows(X, "X")
    table = weights = None
    typed = False
    if background is not None:
        stand_ins = background if isinstance(background, Background) else Background(background)
        table, weights, typed = stand_ins.data, stand_ins.weights, stand_ins.typed
    if background_size is not None:
        background_size = whole_number(background_size, "background_size", least=1)
        if table is None:
            raise InputError("background_size samples the background, so it needs one.")
        if background_size < len(table):
            kept = np.sort(np.random.default_rng(seed).choice(len(table), background_size, False))
            table, weights = take(table, kept), None if weights is None else weights[kept]
    if not (typed or is_frame(X)) and adapter.recodes_categories:
        if is_frame(given):
            raise InputError(
                "This model reads categories through their dtype, which a Series or a dict has "
                "lost. Pass a frame of one row, such as X.iloc[[0]]."
            )
        adapter.columns = None  # an array holds the codes already, and must stay an array
    names, order = (None if part is None else column_names(part) for part in (given, table))
    rows, table = _align(adapter, given, table)
    if table is not None and is_frame(X) and not typed:
        rows, table = common_dtypes(rows, table, adopt=True)
    elif table is not None:
        table, rows = common_dtypes(table, rows, adopt=typed and not is_frame(X))
    columns = column_names(rows) or [f"x{i}" for i in range(rows.shape[1])]
    players, owner = _group(names or order or columns, {} if groups is None else groups)
    owners = np.array([owner[name] for name in columns], dtype=np.int64)
    tabular = TabularInput(adapter, rows, table, weights, players, owners, n_jobs)
    unsettled = names and order and names != order and not adapter.columns and len(rows)
    return _settle_order(tabular, order) if order and unsettled else tabular
