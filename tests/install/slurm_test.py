"""The scripts of `weft sweep --slurm`, under Debian's slurmctld and slurmd.

The cluster is one node, with its own munge key and socket. Slurm listens on the address of the machine's
name, so nss_wrapper makes that name localhost.
"""

import os
import pwd
import re
import shlex
import shutil
import socket
import subprocess
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from weft_command import ENVIRONMENT, WEFT, ScratchTest

SETTINGS = """
ClusterName=weft
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort={controller_port}
SlurmdPort={node_port}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={home}/munge.socket,cred_expire=5
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
PlugStackConfig={home}/absent
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,bf_interval=1
SlurmdParameters=config_overrides
MessageTimeout=60
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=ALL Default=YES
"""

# An OpenSM that waits while the file `hold` is there, so that a task is caught in the middle of its runs.
HELD_OPENSM = """
if [ -e {hold} ]; then
  echo "$$ $PWD" > {held}.part; mv {held}.part {held}
  exec sleep 600
fi
exec {opensm} "$@"
"""

STUDY = "weft sweep torus:dims=3x3,hosts=2 --engines weave,opensm:lash --fail-links 2 --seeds 3"


def free_ports() -> list[int]:
    with socket.socket() as first, socket.socket() as second:
        for one in (first, second):
            one.bind(("127.0.0.1", 0))
        return [one.getsockname()[1] for one in (first, second)]


def listening_addresses(ports: list[int]) -> list[str]:
    """As the kernel writes them: 0100007F is 127.0.0.1 on a little-endian machine."""
    tables = [path.read_text() for path in (Path("/proc/net/tcp"), Path("/proc/net/tcp6")) if path.exists()]
    listeners = re.findall(r"^ *\d+: (\w+):(\w+) \S+ 0A ", "".join(tables), re.MULTILINE)
    return [address for address, port in listeners if int(port, 16) in ports]


def is_running(process: str) -> bool:
    try:
        return ") Z " not in Path("/proc", process, "stat").read_text()
    except OSError:
        return False


@unittest.skipUnless((WEFT.parent / "libweft_umad.so").exists(), "the preload library is not built")
class SlurmTest(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        home, programs = self.folder / "cluster", self.folder / "bin"
        self.environment = {"PATH": f"{programs}:{ENVIRONMENT['PATH']}", "WEFT": str(programs / "weft"),
                            "SLURM_CONF": str(home / "slurm.conf"), "LD_PRELOAD": "libnss_wrapper.so",
                            "NSS_WRAPPER_HOSTNAME": "localhost", "NSS_WRAPPER_HOSTS": str(home / "hosts")}
        programs.mkdir()
        self.add_program("weft", f'exec env -u LD_PRELOAD {shlex.quote(str(WEFT))} "$@"')

    def add_program(self, name: str, script: str) -> None:
        (self.folder / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / "bin" / name).chmod(0o755)

    def logs(self) -> str:
        files = [*self.folder.glob("cluster/*.log"), *self.folder.glob("slurm-*.out")]
        return "".join(f"\n{path.name}:\n{path.read_text(errors='replace')[-3000:]}" for path in files)

    def await_that(self, what: str, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 150
        while not condition():
            if time.monotonic() > deadline:
                self.fail(f"waited in vain until {what}{self.logs()}")
            time.sleep(0.1)

    def start(self, *words: str) -> None:
        """The daemon goes with this process, even if that is killed."""
        with (self.folder / "cluster" / f"{words[0]}.log").open("w") as log:
            daemon = subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *words], env=self.environment,
                                      stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT)
        self.addCleanup(daemon.wait, 60)
        self.addCleanup(daemon.terminate)

    def slurm(self, line: str) -> str:
        exports = shlex.join(f"{name}={value}" for name, value in self.environment.items())
        return self.shell(f"unset ${{!SLURM_@}} ${{!SBATCH_@}} ${{!SQUEUE_@}}; export {exports}\n{line}")

    def await_empty_queue(self) -> None:
        self.await_that("the queue is empty", lambda: not self.slurm("squeue --noheader"))

    def start_cluster(self) -> None:
        home, ports, user = self.folder / "cluster", free_ports(), pwd.getpwuid(os.getuid()).pw_name
        for part in ("state", "spool"):
            (home / part).mkdir(parents=True)
        (home / "slurm.conf").write_text(
            SETTINGS.format(home=home, user=user, controller_port=ports[0], node_port=ports[1]))
        (home / "key").touch(0o600)
        (home / "key").write_bytes(os.urandom(128))
        (home / "hosts").write_text("127.0.0.1 localhost\n")
        address = subprocess.run(["hostname", "-i"], env=self.environment, capture_output=True, text=True)
        self.assertEqual((set(address.stdout.split()), address.stderr), ({"127.0.0.1"}, ""))

        # Without --force, munged wants its socket to be open to every user.
        self.start("munged", "--foreground", "--force", f"--socket={home}/munge.socket",
                   f"--key-file={home}/key", f"--pid-file={home}/munged.pid", f"--seed-file={home}/seed",
                   "--origin=127.0.0.1")
        self.await_that("munged listens", (home / "munge.socket").exists)
        self.start("slurmctld", "-D")
        self.await_that("slurmctld listens", lambda: listening_addresses(ports))
        self.start("slurmd", "-D")
        self.await_that("slurmd listens", lambda: len(listening_addresses(ports)) == 2)
        self.assertLessEqual(set(listening_addresses(ports)), {"0100007F", "7F000001"})
        self.addCleanup(self.await_empty_queue)
        self.addCleanup(self.slurm, f"scancel --user {user}")

    def test_a_sweep_with_a_requeued_task_equals_the_unsharded_one(self) -> None:
        hold, held = self.folder / "hold", self.folder / "held"
        self.add_program("opensm", HELD_OPENSM.format(
            hold=shlex.quote(str(hold)), held=shlex.quote(str(held)),
            opensm=shutil.which("opensm", path=ENVIRONMENT["PATH"])))
        self.start_cluster()
        whole = self.slurm(f"{STUDY} --out whole")

        hold.touch()
        submission = self.slurm(f"{STUDY} --out 'in shards' --slurm 3").splitlines()[-1]
        merge_job = self.slurm(submission).split()[-1]
        self.await_that("a task is in the middle of its runs", held.exists)
        process, scratch = held.read_text().rstrip("\n").split(" ", 1)
        task = self.slurm("squeue --noheader --states RUNNING --format %i").strip()
        journal = self.folder / "in shards" / f"shard-{task.split('_')[1]}-of-3.journal"
        before = journal.read_text()
        self.assertEqual(len(before.splitlines()), 1 + 2)

        hold.unlink()
        self.slurm(f"scontrol requeue {task}")
        self.await_that("the killed task has left nothing", lambda: not is_running(process))
        self.await_empty_queue()

        self.assertFalse(Path(scratch).exists())
        self.assertIn("Restarts=1", self.slurm(f"scontrol show job {task}"))
        self.assertIn("resuming: 2 runs done, 2 to do", (self.folder / f"slurm-{task}.out").read_text())
        self.assertTrue(journal.read_text().startswith(before))
        self.assertEqual(len(journal.read_text().splitlines()), 1 + 4)
        self.assertEqual((self.folder / f"slurm-{merge_job}.out").read_text(), whole)
        for name in ("sweep.json", "runs.csv", "summary.csv"):
            self.assertEqual((self.folder / "in shards" / name).read_bytes(),
                             (self.folder / "whole" / name).read_bytes(), name)


if __name__ == "__main__":
    unittest.main()
