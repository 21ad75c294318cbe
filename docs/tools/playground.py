"""The Python side of the playground. It runs in the browser, and at build time for the first state.

A form is what the reader typed: `players`, `values` in lexicographic order, `cost` and `method`.
Each action returns `errors`, keyed by the id of the field at fault, and `panels` of HTML.
"""

import json
from contextlib import suppress
from itertools import combinations, permutations
from typing import Any

import shapgame as sg
from shapgame.display import Document, Number, Paragraph, Table
from shapgame.exact.numbers import to_exact

Json = dict[str, Any]

SIZES = range(2, 6)
METHODS = ["permutations", "coalitions", "dividends"]
LONGEST_TEXT = 40
MOST_PLAYERS_WITH_ORDERS = 3

TRIPS = [1, 3, 6, 10]  # kilometres
USUAL_TRIP = 5


def _coalitions(players: Any) -> list[tuple[Any, ...]]:
    return [c for size in range(1, len(players) + 1) for c in combinations(players, size)]


def _form(game: sg.Game) -> Json:
    values = [str(game[coalition]) for coalition in _coalitions(game.players)]
    return {"players": list(game.players), "values": values, "cost": game.cost}


def presets() -> dict[str, Json]:
    """Return the games on offer; the playground starts with the first."""
    work = sg.Game.from_array([5, 3, 2, 10, 8, 7, 15], "ABC", order="lexicographic")
    games = {
        "Work progress": work,
        "Two partners": sg.Game({"A": 1, "B": 3, "A,B": 10}),
        "Gloves: one left, two right": sg.glove(["L"], ["R1", "R2"]),
        "Voting [51: 50, 49, 1]": sg.weighted_voting([50, 49, 1], 51, "ABC"),
        "An estate of 200": sg.bankruptcy(200, [100, 200, 300], "ABC"),
        "A runway (costs)": sg.airport([8, 11, 13, 18], "ABCD"),
        "One large party, four small": sg.weighted_voting([3, 1, 1, 1, 1], 4, "ABCDE"),
    }
    return {name: _form(game) for name, game in games.items()}


def _number_errors(fields: dict[str, str]) -> dict[str, str]:
    errors = {}
    for field, text in fields.items():
        if not text.strip():
            errors[field] = "Type a number, such as 7, 6.5 or 13/2."
        elif len(text) > LONGEST_TEXT:
            errors[field] = f"Use at most {LONGEST_TEXT} characters."
        else:
            try:
                to_exact(text)
            except sg.ShapgameError as error:
                errors[field] = str(error)
    return errors


def _errors(form: Json) -> dict[str, str]:
    errors = _number_errors({f"value-{i}": text for i, text in enumerate(form["values"])})
    names = [name.strip() for name in form["players"]]
    for i, name in enumerate(names):
        if not 0 < len(name) <= LONGEST_TEXT:
            errors[f"player-{i}"] = f"Type a name of 1 to {LONGEST_TEXT} characters."
        elif name in names[:i]:
            errors[f"player-{i}"] = "Another player has this name."
    return errors


def _game(form: Json) -> sg.Game:
    names = [name.strip() for name in form["players"]]
    return sg.Game.from_array(form["values"], names, order="lexicographic", cost=form["cost"])


def _orders(players: Any) -> list[tuple[Any, ...]]:
    return list(permutations(players)) if len(players) <= MOST_PLAYERS_WITH_ORDERS else []


def _other_concepts(game: sg.Game) -> Document:
    """Tabulate the payoffs of each concept in the catalogue that needs nothing but this game."""
    rows = []
    for concept in sg.CONCEPTS.values():
        if concept.name != "shapley" and not concept.parameters:
            with suppress(sg.UndefinedError):
                if isinstance(result := concept.solve(game), sg.Allocation):
                    rows.append([concept.title, *map(Number, result.values())])
    return Document([Table(["Concept", *game.players], rows)])


def solve(form: Json) -> Json:
    """Label the form's fields, and solve its game if they are all in order."""
    names = form["players"]
    reply = {
        "form": form,
        "coalitions": ["{" + ", ".join(coalition) + "}" for coalition in _coalitions(names)],
        "orders": [" → ".join(order) for order in _orders(names)],
        "errors": _errors(form),
        "panels": {},
    }
    if not reply["errors"]:
        game = _game(form)
        reply["panels"] = {
            "shapley": sg.shapley(game).to_html(),
            "axioms": sg.check_axioms(game).to_html(),
            "others": _other_concepts(game).to_html(),
            "working": sg.derive(game, method=form["method"]).to_html(),
        }
    return reply


def load(form: Json) -> Json:
    """Solve a form from a link, which may have been cut short or altered."""
    n = len(form["players"])
    if n in SIZES and len(form["values"]) == 2**n - 1 and form["method"] in METHODS:
        return solve(form)
    problem = "That link does not hold a whole game of 2 to 5 players. This is the first preset."
    return first_state()["game"] | {"errors": {"link": problem}}


def resize(form: Json, size: int) -> Json:
    """Drop the last players, or add players who contribute nothing yet."""
    old = range(len(form["players"]))
    typed = dict(zip(_coalitions(old), form["values"], strict=True))
    spare = [letter for letter in "ABCDE" if letter not in form["players"]]
    values = [typed.get(tuple(i for i in c if i in old), "0") for c in _coalitions(range(size))]
    return solve(form | {"players": [*form["players"], *spare][:size], "values": values})


def mark(form: Json, answer: dict[str, str]) -> Json:
    """Mark the fields `answer-<player>` and `marginal-<order>-<player>` that are filled in."""
    answer = {field: text for field, text in answer.items() if text.strip()}
    errors = _number_errors(answer)
    if _errors(form):
        errors["mark"] = "Mend the game above first."
    elif not answer:
        errors["mark"] = "Fill in at least one number."
    if errors:
        return {"errors": errors, "panels": {}}
    game = _game(form)
    values = {p: answer[f] for i, p in enumerate(game.players) if (f := f"answer-{i}") in answer}
    rows = {
        order: [answer.get(f"marginal-{k}-{i}") for i in range(game.n)]
        for k, order in enumerate(_orders(game.players))
    }
    marginals = {order: row for order, row in rows.items() if any(row)}
    report = sg.check_work(game, marginals=marginals or None, values=values or None)
    return {"errors": {}, "panels": {"marking": report.to_html()}}


def _rain_effect(km: int, strength: Any) -> Any:
    """Return rain's Shapley value on a rainy trip, against a dry trip of the usual length."""

    def minutes(present: frozenset[str]) -> Any:
        distance, rain = km if "distance" in present else USUAL_TRIP, int("rain" in present)
        return 10 + 3 * distance + rain * (6 + 2 * strength * (distance - USUAL_TRIP))

    return sg.shapley(sg.Game.from_function(["distance", "rain"], minutes))["rain"]


def interact(strength: str) -> Json:
    """Return rain's effect on each trip and the mean effect, as a table and as marks to draw."""
    effects = {km: _rain_effect(km, to_exact(strength)) for km in TRIPS}
    mean = sum(effects.values()) / len(effects)
    gap = max(abs(effect - mean) for effect in effects.values())
    rows = [[f"{km} km", Number(effect, measured=True)] for km, effect in effects.items()]
    table = Table(["Trip", "Minutes owed to rain"], rows, [["Mean", Number(mean, measured=True)]])
    verdict = ("Local effects lie up to ", Number(gap, measured=True), " min from the mean.")
    note = Paragraph(verdict if gap else "Every local effect equals the global mean.")
    return {
        "errors": {},
        "panels": {"effects": Document([table, note]).to_html()},
        "trips": [[f"{km} km", float(effect)] for km, effect in effects.items()],
        "mean": float(mean),
    }


def first_state() -> Json:
    """Return what the page shows while the engine loads."""
    games = presets()
    form = next(iter(games.values())) | {"method": METHODS[0]}
    return {"presets": games, "game": solve(form), "interaction": interact("1")}


def respond(action: str, arguments: str) -> str:
    """Answer the page, from JSON to JSON."""
    actions = {f.__name__: f for f in (solve, load, resize, mark, interact)}
    return json.dumps(actions[action](*json.loads(arguments)))
