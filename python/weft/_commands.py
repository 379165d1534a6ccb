"""The functions that stand for commands. The build writes their stubs, with every keyword."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _core
from ._calls import call
from ._engines import AnyEngine, running_options
from ._errors import InputError
from ._fabric import Fabric, Page
from ._keywords import fields_of, takes_keywords
from ._results import FilePath, Record, Result, Verdict, columns_of, text_of
from ._routing import Routing, table_bytes


def _fabric(given: Fabric | FilePath) -> Fabric:
    if isinstance(given, (str, os.PathLike)):
        return load(given)
    if not isinstance(given, Fabric):
        raise TypeError(f"expected a Fabric, a spec or a path, found {type(given).__name__}")
    return given


def _routed(given: Routing | None) -> _core.Routed | None:
    if given is not None and not isinstance(given, Routing):
        raise TypeError(f"expected a Routing, found {type(given).__name__}")
    return None if given is None else given._routed


def _on(operation: str, fabric: Fabric | FilePath, options: Mapping[str, object],
        routing: Routing | None = None, data: Iterable[FilePath | bytes] = ()) -> _core.Outcome:
    return call(operation, options, [_fabric(fabric)._handle], _routed(routing), data)


def load(spec: FilePath) -> Fabric:
    """Generates or reads a fabric, as in "torus:dims=6x6,hosts=4", "site.txt" or "site.txt:fail_links=2%"."""
    outcome = call("load", data=[os.fsdecode(spec)])
    return Fabric(outcome.fabric, os.fsdecode(outcome.text))


def from_networkx(graph: Any, hosts: int | None = None, name: str | None = None) -> Fabric:
    """A fabric with a switch for each node of the graph, and a cable for each edge.

    Each switch gets `hosts` hosts, unless it has an attribute `hosts`; the default is 1, or 0 if any node has
    hosts. Nodes may also have `name`, `kind`, `ports` and `coordinates`, and edges `count`, `rate`,
    `source_port` and `target_port`. Opposite edges of a directed graph are one cable.
    """
    if not hasattr(graph, "is_directed"):
        raise TypeError(f"expected a networkx graph, found {type(graph).__name__}")
    for a, b, own in graph.edges(data=True):
        if not graph.is_directed() and a != b and own.get("source_port") != own.get("target_port"):
            raise InputError(f"the edge between {a} and {b} has ports, but an undirected graph forgets "
                             "which end is the source; use a DiGraph or a MultiDiGraph")

    def texts(attributes: Mapping[object, object]) -> dict[str, str]:
        return {str(key): ",".join(map(str, value)) if isinstance(value, (tuple, list)) else str(value)
                for key, value in attributes.items() if value is not None}

    numbers = {node: number for number, node in enumerate(graph)}
    names = [str(own.get("name", own.get("label", node))) for node, own in graph.nodes(data=True)]
    if len(set(names)) < len(names):  # Then they are classes, as in GraphML.
        names = [*map(str, graph)]
    plain = {"name": str(name or graph.name or "graph"), "family": str(graph.graph.get("family", "")),
             "directed": graph.is_directed(),
             "nodes": [[called, texts(own)] for called, own in zip(names, graph.nodes.values())],
             "edges": [[numbers[a], numbers[b], texts(own)] for a, b, own in graph.edges(data=True)]}
    return Fabric(call("from_graph", {"hosts": hosts}, data=[json.dumps(plain).encode()]).fabric)


@takes_keywords("fail")
def fail(fabric: Fabric | FilePath, **options: object) -> Fabric:
    """The fabric after failures, as the keys `fail`, `fail_links` and `fail_switches` of a spec give it."""
    fabric = _fabric(fabric)
    keys = {"links": "fail_links", "switches": "fail_switches", "seed": "fail_seed",
            "keep_connected": "keep_connected"}
    settings = [f"{keys[key]}={value}" for key, value in options.items() if key in keys and value is not None]
    if options.get("named") is not None:
        options["named"] = named = fields_of("fail")["named"].items_of(options["named"])
        settings.append("fail=" + "+".join(map(str, named)))
    name = fabric.name + ("," if "=" in fabric.name else ":") + ",".join(settings)
    return Fabric(_on("fail", fabric, options, data=[name if settings else fabric.name]).fabric, fabric._path)


@takes_keywords("info")
def info(fabric: Fabric | FilePath, **options: object) -> Result:
    """A fabric's counts, structure and anomalies, as `weft info` gives them."""
    return Result._of(_on("info", fabric, options))


@takes_keywords("convert")
def convert(fabric: Fabric | FilePath, to: str, **options: object) -> str:
    """The fabric in another format, as `weft convert` writes it."""
    return text_of(_on("convert", fabric, options | {"to": to}).text)


@takes_keywords("page")
def page(fabric: Fabric | FilePath, routing: Routing | None = None, **options: object) -> Page:
    """The report page of a fabric, with the verdict and loads of a routing if one is given."""
    return Page(text_of(_on("page", fabric, options, routing).text))


def engines() -> list[Record]:
    """The engines that have a name, as `weft engines` lists them."""
    return list(Result._of(call("engines")).engines)


@takes_keywords("route")
def route(fabric: Fabric | FilePath, engine: AnyEngine | None = None, **options: object) -> Routing:
    """Routes a fabric. `verify` then gives the figures of `weft route`.

    Wherever an engine is named, a function or an Engine can stand too.
    """
    fabric = _fabric(fabric)
    return Routing._of(fabric, _on("route", fabric, options | {"engine": engine}))


@takes_keywords("repair")
def repair(fabric: Fabric | FilePath, earlier: Routing | FilePath, **options: object) -> Routing:
    """Repairs a routing, or a folder of tables, for a fabric that has changed, as `weft route --from` does.

    The engine routes from scratch only if there is no repair. `verify` also judges the change-over.
    """
    fabric = _fabric(fabric)
    if isinstance(earlier, Routing):
        return Routing._of(fabric, _on("repair", fabric, options, earlier))
    return Routing._of(fabric, _on("repair", fabric, options, data=[Path(earlier)]))


@takes_keywords("read_routing")
def read_routing(fabric: Fabric | FilePath, tables: FilePath, **options: object) -> Routing:
    """Reads anyone's tables, as `weft check` does."""
    fabric = _fabric(fabric)
    return Routing._of(fabric, _on("read_routing", fabric, options | {"tables": tables}))


@takes_keywords("save_routing")
def write_routing(routing: Routing, out: FilePath | None = None, **options: object) -> None:
    """Writes what `weft route --out` does. Raises JobFailure where that command would write nothing."""
    if out is None and options.get("write_certificate") is None:
        raise TypeError("give out or write_certificate")
    call("save_routing", options | {"out": out}, routed=_routed(routing))


@takes_keywords("assign_lanes")
def assign_lanes(fabric: Fabric, table: Any, **options: object) -> Routing:
    """A routing with these ports, and with SLs under which no lane has a credit loop, as dfsssp finds them.

    Inside an engine, the keywords default to that engine's options. Raises JobFailure if the lanes are not
    enough.
    """
    running = running_options.get(Record())
    options |= {key: running.get(key) for key in ("lanes", "spread_lanes") if options.get(key) is None}
    ports = table_bytes(fabric, table, "table")
    return Routing._of(fabric, _on("assign_lanes", fabric, options, data=[ports]))


@takes_keywords("verify")
def verify(fabric: Fabric | FilePath, routing: Routing, **options: object) -> Verdict:
    """Judges a routing, as `weft route` and `weft check` do."""
    outcome = _on("verify", fabric, options, routing)
    verdict = Verdict._of(outcome)
    vars(verdict)["_buffer"] = outcome.arrays["loads"]
    return verdict


@takes_keywords("compare")
def compare(fabric: Fabric | FilePath, engines: AnyEngine | Iterable[AnyEngine] | None = None,
            **options: object) -> Result:
    """Verifies engines and tables side by side, as `weft compare` does."""
    return Result._of(_on("compare", fabric, options | {"engines": engines}))


@takes_keywords("trace")
def trace(fabric: Fabric | FilePath, source: int | str, destination: int | str,
          routing: Routing | None = None, **options: object) -> Result:
    """Follows one route between two LIDs, GUIDs or names, as `weft trace` does."""
    return Result._of(_on("trace", fabric, options, routing, [str(source), str(destination)]))


@takes_keywords("traffic")
def traffic(fabric: Fabric | FilePath, routing: Routing | None = None, **options: object) -> Result:
    """Loads a fabric with flows or packets, as `weft traffic` does.

    With `flow_rates`, each job's `flow_rates` are Columns, and -1 stands for no bottleneck.
    """
    outcome = _on("traffic", fabric, options, routing)
    result = Result._of(outcome)
    for number, job in enumerate(result.jobs if outcome.arrays else []):
        job["flow_rates"] = columns_of(outcome, str(number))
    return result


@takes_keywords("osu")
def osu(fabric: Fabric | FilePath, routing: Routing | None = None, **options: object) -> Result:
    """Predicts the OSU Micro-Benchmarks, as `weft osu` does."""
    return Result._of(_on("osu", fabric, options, routing))


@takes_keywords("nccl")
def nccl(fabric: Fabric | FilePath, routing: Routing | None = None, **options: object) -> Result:
    """Predicts the collectives of nccl-tests, as `weft nccl` does."""
    return Result._of(_on("nccl", fabric, options, routing))


@takes_keywords("sweep")
def sweep(fabrics: Fabric | FilePath | Iterable[Fabric | FilePath], **options: object) -> Result:
    """Studies fabrics and engines under failures, over many seeds, as `weft sweep` does."""
    given = [fabrics] if isinstance(fabrics, (Fabric, str, os.PathLike)) else list(fabrics)
    handles = [_fabric(one)._handle for one in given]
    names = [one.name if isinstance(one, Fabric) else os.fsdecode(one) for one in given]
    for number, one in enumerate(given):
        if isinstance(one, Fabric) and names[number] in names[:number]:
            names[number] += f"#{number + 1}"
    return Result._of(call("sweep", options, handles, data=names))


@takes_keywords("plan")
def plan(requirements: FilePath | None = None, **options: object) -> Result:
    """Finds, prices and judges designs, as `weft plan` does. Keywords override the file of requirements."""
    return Result._of(call("plan", options, data=[] if requirements is None else [requirements]))


@takes_keywords("diagnose")
def diagnose(fabric: Fabric | FilePath, routing: Routing | None = None, **options: object) -> Result:
    """Ranks what is wrong with a fabric, as `weft diagnose` does."""
    fabric = _fabric(fabric)
    own_files = [fabric._path] if fabric._path and Path(fabric._path).exists() else []
    return Result._of(_on("diagnose", fabric, options, routing, own_files))


@takes_keywords("discover_walks")
def discover_walks(walks: FilePath, **options: object) -> Result:
    """Discovers an Ethernet network from recorded SNMP walks, as `weft discover eth --walks` does."""
    return Result._of(call("discover_walks", options, data=[walks]))
