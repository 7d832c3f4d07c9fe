import itertools

import gridrace
import numpy as np
import pytest


def finder(change=lambda costs: costs, **rules):
    def find_path(costs, start, goal):
        path = gridrace.Grid(change(costs), **rules).path(start, goal)
        return path and path.cells

    return find_path


right = finder()


def failure(find_path, **arguments):
    """The first line of the message, and the names that the rest of it defines when pasted."""
    with pytest.raises(AssertionError) as caught:
        gridrace.check(find_path, **arguments)
    first_line, pasted = str(caught.value).split("\n", 1)
    names = {"np": np}
    exec(pasted, names)  # noqa: S102
    return first_line, names


@pytest.mark.parametrize(
    "rules", [{}, {"connectivity": 4}, {"cut_corners": "one", "diagonal": 1.4, "step_cost": "mean"}]
)
def test_a_right_function_passes(rules):
    gridrace.check(finder(**rules), weighted=True, count=500, **rules)


def test_the_maps_are_as_many_as_asked_and_have_costs_only_on_request():
    def costs_seen(**arguments):
        seen = []
        gridrace.check(finder(lambda costs: seen.append(costs) or costs), count=333, **arguments)
        assert len(seen) == 333
        return set(np.concatenate([costs.ravel() for costs in seen]))

    assert costs_seen() == {0, 1}
    assert costs_seen(weighted=True) == set(range(10))


@pytest.mark.parametrize(
    ("find_path", "message", "most_cells"),
    [
        (finder(connectivity=4), "length 2, but the shortest has 1.41421356.", 4),
        (finder(cut_corners="one"), "cuts a corner", 4),
        (lambda *case: (right(*case) or [])[1:] or right(*case), "does not begin at the start", 2),
        (lambda *case: (right(*case) or [])[:-1] or right(*case), "does not end at the goal", 2),
        (lambda _, start, goal: [start, goal], "illegal", 4),
        (lambda costs, *ends: right(costs, *ends) if costs.shape[1] <= 64 else None, "found no path", 65),
        (lambda costs, start, goal: None if start == goal else right(costs, start, goal), "found no path", 1),
        (lambda *_: 1 / 0, "raised ZeroDivisionError", 2),
        (lambda *_: 7, "neither None nor a list", 2),
        (lambda _, start, __: itertools.repeat(start), "not neighbours", 2),
    ],
)
def test_a_fault_is_named_and_shrunk(find_path, message, most_cells):
    first_line, names = failure(find_path)
    assert message in first_line
    assert names["costs"].size <= most_cells


def test_the_pasted_case_shows_a_function_that_ignores_costs():
    blind = finder(lambda costs: costs > 0)
    gridrace.check(blind, count=300)
    _, names = failure(blind, weighted=True)
    case = names["costs"], names["start"], names["goal"]
    assert blind(*case) != right(*case)
    assert names["costs"].size <= 12


def test_a_bound_admits_paths_within_it_and_no_longer_ones():
    gridrace.check(finder(connectivity=4), within=1.42, count=300)
    assert "length 2" in failure(finder(connectivity=4), within=1.41)[0]


def test_ctrl_c_is_no_finding_and_no_maps_is_no_pass():
    def interrupted(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gridrace.check(interrupted)
    with pytest.raises(ValueError, match="count"):
        gridrace.check(right, count=0)
