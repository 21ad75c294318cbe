import pytest

from shapgame.cli import main


@pytest.fixture
def run(capsys):
    """Run the command, and return its status, output and error output."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code, *capsys.readouterr()

    return run
