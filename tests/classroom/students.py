"""A student who works from the workbook alone, by the definition of the Shapley value."""

import csv
from fractions import Fraction

import openpyxl

import shapgame as sg


def set_class(tmp_path, ids, *arguments, folder="week", **options):
    """Return the folder of a new assignment, and an empty one for the answers."""
    roster = tmp_path / "roster.csv"
    with roster.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "name"), *((x, f"Student {x}") for x in ids)])
    sg.assign(roster, tmp_path / folder, *arguments, **options)
    (tmp_path / "answers").mkdir(exist_ok=True)
    return tmp_path / folder, tmp_path / "answers"


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


class Workbook:
    def __init__(self, path):
        self.book = openpyxl.load_workbook(path)
        self.sheet = self.book.active

    def rows(self, question):
        """Return a question's rows by their labels."""
        found, number = {}, 0
        for label, *cells in self.sheet.iter_rows():
            number += label.value == f"Question {number + 1}"
            if number == question and label.value:
                found[label.value] = cells
        return found

    def solve(self, question, slip=False, working=True, values="ABC"):
        """Fill in the table of orders. A slip in one marginal is carried through."""
        rows = self.rows(question)
        v = {
            frozenset(k[1:-1].split(", ")): int(r[0].value) for k, r in rows.items() if k[0] == "{"
        }
        sums = dict.fromkeys("ABC", 0)
        for label in [label for label in rows if "→" in label]:
            order = label.split(" → ")
            for k, player in enumerate(order):
                marginal = v[frozenset(order[: k + 1])] - v.get(frozenset(order[:k]), 0)
                marginal += 100 * (slip and label == "C → B → A" and player == "A")
                sums[player] += marginal
                if working:
                    rows[label]["ABC".index(player)].value = str(marginal)
        for k, player in enumerate("ABC"):
            if working:
                rows["Sum"][k].value = str(sums[player])
            if player in values:
                rows[player][0].value = f"{sums[player]}/6"
        return {player: Fraction(total, 6) for player, total in sums.items()}

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.book.save(path)
