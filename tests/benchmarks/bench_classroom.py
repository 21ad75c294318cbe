"""Setting and marking a class. No other toolkit has a peer for it."""

import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

import openpyxl

import shapgame as sg
from tests.benchmarks.harness import Row, seconds

CONCEPTS = "shapley,core,nucleolus"


def hand_in(solutions, answers):
    """Every second student has a wrong number, and so gets a worked solution as feedback."""
    answers.mkdir()
    for k, path in enumerate(sorted(solutions.iterdir())):
        book = openpyxl.load_workbook(path)
        for label, cell in book.active.iter_rows(max_col=2):
            if k % 2 and label.value == "A":
                cell.value = "999"
        book.save(answers / path.name)


def a_class(students):
    """Return the seconds to set and to mark, and the peak memory in MB."""
    with tempfile.TemporaryDirectory() as folder:
        roster, week, answers = (Path(folder, name) for name in ("roster.csv", "week", "answers"))
        roster.write_text("id,name\n" + "".join(f"{k:05},Student {k}\n" for k in range(students)))
        start = time.perf_counter()
        sg.assign(roster, week, CONCEPTS)
        setting = time.perf_counter() - start
        hand_in(week / "solutions", answers)
        start = time.perf_counter()
        assert len(sg.mark(week, answers).marked) == students
        marking = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return setting, marking, peak / (1e6 if sys.platform == "darwin" else 1e3)


def measured(students):
    with multiprocessing.get_context("spawn").Pool(1) as pool:  # so that the peak is its own
        return pool.apply(a_class, [students])


def rows(options):
    setting, marking, memory = measured(500)
    both = setting + marking
    yield Row("assign, 500 students with three questions", setting)
    yield Row("mark them, half with slips", marking)
    yield Row("assign and mark, 500 students", both, "a minute", 60.0, 1)
    yield Row("peak memory, 500 students", memory, unit="MB")
    if not options.quick:
        setting, marking, more = measured(5_000)
        linear = "ten times that of 500"
        yield Row("assign and mark, 5,000 students", setting + marking, linear, 10 * both, 0.9)
        yield Row("peak memory, 5,000 students", more, linear, 10 * memory, 0.9, "MB")
    yield Row("a Moodle bank of 100 variants", seconds(lambda: sg.question_bank(100)))
