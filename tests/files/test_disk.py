"""Bytes to text, and files that must not be replaced."""

import warnings

import pytest

import shapgame as sg


def saved(tmp_path, encoding, a="A", b="B", money="{}", header="Coalition;value"):
    rows = ((a, 5), (b, 3), (f"{a}+{b}", 10))
    text = "\n".join([header, *(f"{S};{money.format(v)}" for S, v in rows)])
    (tmp_path / "g.csv").write_bytes(text.encode(encoding))
    return tmp_path / "g.csv"


@pytest.mark.parametrize("money", ["£{}", "€{}", "{} €"])
def test_windows_money_needs_no_option(tmp_path, money):
    with warnings.catch_warnings(action="error"):
        game = sg.read_game(saved(tmp_path, "cp1252", money=money))
    assert game == sg.Game({"A": 5, "B": 3, "A,B": 10})


@pytest.mark.parametrize(
    ("encoding", "names", "header"),
    [
        ("cp1252", ("Åsa", "Bob"), "Coalition;value"),
        ("cp932", ("Aさん", "Bさん"), "チーム;成果"),
        ("gb18030", ("张三", "李四"), "联盟;收益"),
        ("cp949", ("철수", "영희"), "연합;가치"),
    ],
)
def test_a_guessed_encoding_is_named(tmp_path, encoding, names, header):
    with pytest.warns(UnicodeWarning, match=encoding):
        assert sg.read_game(saved(tmp_path, encoding, *names, header=header)).players == names


@pytest.mark.parametrize(
    ("encoding", "names"), [("cp1251", ("Анна", "Борис")), ("cp1250", ("Łukasz", "Jiří"))]
)
def test_a_stated_encoding(tmp_path, encoding, names):
    path = saved(tmp_path, encoding, *names)
    with warnings.catch_warnings(action="error"):
        assert sg.read_game(path, encoding=encoding).players == names
    with pytest.raises(sg.InputError, match="line 2: this is not utf-8"):
        sg.read_game(path, encoding="utf-8")


@pytest.mark.parametrize("encoding", ["klingon", "base64", 5])
def test_what_is_no_encoding(tmp_path, encoding):
    with pytest.raises(sg.InputError, match="no encoding"):
        sg.read_game(saved(tmp_path, "utf-8"), encoding=encoding)


def test_the_only_letter_that_shows_the_encoding_may_come_late(tmp_path):
    (tmp_path / "g.csv").write_text("# padding\n" * 30_000 + "é,1\nB,2\né+B,4", encoding="utf-8")
    assert sg.read_game(tmp_path / "g.csv").players == ("é", "B")


def test_a_read_only_file_is_not_replaced(tmp_path, work_game):
    path = tmp_path / "g.csv"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(sg.FileError, match="read-only"):
        sg.write_game(work_game, path)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("g.csv", "old")]
