"""A throwaway Postgres server, for tests and benchmarks. It listens only in a private folder."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

# Only the role `guarded` has to give a password.
_ACCESS = "local all guarded scram-sha-256\nlocal all all trust\n"
_PORT = 5432  # It only names the socket's file.


def find_programs():
    """The folder that holds initdb and postgres, or None."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    anywhere = os.pathsep.join([os.environ.get("PATH", ""), *map(str, debian)])
    found = shutil.which("initdb", path=os.environ.get("TEST_POSTGRES_BIN") or anywhere)
    return found and Path(found).resolve().parent


class Server:
    def __init__(self, programs, folder, durable):
        self.data = folder / "data"
        self._programs, self._folder, self._durable = programs, folder, durable
        self._numbers = count()
        self._as_owner = {"cwd": folder}
        if os.geteuid() == 0:  # Postgres refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self._as_owner |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = [
            "--username=tester",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        ]
        command = [programs / "initdb", *options, self.data]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._as_owner)
        (self.data / "pg_hba.conf").write_text(_ACCESS)

    def url(self, database="postgres", login="tester"):
        return f"postgresql://{login}@/{database}?host={self._folder}&port={_PORT}"

    def run(self, sql, url=None):
        """Run one statement, and return its rows if it has any."""
        import psycopg

        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description is not None else None

    @contextmanager
    def database(self, template="template0", options=""):
        """The URL of a new database."""
        name = f"test_{next(self._numbers)}"
        self.run(f"CREATE DATABASE {name} TEMPLATE {template} {options}")
        try:
            yield self.url(name)
        finally:
            self.run(f"DROP DATABASE {name} WITH (FORCE)")

    def start(self):
        import psycopg

        command = [self._programs / "postgres", "-D", self.data, "-k", self._folder]
        command += [f"--port={_PORT}", "--listen_addresses="]
        if not self._durable:
            command += ["--fsync=off", "--full_page_writes=off"]
        log = self._folder / "log"
        with log.open("a") as file:
            self._process = subprocess.Popen(command, stdout=file, stderr=file, **self._as_owner)
        while self._process.poll() is None:
            try:
                self.run("SELECT 1")
                return
            except psycopg.OperationalError:
                time.sleep(0.05)
        raise RuntimeError(f"Postgres did not start:\n{log.read_text()}")

    def stop(self):
        self._process.send_signal(signal.SIGINT)  # A fast shutdown.
        self._process.wait()


@contextmanager
def running(programs, durable):
    # Under /tmp, which another user can reach, and where a socket's path is short enough.
    with tempfile.TemporaryDirectory(prefix="mwe-pg-", dir="/tmp") as folder:
        server = Server(programs, Path(folder), durable)
        try:
            server.start()
            yield server
        finally:
            server.stop()
