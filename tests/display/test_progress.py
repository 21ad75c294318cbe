import IPython.display
import rich.console

from shapgame.display import progress


def test_a_notebook_gets_a_bar_that_is_taken_away_at_the_end(monkeypatch):
    shown = []

    class Handle:
        def update(self, bundle, raw):
            shown.append(bundle.get("text/html"))

    seconds = iter(range(0, 100, 2))
    monkeypatch.setattr(progress, "monotonic", lambda: next(seconds))
    monkeypatch.setattr(rich.console, "_is_jupyter", lambda: True)
    monkeypatch.setattr(IPython.display, "display", lambda *_, **__: Handle())
    with progress.Progress() as job:
        for share in (0.25, 0.001, 0.25):
            job.advance(share)
    assert [html and html[-3:] for html in shown] == ["25%", "50%", None]
