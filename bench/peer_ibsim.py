#!/usr/bin/env python3
"""Time a start of the emulator plus ibnetdiscover, with Weft and with ibsim, and print a Markdown table.

    bench/peer_ibsim.py capture.txt fattree:radix=24,levels=3
    bench/peer_ibsim.py fattree:radix=54,levels=3 --clients 64 --engine ftree

ibsim has no subnet manager. Weft's routes on demand, which ibnetdiscover does not make, unless --engine
names another than the default. Each discovery is checked with `weft diff`. "waits" counts the times
that Weft or the tool went to sleep.

With --clients, only Weft runs, as ibsim takes ten: that many tools stay connected, each at a node of its
own, and ibnetdiscover runs meanwhile. Both emulators listen on private Unix sockets only.
"""
import argparse
import contextlib
import os
import re
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarking import BUILD_FOLDER, POLL_SECONDS, print_row, running, simulated, weft


def run_to_file(command: list[str], output: Path, settings: dict[str, str]) -> None:
    environment = os.environ | {"PATH": os.environ.get("PATH", "") + ":/usr/sbin"} | settings
    with output.open("w") as file:
        subprocess.run(command, cwd=output.parent, env=environment, stdout=file, check=True)


def require_same(options: argparse.Namespace, topology: Path, found: Path) -> None:
    if subprocess.run([options.weft, "diff", topology, found], stdout=subprocess.DEVNULL).returncode != 0:
        sys.exit("ibnetdiscover did not find the fabric that was served")


def engine_flags(options: argparse.Namespace) -> list[str]:
    return ["--threads", str(options.threads), *(["--engine", options.engine] if options.engine else [])]


def waits_so_far() -> int:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_nvcsw


def time_weft(options: argparse.Namespace, topology: Path) -> tuple[float, int]:
    found, start, earlier = topology.with_name("found.txt"), time.monotonic(), waits_so_far()
    command = [options.weft, "exec", str(topology), *engine_flags(options), "--", "ibnetdiscover"]
    run_to_file(command, found, {})
    seconds, waits = time.monotonic() - start, waits_so_far() - earlier
    require_same(options, topology, found)
    return seconds, waits


def time_ibsim(topology: Path) -> float:
    start = time.monotonic()
    with simulated(topology, topology.parent) as attach:
        run_to_file(["ibnetdiscover"], topology.with_name("found.txt"), attach)
        return time.monotonic() - start


def compare(options: argparse.Namespace, topology: Path) -> list[str]:
    runs = [(*time_weft(options, topology), time_ibsim(topology)) for _ in range(options.repeat)]
    ours, waits, theirs = (statistics.median(times) for times in zip(*runs))
    return [f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}", f"{waits:,.0f}"]


def crowd(options: argparse.Namespace, topology: Path) -> list[str]:
    folder, start = topology.parent, time.monotonic()
    socket = folder / "socket"
    hosts = re.findall(r"^caguid=(0x\w+)", topology.read_text(), re.MULTILINE)[:options.clients]
    if len(hosts) < options.clients:
        sys.exit(f"the fabric has only {len(hosts)} adapters")
    with contextlib.ExitStack() as stack:
        serve = ["env", options.weft, "serve", str(topology), "--socket", str(socket), *engine_flags(options)]
        server = stack.enter_context(running(serve, folder, {}))
        while "socket " not in (folder / "env.out").read_text():
            if server.poll() is not None:
                sys.exit((folder / "env.out").read_text())
            time.sleep(POLL_SECONDS)
        started = time.monotonic() - start

        attach = [options.weft, "exec", str(socket)]
        clients = [subprocess.Popen([*attach, "--attach", host, "--", "ibping", "-S"]) for host in hosts]
        for client in clients:
            stack.callback(client.wait)
            stack.callback(client.terminate)
        start = time.monotonic()
        run_to_file([*attach, "--", "ibnetdiscover"], folder / "found.txt", {})
        discovered = time.monotonic() - start
        require_same(options, topology, folder / "found.txt")

        def answers(host: str) -> bool:
            lid = subprocess.check_output([*attach, "--attach", host, "--", "ibaddr", "-L"]).split()[2]
            return b" 1 received" in subprocess.check_output([*attach, "--", "ibping", "-fc1", lid.decode()])

        answering = sum(answers(host) for host in hosts)
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
    return [f"{started:.1f}", f"{discovered:.1f}", f"{answering} of {len(hosts)}", f"{int(peak) // 1024:,}"]


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))  # so that the emulators are stopped too
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fabrics", nargs="+", metavar="FABRIC", help="a fabric file or spec")
    parser.add_argument("--weft", default=str(BUILD_FOLDER / "weft"), help="the command")
    parser.add_argument("--engine", help="for Weft's subnet manager; its default by default")
    parser.add_argument("--threads", type=int, default=2, help="for Weft (2)")
    parser.add_argument("--repeat", type=int, default=3, help="take the median of this many runs (3)")
    parser.add_argument("--clients", type=int, default=0, help="serve this many tools at once instead")
    options = parser.parse_args()
    options.weft = os.path.abspath(options.weft)
    columns = (["start s", "ibnetdiscover s", "clients that answer", "server MB"] if options.clients
               else ["Weft s", "ibsim s", "ratio", "Weft waits"])
    print_row(["fabric", *columns])
    print_row(["---"] * (len(columns) + 1))
    with tempfile.TemporaryDirectory(prefix="weft-peer-") as folder:
        topology = Path(folder) / "fabric.txt"
        for fabric in options.fabrics:
            weft(options, "convert", fabric, "--to", "ibnetdiscover", "-o", topology)
            label = Path(fabric).stem if Path(fabric).exists() else fabric
            print_row([label, *(crowd if options.clients else compare)(options, topology)])


if __name__ == "__main__":
    main()
