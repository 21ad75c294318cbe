"""Files that the first release's `write_game` saved, in `saved/`. Every later one opens them."""

from pathlib import Path

import pytest

import shapgame as sg

GAMES = {
    "plain": sg.Game.from_array([5, 3, 10, 2, 8, 7, 15], "ABC", order="binary"),
    "awkward": sg.Game.from_array(
        [7, "-1/3", "9/8", 2**53 + 1, 800, "0.1", "2.5", "1/1024"],
        ["Cost (USD)", "=Jörg", "R&D, さん"],
        order="binary",
        cost=True,
    ),
    "digits": sg.Game.from_array([1, 2, "1.125"], ["1", "2"], order="binary"),
}
# An equation cannot hold a name with an equals sign, so that file was refused.
FILES = [
    name + suffix
    for name in GAMES
    for suffix in (".json", ".csv", ".tsv", ".md", ".txt", ".xlsx")
    if name + suffix != "awkward.txt"
]


@pytest.mark.parametrize("name", FILES)
def test_what_the_first_release_saved_opens_whole(name):
    path = Path(__file__).parent / "saved" / name
    game = sg.read_game(path)
    assert (game, game.players) == (GAMES[path.stem], GAMES[path.stem].players)
