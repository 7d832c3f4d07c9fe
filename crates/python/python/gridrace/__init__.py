"""Fast shortest paths on grids, a check for your own pathfinder, and the results of `gridrace bench`."""

from gridrace._gridrace import Grid, Path, __version__, check, load

__all__ = ["Grid", "Path", "__version__", "check", "load"]
