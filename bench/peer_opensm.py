#!/usr/bin/env python3
"""Route fabrics with Weft and with OpenSM on ibsim, and print a Markdown table of both.

    bench/peer_opensm.py fattree:radix=24,levels=3 capture.txt --engines sssp,dfsssp,weave=dfsssp

Weft's time is its route_seconds. OpenSM's is read from its log, from the start of the engine to the engine's
last line (sssp, dfsssp, lash) or to "tables configured" (the others, which log no end), so its sweep is not
counted. `weft check` judges OpenSM's tables. The simulator listens on a private Unix socket only.
"""
import argparse
import contextlib
import functools
import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BUILD_FOLDER = Path(os.environ.get("WEFT_BUILD_DIR", Path(__file__).resolve().parents[1] / "build"))
POLL_SECONDS = 0.02
STARTED = "building routing with"
FINISHED = re.compile(r"Lanes needed|skipping deadlock removal|tables configured")
GAVE_UP = re.compile(r"No routing engine able|cannot build lid matrices|cannot build fwd tables")
CLOCK = re.compile(r"(\d\d):(\d\d):(\d\d) (\d{6})")
COLUMNS = ["fabric", "Weft", "OpenSM", "Weft s", "OpenSM s", "ratio", "lanes", "max_load", "ebb"]


@dataclass
class Result:
    seconds: float | None = None
    problem: str = ""  # why there is no time
    lanes: int | None = None
    max_load: int | None = None
    ebb: float | None = None


def weft(options: argparse.Namespace, *arguments: object) -> dict[str, Any]:
    """Runs a command. A failed job or verdict is a result; bad input ends the benchmark."""
    command = [options.weft, *arguments, "--json", "--threads", options.threads]
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.strip() or f"weft ended with status {done.returncode}")
    return dict(json.loads(done.stdout))


def run_weft(options: argparse.Namespace, fabric: str, engine: str) -> Result:
    route = ["route", fabric, "--engine", engine, "--lanes", options.lanes]
    first = weft(options, *route)
    if "error" in first:
        return Result(problem="fails")
    others = [weft(options, *route, "--bisections", 0) for _ in range(options.repeat - 1)]
    seconds = statistics.median(run["route_seconds"] for run in [first, *others])
    return Result(seconds, "", first["lanes_hosts"], first["max_load"], first["ebb"])


@contextlib.contextmanager
def running(command: list[str], folder: Path, settings: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    environment = {key: text for key, text in os.environ.items() if not key.startswith(("IBSIM_", "SIM_"))}
    environment["PATH"] = environment.get("PATH", "") + ":/usr/sbin"
    with (folder / f"{command[0]}.out").open("w") as output:
        process = subprocess.Popen(command, cwd=folder, env=environment | settings, stdin=subprocess.DEVNULL,
                                   stdout=output, stderr=subprocess.STDOUT)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def simulated(topology: Path, folder: Path) -> Iterator[dict[str, str]]:
    """Serves the fabric, and gives the environment that attaches a program to it."""
    library = next(Path("/usr/lib").glob("*/umad2sim/libumad2sim.so"), None)
    if library is None:
        sys.exit("libumad2sim.so is missing: install ibsim-utils")
    records = re.findall(r"^(Switch|Ca|Rt)\s+(\d+)", topology.read_text(), re.MULTILINE)
    limits = {"-N": len(records), "-S": sum(kind == "Switch" for kind, _ in records),
              "-P": sum(int(ports) + 1 for _, ports in records), "-L": 49151}
    sizes = [word for flag, size in limits.items() for word in (flag, str(size + 1))]
    socket = {"IBSIM_SOCKNAME": f"weft-{uuid.uuid4().hex[:12]}"}
    with running(["ibsim", "-s", "-n", *sizes, str(topology)], folder, socket) as simulator:
        while socket["IBSIM_SOCKNAME"] + ":ctl" not in Path("/proc/net/unix").read_text(errors="replace"):
            if simulator.poll() is not None:
                sys.exit("ibsim stopped:\n" + (folder / "ibsim.out").read_text(errors="replace")[-1000:])
            time.sleep(POLL_SECONDS)
        yield socket | {"LD_PRELOAD": str(library)}


def torus_description(topology: Path) -> str:
    """What torus-2QoS must be told, from the names of a generated torus of three dimensions."""
    found = re.findall(r'^Switch.*"S-(\w+)".*"sw-(\d+)-(\d+)-(\d+)"', topology.read_text(), re.MULTILINE)
    guids = {tuple(map(int, place)): guid for guid, *place in found}
    if not guids:
        sys.exit("torus-2QoS needs a fabric such as torus:dims=6x6x6")
    sizes = " ".join(str(last + 1) for last in max(guids))
    steps = {"xp": (1, 0, 0), "yp": (0, 1, 0), "zp": (0, 0, 1)}
    links = [f"{way}_link 0x{guids[0, 0, 0]} 0x{guids[place]}\n" for way, place in steps.items()]
    return f"torus {sizes}\n" + "".join(links)


def opensm_command(options: argparse.Namespace, engine: str, topology: Path, folder: Path) -> list[str]:
    (folder / "verbosity").write_text("osm_ucast_mgr.c 0x07\n")  # this module logs the engine's start
    settings = {"per_module_logging_file": folder / "verbosity", "force_log_flush": "TRUE",
                "log_file": folder / "log", "log_flags": "0x03" if options.no_dumps else "0x43",
                "dump_files_dir": folder, "routing_engine": f"{engine},no_fallback",
                "qos": "TRUE" if engine in ("nue", "lash", "torus-2QoS") else "FALSE",
                "nue_max_num_vls": options.lanes, "torus_config": folder / "torus"}
    if engine == "torus-2QoS":
        (folder / "torus").write_text(torus_description(topology))
    (folder / "settings").write_text("".join(f"{name} {value}\n" for name, value in settings.items()))
    # Dumps come as a set, but OpenSM leaves out any that it cannot open. These two are large and not needed.
    for unused in ("opensm-lid-matrix.dump", "opensm.fdbs"):
        (folder / unused).mkdir()
    return ["opensm", "--once", "--config", str(folder / "settings")]


def follow_log(options: argparse.Namespace, manager: subprocess.Popen[bytes], log: Path) -> tuple[str, bool]:
    """The log, as soon as it tells all that is needed, and whether time ran out first."""
    deadline = time.monotonic() + options.timeout
    while True:
        ended = manager.poll() is not None
        text = log.read_text(errors="replace") if log.exists() else ""
        if ended or GAVE_UP.search(text) or (options.no_dumps and "tables configured" in text):
            return text, False
        if time.monotonic() > deadline:
            return text, True
        time.sleep(10 * POLL_SECONDS)


def engine_seconds(log: str) -> float:
    def clock(line: str) -> float:
        hours, minutes, seconds, microseconds = map(int, CLOCK.findall(line)[0])
        return (hours * 60 + minutes) * 60 + seconds + microseconds / 1e6

    lines = log.splitlines()
    start = clock(next(line for line in lines if STARTED in line))
    return (clock(next(line for line in lines if FINISHED.search(line))) - start) % (24 * 3600)


def run_opensm(options: argparse.Namespace, topology: Path, engine: str) -> Result:
    with tempfile.TemporaryDirectory(dir=topology.parent) as name:
        folder = Path(name)
        with simulated(topology, folder) as attach:
            private = {"OSM_CACHE_DIR": name, "OSM_TMP_DIR": name}
            command = opensm_command(options, engine, topology, folder)
            with running(command, folder, attach | private) as manager:
                log, timed_out = follow_log(options, manager, folder / "log")
        if f"{engine} tables configured" not in log:
            if not timed_out and STARTED not in log:
                sys.exit(f"OpenSM never started the engine '{engine}':\n{log[-1000:]}")
            return Result(problem=f"not done in {options.timeout:g}" if timed_out else "fails")
        lanes = re.search(r"Lanes needed: (\d+)", log)
        result = Result(engine_seconds(log), "", int(lanes[1]) if lanes else None)
        if not options.no_dumps and not timed_out:
            subnet, tables = folder / "opensm-subnet.lst", folder / "opensm-lfts.dump"
            verdict = weft(options, "check", subnet, "--tables", tables)
            if verdict["unreachable"] > 0:
                return Result(problem=f"{verdict['unreachable']:,} pairs unreachable")
            result.max_load, result.ebb = verdict["max_load"], verdict["ebb"]
        return result


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |", flush=True)


def speed_ratio(ours: Result, theirs: Result) -> float | None:
    return theirs.seconds / ours.seconds if ours.seconds and theirs.seconds else None


def figures(ours: Result, theirs: Result) -> list[str]:
    def both(field: str, form: str) -> str:
        values = [getattr(result, field) for result in (ours, theirs)]
        return " / ".join("-" if value is None else format(value, form) for value in values)

    times = [result.problem or f"{result.seconds:.3g}" for result in (ours, theirs)]
    ratio = speed_ratio(ours, theirs)
    quality = [both("lanes", "d"), both("max_load", ","), both("ebb", ".4f")]
    return [*times, f"{ratio:,.1f}" if ratio else "-", *quality]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fabrics", nargs="+", metavar="FABRIC", help="a fabric file or spec")
    parser.add_argument("--engines", default="sssp,dfsssp",
                        help="NAME, or WEFT=OPENSM where the names differ")
    parser.add_argument("--weft", default=BUILD_FOLDER / "weft", help="the command")
    parser.add_argument("--threads", type=int, default=2, help="for Weft (2)")
    parser.add_argument("--lanes", type=int, default=8, help="for Weft and Nue (8); ibsim's ports have 8")
    parser.add_argument("--repeat", type=int, default=3, help="take the median of this many runs of Weft (3)")
    parser.add_argument("--pairs", type=int, default=1,
                        help="run both sides this many times in turn, and show the pair of median ratio (1)")
    parser.add_argument("--timeout", type=float, default=900, help="seconds for one run of OpenSM (900)")
    parser.add_argument("--no-dumps", action="store_true", help="time OpenSM, but do not judge its tables")
    return parser.parse_args()


def compare(options: argparse.Namespace, fabric: str, topology: Path) -> None:
    weft(options, "convert", fabric, "--to", "ibnetdiscover", "-o", topology)
    ours = functools.cache(lambda engine, _: run_weft(options, fabric, engine))
    theirs = functools.cache(lambda engine, _: run_opensm(options, topology, engine))
    names = [(pair.split("=")[0], pair.split("=")[-1]) for pair in options.engines.split(",")]
    runs = [[(ours(mine, run), theirs(peer, run)) for mine, peer in names] for run in range(options.pairs)]
    label = Path(fabric).stem if Path(fabric).exists() else fabric
    for row, (mine, peer) in enumerate(names):
        pairs = sorted((run[row] for run in runs), key=lambda pair: speed_ratio(*pair) or 0)
        print_row([label, mine, peer, *figures(*pairs[len(pairs) // 2])])


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))  # so that ibsim and OpenSM are stopped too
    options = read_options()
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    try:
        with tempfile.TemporaryDirectory(prefix="weft-peer-") as folder:
            for fabric in options.fabrics:
                compare(options, fabric, Path(folder) / "fabric.txt")
    except OSError as error:
        sys.exit(str(error))
    print(f"\nPairs are Weft / OpenSM. Lanes are for host-to-host routes. Weft: {options.threads} threads.")


if __name__ == "__main__":
    main()
