#!/usr/bin/env python3
"""Route fabrics with every engine, Weft's and OpenSM's, and print one Markdown table of the results.

    bench/engine_table.py fattree:radix=8 torus:dims=5x5

A cell has the three deadlock verdicts (own SLs, connections, SL 0), the VLs of host routes, and max_load.
"""
import argparse
import sys
from typing import Any

from benchmarking import BUILD_FOLDER, print_row, weft


def verdict(result: dict[str, Any], use: str) -> str:
    if result["deadlock_free" + use]:
        return "yes"
    return "hosts" if result["deadlock_free_hosts" + use] else "no"


def cell(result: dict[str, Any]) -> str:
    if "error" in result:
        return "timed out" if "WEFT_OPENSM_TIMEOUT" in result["error"] else "refused"
    if lost := result["unreachable"] - result["disconnected"]:
        return f"loses {lost:,} pairs"
    verdicts = [verdict(result, use) for use in ("", "_connections", "_level0")]
    if verdicts[0] == "no" and not result["credit_loop_hosts"]:
        verdicts[0] = "no†"
    return f"{' '.join(verdicts)}; {result['lanes_hosts']}; {result['max_load']:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fabrics", nargs="+", metavar="FABRIC", help="a fabric file or spec")
    parser.add_argument("--weft", default=BUILD_FOLDER / "weft", help="the command")
    parser.add_argument("--threads", type=int, default=2, help="for Weft (2)")
    parser.add_argument("--lanes", type=int, default=8, help="the budget of every engine (8)")
    options = parser.parse_args()
    try:
        names = [engine["name"] for engine in weft(options, "engines")["engines"]]
    except OSError as error:
        sys.exit(str(error))
    flags = ["--engines", ",".join(names), "--lanes", options.lanes, "--bisections", 0]
    columns = [weft(options, "compare", fabric, *flags)["results"] for fabric in options.fabrics]
    print_row(["engine", *(f"`{fabric}`" for fabric in options.fabrics)])
    print_row(["---"] * (1 + len(columns)))
    for name, *results in zip(names, *columns):
        print_row([f"`{name}`", *map(cell, results)])


if __name__ == "__main__":
    main()
