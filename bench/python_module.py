"""Times the Python module beside the command, and checks that their figures are equal.

    PYTHONPATH=build/python /usr/bin/python3 bench/python_module.py build/weft [FABRIC]

Both load the fabric, do the job and give its JSON, in turns. "module" is a call in a running interpreter, and
"script" also starts the interpreter and imports the module. Each time is the median of the rounds.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import weft

JOBS = {
    "route": "weft.verify(fabric := weft.load(spec), weft.route(fabric))",
    "traffic": "weft.traffic(spec)",
    "sweep --fail-links 1% --seeds 3": "weft.sweep(spec, fail_links='1%', seeds=3)",
}


def timed(work: Callable[[], Any], times: list[tuple[float, float]]) -> Any:
    def clocks() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    before = clocks()
    result = work()
    after = clocks()
    times.append((after[0] - before[0], after[1] - before[1]))
    return result


def figures(result: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in result.items() if "second" not in key and key != "passed"}


def row(command: str, spec: str, job: str, rounds: int) -> str:
    def output(*words: str) -> bytes:
        return subprocess.run(words, check=True, capture_output=True).stdout

    times: list[list[tuple[float, float]]] = [[], [], []]
    for _ in range(rounds):
        theirs = timed(lambda: output(command, *job.split(), spec, "--json"), times[0])
        ours = timed(lambda: eval(JOBS[job], {"weft": weft, "spec": spec}), times[1])
        timed(lambda: output(sys.executable, "-c", f"import weft; spec = {spec!r}; {JOBS[job]}"), times[2])
        if figures(ours) != figures(json.loads(theirs)):
            sys.exit(f"The figures of {job} differ.")
    wall, cpu = ([statistics.median(one[clock] for one in way) for way in times] for clock in (0, 1))
    return (f"| `{job}` | {wall[0]:.3f} s | {wall[1]:.3f} s | {wall[1] / wall[0]:.2f} "
            f"| {cpu[1] / cpu[0]:.2f} | {wall[2]:.3f} s |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command")
    parser.add_argument("fabric", nargs="?", default="fattree:radix=24,levels=3")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    print("| job | command | module | ratio | ratio of CPU time | script |\n|---|---|---|---|---|---|")
    for job in JOBS:
        print(row(options.command, options.fabric, job, options.rounds), flush=True)


if __name__ == "__main__":
    main()
