#!/usr/bin/env python3
"""Route fabrics with Weft's engines and with OpenSM's, and print a Markdown table of both.

    bench/peer_opensm.py fattree:radix=24,levels=3 capture.txt --engines sssp,dfsssp,weave=dfsssp

Both run as `weft route`, OpenSM's as --engine opensm:NAME. Each time is the route_seconds of the engine
alone, so OpenSM's sweep and the reading back are not counted.
"""
import argparse
import functools
import os
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarking import BUILD_FOLDER, print_row, weft

COLUMNS = ["fabric", "Weft", "OpenSM", "Weft s", "OpenSM s", "ratio", "lanes", "max_load", "ebb"]


@dataclass
class Result:
    seconds: float | None = None
    problem: str = ""  # why there is no time
    lanes: int | None = None
    max_load: int | None = None
    ebb: float | None = None


def route_words(options: argparse.Namespace, fabric: str, engine: str) -> list[str]:
    return ["route", fabric, "--engine", engine, "--lanes", str(options.lanes)]


def problem_in(options: argparse.Namespace, error: str) -> str:
    return f"not done in {options.timeout:g}" if "WEFT_OPENSM_TIMEOUT" in error else "fails"


def run_engine(options: argparse.Namespace, fabric: str, engine: str, repeat: int) -> Result:
    route = route_words(options, fabric, engine)
    first = weft(options, *route)
    if "error" in first:
        return Result(problem=problem_in(options, first["error"]))
    if first["unreachable"] > first["disconnected"]:
        return Result(problem=f"{first['unreachable']:,} pairs unreachable")
    others = [weft(options, *route, "--bisections", 0) for _ in range(repeat - 1)]
    seconds = statistics.median(run["route_seconds"] for run in [first, *others])
    return Result(seconds, "", first["lanes_hosts"], first["max_load"], first["ebb"])


def time_opensm(options: argparse.Namespace, fabric: str, engine: str) -> Result:
    """A slow run says what its engine took before it reads back, and is stopped there."""
    command = [options.weft, *route_words(options, fabric, engine), "--bisections", "0", "--json"]
    output = ""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        for line in process.stdout or []:
            output += line
            if found := re.search(r'(?:OpenSM\'s \S+ took|"route_seconds":) ([\d.e-]+)', line):
                process.terminate()
                return Result(float(found[1]))
    if process.returncode != 1:
        sys.exit(output)
    return Result(problem=problem_in(options, output))


def run_opensm(options: argparse.Namespace, fabric: str, name: str) -> Result:
    engine = "opensm:" + name
    if options.no_dumps:
        return time_opensm(options, fabric, engine)
    return run_engine(options, fabric, engine, 1)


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
    parser.add_argument("--lanes", type=int, default=8, help="the budget of both (8)")
    parser.add_argument("--repeat", type=int, default=3, help="take the median of this many runs of Weft (3)")
    parser.add_argument("--pairs", type=int, default=1,
                        help="run both sides this many times in turn, and show the pair of median ratio (1)")
    parser.add_argument("--timeout", type=float, default=900, help="seconds for one run of OpenSM (900)")
    parser.add_argument("--no-dumps", action="store_true", help="time OpenSM, but do not judge its tables")
    return parser.parse_args()


def compare(options: argparse.Namespace, fabric: str) -> None:
    ours = functools.cache(lambda engine, _: run_engine(options, fabric, engine, options.repeat))
    theirs = functools.cache(lambda engine, _: run_opensm(options, fabric, engine))
    names = [(pair.split("=")[0], pair.split("=")[-1]) for pair in options.engines.split(",")]
    runs = [[(ours(mine, run), theirs(peer, run)) for mine, peer in names] for run in range(options.pairs)]
    label = Path(fabric).stem if Path(fabric).exists() else fabric
    for row, (mine, peer) in enumerate(names):
        pairs = sorted((run[row] for run in runs), key=lambda pair: speed_ratio(*pair) or 0)
        print_row([label, mine, peer, *figures(*pairs[len(pairs) // 2])])


def main() -> None:
    options = read_options()
    os.environ["WEFT_OPENSM_TIMEOUT"] = str(options.timeout)
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    try:
        for fabric in options.fabrics:
            compare(options, fabric)
    except OSError as error:
        sys.exit(str(error))
    print(f"\nPairs are Weft / OpenSM. Lanes are for host-to-host routes. Weft: {options.threads} threads.")


if __name__ == "__main__":
    main()
