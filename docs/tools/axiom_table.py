"""The page of which rule meets which axiom, with every entry found by `check_rule`."""

from pathlib import Path

import shapgame as sg
from shapgame.display import Document, Table

GAMES, MAX_PLAYERS = 600, 4
# A rule that fails the first of a pair must fail the second, or the search was too short.
IMPLIED = {
    "null player": "dummy",
    "symmetry": "anonymity",
    "additivity": "linearity",
    "marginality": "strong monotonicity",
}


def _numbers(game: sg.Game) -> dict[object, int]:
    return {player: ord(str(player)) - ord("A") + 1 for player in game.players}


RULES = {
    "Shapley": sg.shapley,
    "Banzhaf": sg.banzhaf,
    "Weighted Shapley": lambda game: sg.weighted_shapley(game, _numbers(game)),
    "Equal division": sg.equal_division,
    "Equal surplus": sg.equal_surplus,
    "Tau": sg.tau,
    "Nucleolus": sg.nucleolus,
    "Prenucleolus": sg.prenucleolus,
}

INTRODUCTION = f"""\
---
hide: [toc]
---

# Which rule meets which axiom

Each entry is the result of `check_rule(rule, "all", games={GAMES}, max_players={MAX_PLAYERS})`,
run when this site was built. The axioms are [defined here](definitions.md#axioms).

- ✗: there is a counterexample, which is listed below.
- ✓: the search found none. That is no proof.
- ?: no game of the search tested the axiom.

Games for which a rule is undefined are skipped. The weighted Shapley value has the weights
1, 2, ... for the players A, B, ...
"""


def publish(folder: Path) -> None:
    """Write the page into a folder."""
    reports = {
        name: sg.check_rule(rule, "all", games=GAMES, max_players=MAX_PLAYERS)
        for name, rule in RULES.items()
    }
    for name, report in reports.items():
        for weaker, stronger in IMPLIED.items():
            if report.outcomes[weaker] == "fails" != report.outcomes[stronger]:
                raise ValueError(f"{name} fails {weaker}, so {stronger} too. Search more games.")

    def sign(outcome: str) -> str:
        return "✗" if outcome == "fails" else "✓" if outcome.startswith("no counter") else "?"

    axioms = reports["Shapley"].outcomes
    rows = [[a.capitalize(), *(sign(r.outcomes[a]) for r in reports.values())] for a in axioms]
    table = Document([Table(["Axiom", *RULES], rows)]).to_html()
    parts = [INTRODUCTION, f'<div class="panel">{table}</div>', "## The counterexamples"]
    for name, report in reports.items():
        if report.findings:
            body = f'<div class="panel">{report.to_html()}</div>'
            parts.append(f'<details class="example"><summary>{name}</summary>{body}</details>')
    (folder / "axiom-table.md").write_text("\n\n".join(parts), encoding="utf-8")
