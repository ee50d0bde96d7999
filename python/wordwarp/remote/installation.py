"""Copying this machine's gpu_w2v to a host that has no network, no compiler and no root."""

import platform
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from wordwarp import programs
from wordwarp.errors import RemoteError
from wordwarp.remote.environment import Environment, StrPath
from wordwarp.remote.host import Host
from wordwarp.remote.submission import find_root

_C_LIBRARY = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread))\.so.*")
# The host's C library is tried first, as it suits its driver and MPI. Ours is for too old a host.
_STARTER = """#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
libraries=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
if LD_LIBRARY_PATH=$libraries WORDWARP_MPI=off "$here/bin/gpu_w2v" --version >/dev/null 2>&1; then
  LD_LIBRARY_PATH=$libraries exec "$here/bin/gpu_w2v" "$@"
fi
exec "$here"/libc/ld-linux* --library-path "$here/libc:$libraries" "$here/bin/gpu_w2v" "$@"
"""


def _gather(folder: Path) -> None:
    """Fills the folder with links to the program and to all the libraries that it loads."""
    program = Path(programs.find("gpu_w2v"))
    listing = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    libraries = [Path(path) for path in re.findall(r"(?:=> |\t)(/.*) \(0x", listing)]
    if not libraries:
        raise RemoteError("this machine has no gpu_w2v to copy; build or install wordwarp first")
    # A GPU's driver needs these three libraries, and they must match the C library.
    beside_libc = next(path for path in libraries if path.name == "libc.so.6").parent
    libraries += [beside_libc / name for name in ("libdl.so.2", "libpthread.so.0", "librt.so.1")]
    files = {f"{'libc' if _C_LIBRARY.fullmatch(p.name) else 'lib'}/{p.name}": p for p in libraries}
    files["bin/gpu_w2v"] = program
    plugin = "lib/wordwarp/libwordwarp_mpi.so"
    files[plugin] = program.parent.parent / plugin
    for name, source in files.items():
        if source.exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(source)
    (folder / "gpu_w2v").write_text(_STARTER)
    (folder / "gpu_w2v").chmod(0o755)


def install(environment: Environment | StrPath) -> str:
    """Puts the program into the environment's `directory`, and returns its path there."""
    host = Host(Environment.load(environment))
    if (theirs := host.run("uname -m").strip()) != platform.machine():
        raise RemoteError(
            f"{host.environment.label} has another kind of processor, {theirs}; "
            'run scripts/build there, and name the result as the environment\'s "program"'
        )
    root = find_root(host)
    with tempfile.TemporaryDirectory() as scratch:
        _gather(Path(scratch) / "program")
        host.upload([Path(scratch) / "program"], root)
    host.run(f"{shlex.quote(root)}/program/gpu_w2v --version")
    return f"{root}/program/gpu_w2v"
