"""Weft: a fabric simulator and routing test harness for supercomputer networks.

    fabric = weft.load("torus:dims=6x6x6,hosts=4")
    routing = weft.route(fabric, engine="weave", lanes=4)
    print(weft.verify(fabric, routing).ebb)

A function has its command's flags as keywords, and its result has the keys of that command's JSON.
"""

from . import _core
from ._commands import (assign_lanes, compare, convert, diagnose, discover_walks, engines, fail,
                        from_networkx, info, load, nccl, osu, page, plan, read_routing, repair, route, sweep,
                        trace, traffic, verify, write_routing)
from ._engines import Engine
from ._errors import Error, InputError, InputWarning, JobFailure
from ._fabric import Fabric, Page
from ._results import Array, Columns, Paths, Record, Result, Verdict
from ._routing import NO_ROUTE, Routing, blank_table

__version__ = _core.version

__all__ = [
    "NO_ROUTE", "Array", "Columns", "Engine", "Error", "Fabric", "InputError", "InputWarning", "JobFailure",
    "Page", "Paths", "Record", "Result", "Routing", "Verdict", "assign_lanes", "blank_table", "compare",
    "convert", "diagnose", "discover_walks", "engines", "fail", "from_networkx", "info", "load", "nccl",
    "osu", "page", "plan", "read_routing", "repair", "route", "sweep", "trace", "traffic", "verify",
    "write_routing",
]

for _error in Error, InputError, InputWarning, JobFailure:
    _error.__module__ = __name__  # as a traceback names them
