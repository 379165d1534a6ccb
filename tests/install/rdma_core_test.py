"""The newest rdma-core of conda-forge under `weft exec`. Skipped where micromamba cannot install it."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from umad import SKIPPED, PreloadTest, run_tests

FABRIC = "fattree:radix=4,levels=3"


class NewestRdmaCore(PreloadTest):
    prefix: Path

    def tools(self, script: str, options: str = "") -> str:
        (self.folder / "script").write_text(f"PATH={self.prefix}/sbin:$PATH\n{script}")
        return self.shell(f"weft exec {FABRIC} {options} -- bash -e -o pipefail script")

    def test_the_preload_library_has_its_every_call(self) -> None:
        self.assert_stands_in_for(self.prefix / "lib/libibumad.so.3")

    def test_its_tools_load_no_libibumad_of_their_own(self) -> None:
        loaded = self.tools("ldd $(command -v ibnetdiscover)")
        self.assertIn(str(self.prefix), loaded)
        self.assertIn("libweft_umad.so", loaded)
        self.assertNotIn("/libibumad", loaded)

    def test_scans_find_the_fabric(self) -> None:
        self.tools(f"ibnetdiscover > found; weft diff {FABRIC} found\n"
                   "iblinkinfo > links; ibnetdiscover -p > ports; weft diff ports links")

    def test_tables_are_whole(self) -> None:
        self.tools(f"dump_fts > tables; weft check {FABRIC} --tables tables")
        self.assertIn("36 valid lids dumped", self.tools("ibroute 1"))
        self.assertIn("core0004", self.tools("ibtracert 21 36"))

    def test_queries_are_answered(self) -> None:
        for command, shown in (
                ("ibstat", "State: Active"), ("sminfo", "SMINFO_MASTER"), ("ibaddr", "LID start"),
                ("smpquery nodedesc 21", "node00013"), ("perfquery -x 1 1", "PortXmitData"),
                ("ibportstate 1 1 query", "LinkUp"), ("saquery --src-to-dst 21:36", "PathRecord"),
                ("ibqueryerrors", "36 nodes checked, 0 bad")):
            self.assertIn(shown, self.tools(command))

    def test_faults_show(self) -> None:
        self.assertEqual(self.tools("iblinkinfo", "--fault degrade:count=1,width=1x").count("Could be 4X"), 2)


def install(prefix: Path) -> bool:
    try:
        subprocess.run(["micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels",
                        "--channel", "conda-forge", "rdma-core"],
                       stdin=subprocess.DEVNULL, check=True, timeout=300)
    except subprocess.SubprocessError:
        return False
    print("Installed", *(record.stem for record in prefix.glob("conda-meta/rdma-core-*")), flush=True)
    return True


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        NewestRdmaCore.prefix = Path(folder) / "rdma-core"
        if not shutil.which("micromamba") or not install(NewestRdmaCore.prefix):
            print("Skipped: micromamba is not installed, or cannot get rdma-core from conda-forge.")
            raise SystemExit(SKIPPED)
        run_tests()
