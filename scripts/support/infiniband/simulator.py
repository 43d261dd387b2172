"""Real OpenSM and the real diagnostics, on a subnet that ibsim simulates for this process alone."""

import os
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .cabling import Cabling

PATIENCE_SECONDS = 120


class Subnet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.socket_name = f"tutti-{uuid.uuid4().hex}"
        # Nothing else is inherited, since other variables could name another simulator.
        self.environment = {
            "PATH": os.environ["PATH"] + ":/usr/sbin",
            "IBSIM_SOCKNAME": self.socket_name,
            "OSM_TMP_DIR": str(folder),
            "OSM_CACHE_DIR": str(folder),
        }

    def run(self, *words: str | Path) -> str:
        done = subprocess.run(
            ["ibsim-run", *words],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{words[0]} failed: {done.stdout[-1000:]}{done.stderr[-1000:]}")
        return done.stdout

    def route(self, engine: str, *words: str | Path) -> str:
        """One sweep of OpenSM. Returns the tables, as read back from the switches."""
        log, settings = self.folder / "opensm.log", self.folder / "opensm.conf"
        log.unlink(missing_ok=True)
        settings.write_text(f"dump_files_dir {self.folder}\nlog_file {log}\nlog_flags 0x43\n")
        self.run("opensm", "--config", settings, "--once", "-R", engine, *words)
        # OpenSM falls back to minhop where an engine fails.
        if f"{engine} tables configured on all switches" not in log.read_text():
            raise RuntimeError(f"OpenSM did not use {engine}: {log.read_text()[-2000:]}")
        return self.run("dump_fts")

    def wait_for(self, simulator: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while f"@{self.socket_name}:ctl" not in Path("/proc/net/unix").read_text(errors="replace"):
            if simulator.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"ibsim did not start: {(self.folder / 'log').read_text()}")
            time.sleep(0.02)
        # Were the simulator's library not loaded, OpenSM would take over a real subnet.
        if self.run("ibstat", "--list_of_cas").split() != ["ibsim0"]:
            raise RuntimeError("ibsim-run does not hide this machine's adapters")


@contextmanager
def simulated(cabling: Cabling) -> Iterator[Subnet]:
    with tempfile.TemporaryDirectory() as name, Path(name, "log").open("w") as log:
        subnet = Subnet(Path(name))
        Path(name, "cabling").write_text(cabling.text())
        command = ["ibsim", "--start", "--no-console", "cabling"]
        with subprocess.Popen(
            command, cwd=name, env=subnet.environment, stdout=log, stderr=log
        ) as simulator:
            try:
                subnet.wait_for(simulator)
                yield subnet
            finally:
                simulator.kill()
