from functools import partialmethod

import IPython.display
import ipywidgets
import rich.console
import rich.progress

from shapgame.display import progress


def test_a_notebook_gets_a_bar_that_is_taken_away_at_the_end(monkeypatch):
    shown = []
    seconds = iter(range(0, 100, 2))
    monkeypatch.setattr(progress, "monotonic", lambda: next(seconds))
    monkeypatch.setattr(rich.console, "_is_jupyter", lambda: True)
    monkeypatch.setattr(IPython.display, "display", shown.append)
    at_once = partialmethod(rich.progress.Progress.update, refresh=True)  # and not on its timer
    monkeypatch.setattr(rich.progress.Progress, "update", at_once)
    with progress.Progress() as work:
        work.advance(0.25)
        widget = shown[0]
        assert isinstance(widget, ipywidgets.Output) and widget.comm is not None
        work.advance(0.25)
    assert any("Explaining" in frame.text and "50%" in frame.text for frame in shown[1:])
    assert widget.comm is None  # it is closed


def test_workers_that_are_slow_to_start_do_not_make_a_job_look_long(monkeypatch, caplog):
    seconds = iter([0, 40, 44, 48])  # 40 to start, and then 4 for each tenth of the job
    monkeypatch.setattr(progress, "monotonic", lambda: next(seconds))
    with progress.Progress("Do less.") as work:
        work.forget_pace()
        for _ in range(3):
            work.advance(0.1)
    assert not caplog.records
