"""A fabric, and its parts as arrays."""

from __future__ import annotations

import html
import json
from collections.abc import Callable
from functools import cached_property
from typing import Any

from . import _core
from ._calls import call
from ._results import Array, Columns, FilePath, as_array, columns_of, optional_module, text_of

MAX_NODES_IN_NOTEBOOK = 20_000


class Page(str):
    """A report as HTML that works offline. A notebook shows it."""

    def __repr__(self) -> str:
        return f"<weft.Page of {len(self)} characters>"

    def _repr_html_(self) -> str:
        return (f'<iframe sandbox="allow-scripts allow-downloads" srcdoc="{html.escape(self)}" '
                'style="width: 100%; height: 760px; border: 0"></iframe>')


class Fabric:
    """A network that never changes. `load`, `from_networkx` and `fail` make one.

    Its parts are tables of read-only arrays, which refer to each other by row. -1 stands for no row.
    """

    def __init__(self, handle: _core.Fabric, path: FilePath = "") -> None:
        if not isinstance(handle, _core.Fabric):
            raise TypeError("weft.load and weft.from_networkx make a Fabric")
        self._handle = handle
        self._path = path  # of its file or folder, which may hold counters and tables too

    @property
    def name(self) -> str:
        return text_of(self._handle.name)

    @property
    def switch_count(self) -> int:
        return self._handle.counts[0]

    @property
    def host_count(self) -> int:
        """Cabled ports of adapters."""
        return self._handle.counts[1]

    @property
    def channel_count(self) -> int:
        return self._handle.counts[2]

    @cached_property
    def _tables(self) -> _core.Outcome:
        return call("fabric_tables", {}, [self._handle])

    @cached_property
    def _texts(self) -> dict[str, Array]:
        numpy = optional_module("numpy")
        return {key: numpy.array(texts, dtype=object) for key, texts in json.loads(self._tables.json).items()}

    def _table(self, name: str, /, **texts: Array) -> Columns:
        for column in texts.values():
            column.flags.writeable = False
        return Columns(texts | columns_of(self._tables, name))

    @cached_property
    def nodes(self) -> Columns:
        """Every device: `name`, `kind`, `guid`, its number of `ports`, and its row as a `switch`."""
        return self._table("nodes", name=self._texts["names"], kind=self._texts["kinds"])

    @cached_property
    def cables(self) -> Columns:
        """Every cable: the nodes `source` and `target`, `source_port`, `target_port` and `gbps`."""
        return self._table("cables")

    @cached_property
    def switches(self) -> Columns:
        """In the order of their GUIDs: `name`, `node`, `guid`, `lid`, and their `ports` and `hosts`."""
        return self._table("switches", name=self.nodes.name[self._table("switches").node])

    @cached_property
    def channels(self) -> Columns:
        """Both directions of each cable between switches: the switches `source` and `target`, the source's
        `port`, the `reverse` channel, `rate` and `gbps`."""
        return self._table("channels", rate=self._texts["rates"])

    @cached_property
    def destinations(self) -> Columns:
        """Every LID: `lid`, its `node` with that node's `name` and `port`, `is_host`, and the `switch` and
        `switch_port` that lead to it."""
        return self._table("destinations", name=self.nodes.name[self._table("destinations").node])

    @cached_property
    def distances(self) -> Array:
        """`distances[a, b]` is the fewest hops between two switches, or -1 if no path joins them."""
        return as_array(call("distances", {}, [self._handle]).arrays["hops"])

    def to_networkx(self, adapters: bool = False) -> Any:
        """A MultiGraph of the switches, numbered as in `switches`, with their `name` and `hosts`.

        An edge has a `rate`, and its key is one of its two channels. With `adapters`, the graph is Weft's
        GraphML export, from which `from_networkx` makes the same nodes, ports and LIDs again.
        """
        networkx = optional_module("networkx")
        if adapters:
            export = call("convert", {"to": "graphml"}, [self._handle]).text
            return networkx.parse_graphml(text_of(export), force_multigraph=True)
        graph, channels = networkx.MultiGraph(name=self.name), self.channels
        for number, (name, hosts) in enumerate(zip(self.switches.name, self.switches.hosts.tolist())):
            graph.add_node(number, name=name, hosts=hosts)
        for number, (source, target) in enumerate(zip(channels.source.tolist(), channels.target.tolist())):
            if number < channels.reverse[number]:
                graph.add_edge(source, target, number, rate=channels.rate[number])
        return graph

    def __repr__(self) -> str:
        return (f"<weft.Fabric {self.name}: {self.switch_count} switches, {self.host_count} hosts, "
                f"{self.channel_count // 2} switch cables>")

    def _repr_html_(self) -> str | None:
        if not 0 < self.switch_count + self.host_count <= MAX_NODES_IN_NOTEBOOK:
            return None
        return Page(text_of(call("page", {}, [self._handle]).text))._repr_html_()

    def __reduce__(self) -> tuple[Callable[..., Fabric], tuple[bytes, FilePath]]:
        return _from_json, (call("convert", {"to": "json"}, [self._handle]).text, self._path)


def _from_json(text: bytes, path: FilePath) -> Fabric:
    return Fabric(call("from_json", data=[text]).fabric, path)
