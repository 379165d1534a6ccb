"""What the benchmarks against InfiniBand peers share: running Weft and ibsim, and printing Markdown."""
import argparse
import contextlib
import json
import os
import re
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BUILD_FOLDER = Path(os.environ.get("WEFT_BUILD_DIR", Path(__file__).resolve().parents[1] / "build"))
POLL_SECONDS = 0.02


def weft(options: argparse.Namespace, *arguments: object) -> dict[str, Any]:
    """Runs a command. A failed job or verdict is a result; bad input ends the benchmark."""
    command = [options.weft, *arguments, "--json", "--threads", options.threads]
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.strip() or f"weft ended with status {done.returncode}")
    return dict(json.loads(done.stdout))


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


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |", flush=True)
