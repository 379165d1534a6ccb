#!/usr/bin/env python3
"""Time one bulk walk against Weft and against snmpsim, then serve and discover thousands of switches.

    bench/peer_snmpsim.py [--agents 5000]

Both servers get the same snmprec file, an emulated core switch, and must give snmpbulkwalk the same values.
The second part reports the peak memory of one `weft discover eth --emulate`, which holds the agents, the
collector and the rules. Everything listens on loopback.
"""
import argparse
import contextlib
import json
import os
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BUILD_FOLDER = Path(os.environ.get("WEFT_BUILD_DIR", Path(__file__).resolve().parents[1] / "build"))
SNMP_FLAGS = ["-m", "", "--clientaddr=127.0.0.1", "-v2c", "-c", "public", "-On"]
FAN_OUT = 70


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def serving(command: list[str], endpoint: str) -> Iterator[None]:
    """Runs a server, and waits until it answers."""
    with tempfile.TemporaryFile("w+") as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            probe = ["snmpgetnext", *SNMP_FLAGS, "-t", "0.2", "-r", "0", endpoint, ".1"]
            deadline = time.monotonic() + 60
            while subprocess.run(probe, capture_output=True).returncode != 0:
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    sys.exit(f"{command[0]} does not answer:\n{log.read()[-2000:]}")
            yield
        finally:
            server.terminate()


def timed_walk(endpoint: str, runs: int) -> tuple[float, list[str]]:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(["snmpbulkwalk", *SNMP_FLAGS, "-Cr50", "-t", "10", endpoint, ".1"],
                              capture_output=True, text=True, check=True)
        times.append(time.perf_counter() - start)
    lines = [line for line in done.stdout.splitlines() if "No more variables" not in line]
    return statistics.median(times), lines


def compare_walks(options: argparse.Namespace, folder: Path) -> None:
    subprocess.run([options.weft, "snmp", "export", options.fabric, "--out", folder / "all"],
                   stdout=subprocess.DEVNULL, check=True)
    (folder / "data").mkdir()
    (folder / "cache").mkdir()
    (folder / "cache").chmod(0o777)
    record = folder / "data" / "public.snmprec"
    shutil.copy(max((folder / "all").iterdir(), key=lambda path: path.stat().st_size), record)

    port = free_port()
    own_addresses = re.findall(r"^1\.3\.6\.1\.2\.1\.4\.20\.1\.1\.(127[.\d]+)", record.read_text(), re.M)
    endpoint = f"{own_addresses[0]}:{port}"
    with serving([options.weft, "snmp", "replay", str(record), f"--snmp-port={port}"], endpoint):
        ours, our_lines = timed_walk(endpoint, options.runs)
    endpoint = f"127.0.0.1:{free_port()}"
    user = ["--process-user=nobody", "--process-group=nogroup"] if os.getuid() == 0 else []
    with serving(["snmpsimd", f"--data-dir={record.parent}", f"--cache-dir={folder / 'cache'}", "--v2c-arch",
                  f"--agent-udpv4-endpoint={endpoint}", "--logging-method=null", *user], endpoint):
        theirs, their_lines = timed_walk(endpoint, options.runs)
    if our_lines != their_lines:
        sys.exit("the two servers gave different values")
    values = len(record.read_text().splitlines())
    print(f"snmpbulkwalk of {values:,} values: Weft {ours:.3f} s ({values / ours:,.0f} a second), "
          f"snmpsim {theirs:.2f} s ({values / theirs:,.0f} a second), ratio {theirs / ours:.0f}")


def switch_tree(switches: int, hosts_each: int) -> dict[str, Any]:
    """A fabric whose Ethernet is a tree of managed switches, each with some hosts."""
    devices: list[dict[str, Any]] = []
    links = []

    def mac(number: int, port: int) -> str:
        return f"02{number + 1:08x}{port:02x}"

    def plug(number: int) -> dict[str, str]:
        ports = devices[number]["ports"]
        ports.append({"name": f"Eth1/{len(ports) + 1}", "mac": mac(number, len(ports) + 1)})
        return {"device": devices[number]["name"], "port": ports[-1]["name"]}

    for number in range(switches):
        devices.append({"name": f"switch{number}", "kind": "managed_switch", "agent": True, "lldp": True,
                        "bridge_mac": mac(number, 0), "ports": [],
                        "management_ip": f"10.1.{number // 250}.{number % 250 + 1}"})
        if number > 0:
            links.append({"a": plug((number - 1) // FAN_OUT), "b": plug(number)})
    for number in range(switches * hosts_each):
        devices.append({"name": f"host{number}", "kind": "host", "ports": []})
        links.append({"a": plug(number // hosts_each), "b": plug(len(devices) - 1)})
    return {"format": "weft-fabric", "version": 1, "name": "tree", "nodes": [], "cables": [],
            "ethernet": {"devices": devices, "links": links}}


def measure_memory(options: argparse.Namespace, folder: Path) -> None:
    fabric = folder / "tree.json"
    fabric.write_text(json.dumps(switch_tree(options.agents, options.hosts_each)))
    with (folder / "result.json").open("w+") as output:
        process = subprocess.Popen([options.weft, "discover", "eth", "--emulate", fabric, "--json"],
                                   stdout=output)
        usage = os.wait4(process.pid, 0)[2]
        output.seek(0)
        result = json.load(output)
    score = result["score"]
    print(f"{result['agents']:,} agents served and discovered in {result['seconds']:.1f} s and "
          f"{usage.ru_maxrss / 1024:.0f} MiB: {score['found']:,} of {score['expected']:,} links, "
          f"{score['wrong']} wrong")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--weft", default=str(BUILD_FOLDER / "weft"))
    parser.add_argument("--fabric", default="chebyshev", help="whose largest agent is walked")
    parser.add_argument("--runs", type=int, default=3, help="walks of each server; the median counts")
    parser.add_argument("--agents", type=int, default=5000)
    parser.add_argument("--hosts-each", type=int, default=8)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)  # snmpsim gives up root
        compare_walks(options, Path(name))
        measure_memory(options, Path(name))


if __name__ == "__main__":
    main()
