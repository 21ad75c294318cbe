"""The steps that build the site."""

import json

import pytest
from nbclient.exceptions import CellExecutionError

import shapgame as sg
from docs.tools import api, cache, concept_table, playground, tutorials


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "ROOT", tmp_path)
    monkeypatch.setattr(cache, "CACHE", tmp_path / "cache")
    (tmp_path / "shapgame").mkdir()
    (tmp_path / "pyproject.toml").touch()
    return tmp_path


def test_the_key_follows_the_library(project):
    keys = []
    for source in ["x = 1", "x = 2", "x = 1"]:
        (project / "shapgame" / "a.py").write_text(source)
        keys.append(cache.library_key())
    assert keys[0] == keys[2] != keys[1]


def test_the_cache_keeps_only_finished_products_of_the_current_key(project):
    def fail(folder):
        (folder / "half").touch()
        raise OSError

    with pytest.raises(OSError):
        cache.cached("page", "old", fail)
    old = cache.cached("page", "old", lambda folder: (folder / "whole").touch())
    assert [file.name for file in cache.cached("page", "old", fail).iterdir()] == ["whole"]
    cache.cached("page", "new", lambda folder: None)
    assert not old.exists()


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("x = 1\nprint(f(x))", "x = 1\nf(x)"),
        ("print(f'{x}')", "print(f'{x}')"),
        ("print('x', x)", "print('x', x)"),
        ("for x in y:\n    print(x)", "for x in y:\n    print(x)"),
    ],
)
def test_a_closing_print_becomes_a_rich_display(source, shown):
    assert tutorials.without_last_print(source) == shown


def test_a_hidden_assert_that_fails_stops_the_build(tmp_path):
    script = tmp_path / "01_wrong.py"
    script.write_text('# %% tags=["hidden"]\nassert 38 / 6 == 6.5\n')
    with pytest.raises(CellExecutionError, match="AssertionError"):
        tutorials.publish(script, tmp_path)


def test_every_public_name_is_on_an_api_page():
    pages = "\n".join(api.page(*entry) for entry in api.PAGES.values())
    listed = {line.rpartition(".")[2] for line in pages.splitlines() if line.startswith(":::")}
    public = {name for name in dir(sg) if callable(getattr(sg, name)) and name[0] != "_"}
    assert public - listed == set()


@pytest.mark.parametrize(
    "change", [{"players": ["A"], "values": ["1"]}, {"values": ["1"] * 8}, {"method": "guess"}]
)
def test_the_playground_refuses_a_broken_link(change):
    form = playground.first_state()["game"]["form"]
    reply = json.loads(playground.respond("load", json.dumps([form | change])))
    assert (list(reply["errors"]), reply["form"]) == (["link"], form)


def test_the_page_of_concepts_lists_the_catalogue_as_it_is():
    written = concept_table.PAGE.read_text(encoding="utf-8")
    assert written == concept_table.page(), "run python -m docs.tools.concept_table"
