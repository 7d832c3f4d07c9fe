import json
import subprocess
import sysconfig
from pathlib import Path

import gridrace
import pandas as pd
import pytest

CLI = Path(__file__).parents[2] / "bench-cli"


def run(folder, *arguments):
    command = Path(sysconfig.get_path("scripts")) / "gridrace"
    return subprocess.run([command, *arguments], cwd=folder, capture_output=True, text=True, check=False)


def test_the_command_runs_other_programs_and_gives_its_exit_code(tmp_path):
    (tmp_path / "gridrace.py").write_text("raise SystemExit('a file of the user stood in for the module')")
    sample = CLI / "samples/crate-sample-1.in"
    assert run(tmp_path, "stress", sample, "--program", "echo 16").returncode == 0
    wrong = run(tmp_path, "stress", sample, "--program", "echo 15")
    assert (wrong.returncode, "wrong answer" in wrong.stdout) == (1, True)
    assert run(tmp_path, "--version").stdout == f"gridrace {gridrace.__version__}\n"
    assert run(tmp_path, "no-such-verb").returncode == 2


def test_saved_results_load_as_data_frames(tmp_path):
    flags = "--puzzle crate --family maze --size 9 --count 3 --engine astar,bucket --samples 1 --per-board"
    assert run(tmp_path, "bench", *flags.split(), "--save", "race.json").returncode == 0
    tables = {name: pd.DataFrame(rows) for name, rows in gridrace.load(tmp_path / "race.json").items()}
    assert [len(table) for table in tables.values()] == [2, 6, 1, 0, 0]
    totals = tables["per_board"].groupby("engine")["expanded"].sum()
    assert totals.to_dict() == tables["results"].set_index("engine")["expanded"].to_dict()


def test_the_first_format_loads_and_a_bad_file_is_refused(tmp_path):
    fixture, other = CLI / "tests/cases/format-1.json", tmp_path / "other.json"
    saved = json.loads(fixture.read_text())
    assert [row["engine"] for row in gridrace.load(str(fixture))["results"]] == [
        row["engine"] for row in saved["results"]
    ]
    with pytest.raises(FileNotFoundError):
        gridrace.load(other)
    other.write_text("{}")
    with pytest.raises(ValueError, match="damaged"):
        gridrace.load(other)
    other.write_text(json.dumps(saved | {"partial": True}))
    with pytest.warns(UserWarning, match="partial"):
        gridrace.load(other)
