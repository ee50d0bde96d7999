"""Running scripts on an environment's machine, and copying files to it and from it."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from wordwarp.errors import HostUnreachable, RemoteError
from wordwarp.remote.environment import Environment

# Start-up files and `setup` may print anything, so this marks where a script's own output starts.
_START = "==wordwarp=="
_SSH_FAILED = 255


def quote_path(path: str) -> str:
    """Quotes a path for the host's shell, where a leading ~/ still means the home folder."""
    if path == "~" or path.startswith("~/"):
        return '"$HOME"' + shlex.quote(path[1:])
    return shlex.quote(path)


def last_lines(text: str, count: int = 3) -> str:
    return " ".join(text.strip().splitlines()[-count:])


class Host:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        # ssh takes the first value of each option, so the user's come first.
        self._ssh = ["ssh", *environment.ssh_options, "-T", "-oServerAliveInterval=15"]

    def attempt(self, script: str) -> subprocess.CompletedProcess[str]:
        """Runs bash after the environment's `setup`. Raises only if the script did not run."""
        host, setup = self.environment.host, self.environment.setup
        shell = ["bash", "-ls" if host or setup else "-s"]
        # The script goes to standard input, so it needs no quoting for the login shell. The braces
        # keep a script that is cut short from running at all.
        lines = ["{", *setup, f"echo {_START}; echo {_START} >&2", "(", script, ")", "} </dev/null"]
        result = self._call([*self._ssh, host, *shell] if host else shell, "\n".join([*lines, ""]))
        if host and result.returncode == _SSH_FAILED:
            was_connected = _START in result.stdout or "closed by remote host" in result.stderr
            raise self._unreachable(result.stderr, was_connected)
        if _START not in result.stdout:
            raise RemoteError(
                f"the shell or the setup of {self.environment.label} failed: "
                f"{last_lines(result.stderr) or 'it ended early'}"
            )
        result.stdout = result.stdout.partition(_START + "\n")[2]
        result.stderr = result.stderr.partition(_START + "\n")[2]
        return result

    def run(self, script: str) -> str:
        result = self.attempt(f"set -e\n{script}")
        if result.returncode != 0:
            raise RemoteError(f"on {self.environment.label}: {last_lines(result.stderr)}")
        return result.stdout

    def upload(self, sources: Sequence[Path], folder: str) -> None:
        """Follows links. A copy that was cut off goes on where it stopped."""
        options = ["--copy-links", "--perms", "--chmod=u+w", "--partial-dir=.partial"]
        self._copy([*options, "--", *(str(path.absolute()) for path in sources), self._at(folder)])

    def download(self, folder: str, destination: Path) -> None:
        self._copy(["--", self._at(folder, is_pattern=True), f"{destination.absolute()}/"])

    def _at(self, folder: str, is_pattern: bool = False) -> str:
        if not self.environment.host:
            return f"{folder}/"
        if is_pattern and not set(folder).isdisjoint("*?["):
            folder = "".join(f"\\{char}" if char in "*?[\\" else char for char in folder)
        return f"{self.environment.host}:{folder}/"

    def _rsync_after_setup(self) -> str:
        """Returns the command that runs `setup` and then rsync, and keeps their streams apart."""
        script = "\n".join([*self.environment.setup, 'exec rsync "$@" <&3 >&4'])
        # The script is spelled in hexadecimal, so that it needs no quoting for the login shell.
        spelled = "".join(f"\\x{byte:02x}" for byte in os.fsencode(script))
        start = f'exec bash -lc "$(printf "{spelled}")" rsync "$@" 3<&0 4>&1 </dev/null >&2'
        return shlex.join(["bash", "-c", start, "rsync"])

    def _copy(self, arguments: list[str]) -> None:
        # rsync has a quoting of its own, in which a quote is doubled.
        ssh = " ".join("'" + word.replace("'", "''") + "'" for word in self._ssh)
        command = ["rsync", "-rt", "--protect-args", f"--rsh={ssh}"]
        if self.environment.setup:
            command.append(f"--rsync-path={self._rsync_after_setup()}")
        result = self._call([*command, *arguments])
        if result.returncode == 0:
            return
        if "rsync: command not found" in result.stderr or "rsync: not found" in result.stderr:
            raise RemoteError(f"{self.environment.label} has no rsync; have it installed there")
        if self.environment.host and result.returncode in (10, 12, 30, _SSH_FAILED):
            raise self._unreachable(result.stderr, True)
        raise RemoteError(f"copying failed: {last_lines(result.stderr)}")

    def _unreachable(self, stderr: str, was_connected: bool) -> HostUnreachable:
        what = "lost the connection to" if was_connected else "cannot connect to"
        why = last_lines(stderr.replace(_START, "")) or "ssh gave no reason"
        return HostUnreachable(f"{what} {self.environment.host}: {why}")

    @staticmethod
    def _call(command: list[str], script: str = "") -> subprocess.CompletedProcess[str]:
        try:
            done = subprocess.run(command, input=os.fsencode(script), capture_output=True)
        except FileNotFoundError:
            raise RemoteError(f"this machine has no {command[0]}; install it") from None
        stdout, stderr = os.fsdecode(done.stdout), os.fsdecode(done.stderr)
        return subprocess.CompletedProcess(command, done.returncode, stdout, stderr)
