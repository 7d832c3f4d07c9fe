from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Any, Literal, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Grid", "Path", "__version__", "check", "load", "run_command"]
__version__: str

_Cell: TypeAlias = Sequence[SupportsIndex] | NDArray[np.integer[Any]]
_CutCorners: TypeAlias = Literal["never", "one", "always"]
_StepCost: TypeAlias = Literal["enter", "mean", "area"]
_FindPath: TypeAlias = Callable[
    [NDArray[np.int64], tuple[int, int], tuple[int, int]], Iterable[Iterable[SupportsIndex]] | None
]

@final
class Path:
    @property
    def length(self) -> float: ...
    @property
    def cells(self) -> list[tuple[int, int]]: ...

@final
class Grid:
    def __new__(
        cls,
        costs: ArrayLike,
        connectivity: Literal[4, 8] = 8,
        cut_corners: _CutCorners = "never",
        *,
        step_cost: _StepCost = "enter",
        diagonal: float | None = None,
    ) -> Self: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    def path(self, start: _Cell, goal: _Cell) -> Path | None: ...
    def lengths(self, starts: ArrayLike, goals: ArrayLike) -> NDArray[np.float64]: ...
    def prepare(self, queries: int | None = None) -> None: ...
    def set_cost(self, cell: _Cell, cost: float) -> None: ...

def check(
    find_path: _FindPath,
    connectivity: Literal[4, 8] = 8,
    cut_corners: _CutCorners = "never",
    *,
    step_cost: _StepCost = "enter",
    diagonal: float | None = None,
    weighted: bool = False,
    within: float = 1.0,
    count: int = 3000,
    seed: int = 1,
) -> None: ...
def load(path: str | PathLike[str]) -> dict[str, list[dict[str, Any]]]: ...
def run_command(launcher: Sequence[str], arguments: Sequence[str]) -> int: ...
