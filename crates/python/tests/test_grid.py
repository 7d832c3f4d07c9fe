import math
import multiprocessing
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gridrace
import numpy as np
import pytest

PILLAR = [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
RANDOM = np.random.default_rng(1)


def test_the_readme_runs(capsys):
    [code] = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[3] / "README.md").read_text(), re.DOTALL)
    exec(code, {})  # noqa: S102
    assert capsys.readouterr().out.strip() == code.rsplit("# ", 1)[1].strip()


@pytest.mark.parametrize(
    ("rules", "length"),
    [
        ({}, 4),
        ({"connectivity": 4}, 4),
        ({"cut_corners": "one"}, 2 + math.sqrt(2)),
        ({"cut_corners": "always", "diagonal": 1.5}, 3.5),
    ],
)
def test_the_rules_decide_the_length(rules, length):
    path = gridrace.Grid(PILLAR, **rules).path((0, 0), (2, 2))
    assert (path.length, path.cells[0], path.cells[-1]) == (pytest.approx(length), (0, 0), (2, 2))


def test_a_step_pays_for_the_cell_that_it_enters_and_cells_are_rows_and_columns():
    grid = gridrace.Grid([[5, 2, 0.25]])
    assert grid.shape == (1, 3)
    assert grid.path([0, 0], np.array([0, 2])).cells == [(0, 0), (0, 1), (0, 2)]
    assert grid.lengths([(0, 0), (0, 2), (0, 1)], [(0, 2), (0, 0), (0, 1)]).tolist() == [2.25, 7, 0]
    assert gridrace.Grid([[5, 2]], step_cost="mean").path((0, 0), (0, 1)).length == 3.5
    grid.set_cost((0, 1), 0)
    assert grid.path((0, 0), (0, 2)) is None
    assert grid.path((0, 1), (0, 1)) is None
    assert grid.lengths([(0, 0)], [(0, 2)]).tolist() == [math.inf]
    assert grid.lengths([], []).shape == (0,)


def test_any_type_and_layout_of_an_array_gives_the_same_lengths():
    costs = RANDOM.integers(0, 5, (9, 14))
    starts, goals = RANDOM.integers(0, costs.shape, (2, 300, 2))
    expected = gridrace.Grid(costs).lengths(starts, goals).tolist()
    wide = np.repeat(costs, 2, axis=1)
    alike = [costs.tolist(), np.asfortranarray(costs), wide[:, ::2], np.where(costs, costs, np.inf)]
    alike.append(np.ma.array(np.maximum(costs, 1), mask=costs == 0))
    for own in alike + [costs.astype(kind) for kind in ["u1", ">i4", "f2", "f4", ">f8"]]:
        assert gridrace.Grid(own).lengths(starts.astype(">u2"), np.asfortranarray(goals)).tolist() == expected


def test_threads_and_preparation_change_no_length():
    for costs in [RANDOM.random((40, 50)) > 0.2, RANDOM.random((40, 50)) + 0.01]:
        grid = gridrace.Grid(costs)
        starts, goals = RANDOM.integers(0, costs.shape, (2, 400, 2))
        with ThreadPoolExecutor(4) as threads:
            lengths = [path.length if path else math.inf for path in threads.map(grid.path, starts, goals)]
        grid.prepare()
        assert grid.lengths(starts, goals).tolist() == lengths


def pillar_lengths():
    return gridrace.Grid(PILLAR).lengths([(0, 0)] * 2, [(2, 2)] * 2).tolist()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own():
    assert pillar_lengths() == [4, 4]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(pillar_lengths).get(timeout=120) == [4, 4]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: gridrace.Grid([1, 1]), "shape"),
        (lambda _: gridrace.Grid([[1], [1, 1]]), "shape"),
        (lambda _: gridrace.Grid([[]]), "1x0"),
        (lambda _: gridrace.Grid(np.broadcast_to(1, (10**6, 10**6))), "4096"),
        (lambda _: gridrace.Grid([["1"]]), "real numbers"),
        (lambda _: gridrace.Grid([[1, math.nan]]), r"\(0, 1\) is NaN"),
        (lambda _: gridrace.Grid([[-1]]), "is -1"),
        (lambda _: gridrace.Grid(PILLAR, connectivity=6), "4 or 8"),
        (lambda _: gridrace.Grid(PILLAR, cut_corners="yes"), "never"),
        (lambda _: gridrace.Grid(PILLAR, 4, "always"), "no step is diagonal"),
        (lambda _: gridrace.Grid(PILLAR, diagonal=3), "from 1 to 2"),
        (lambda grid: grid.path((0, 0), (0, 3)), "off the grid"),
        (lambda grid: grid.path((-1, 0), (0, 0)), "from 0"),
        (lambda grid: grid.path((0.5, 0), (0, 0)), "whole numbers"),
        (lambda grid: grid.path((0, 0, 0), (0, 0)), "a cell is"),
        (lambda grid: grid.lengths([(0, 0)], [(3, 0)]), "off the grid"),
        (lambda grid: grid.lengths([(0, -1)], [(0, 0)]), "from 0"),
        (lambda grid: grid.lengths([(0.5, 0)], [(0, 0)]), "whole numbers"),
        (lambda grid: grid.lengths((0, 0), (0, 0)), "shape"),
        (lambda grid: grid.lengths([(0, 0)] * 2, [(0, 0)]), "2 starts and 1 goals"),
        (lambda grid: grid.set_cost((0, 0), math.nan), "NaN"),
        (lambda grid: grid.prepare(-1), "0 or more"),
    ],
)
def test_bad_input_is_a_value_error(call, message):
    with pytest.raises(ValueError, match=message):
        call(gridrace.Grid(PILLAR))


def test_ctrl_c_ends_a_call_that_would_take_hours():
    costs = RANDOM.integers(1, 9, (2100, 2100))
    grid, (starts, goals) = gridrace.Grid(costs), RANDOM.integers(0, 2100, (2, 100_000, 2))
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.alarm(1)
        grid.lengths(starts, goals)
    assert grid.lengths([(0, 0)], [(0, 1)]).tolist() == [costs[0, 1]]
