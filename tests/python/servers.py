"""A real sshd and a one-node Slurm, on loopback, from the packages that scripts/test unpacks."""

import getpass
import os
import shlex
import socket
import subprocess
import sysconfig
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from conftest import ROOT

PACKAGES = ROOT / "build/packages/servers"
LIBRARIES = PACKAGES / "usr/lib" / sysconfig.get_config_var("MULTIARCH")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def holds_within(seconds, condition):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def program(name):
    """Debian's installation would link slurmd to slurmd-wlm."""
    return min((PACKAGES / "usr/sbin").glob(f"{name}*"))


@contextmanager
def daemon(folder, name, *arguments, **variables):
    if not PACKAGES.exists():
        pytest.skip("the servers are not unpacked; run scripts/test")
    environment = {
        "PATH": "/usr/bin:/bin",
        "LD_LIBRARY_PATH": f"{LIBRARIES}:{LIBRARIES}/slurm-wlm",
        "LD_PRELOAD": LIBRARIES / "libnss_wrapper.so",
    }
    with (folder / f"{name}.log").open("w") as log:
        command = [program(name), *arguments]
        process = subprocess.Popen(command, env=environment | variables, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()


@contextmanager
def sshd(folder):
    """Gives an environment's keys. The account has a home of its own, and none of ours is read."""
    user, port = getpass.getuser(), free_port()
    (folder / "home").mkdir()
    for name in "host", "user's key":
        subprocess.run(["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", folder / name], check=True)
    (folder / "user's key.pub").rename(folder / "authorized")
    (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "passwd").write_text(
        f"{user}:x:{os.getuid()}:{os.getgid()}::{folder}/home:/bin/sh\n"
        "sshd:x:65534:65534::/:/bin/false\n"
    )
    (folder / "config").write_text(f"""ListenAddress 127.0.0.1:{port}
HostKey {folder}/host
AuthorizedKeysFile {folder}/authorized
PidFile none
StrictModes no
AuthenticationMethods publickey
KexAlgorithms curve25519-sha256
""")
    if os.getuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # As root it will not start without this.
    accounts = {"NSS_WRAPPER_PASSWD": folder / "passwd", "NSS_WRAPPER_GROUP": "/etc/group"}
    with daemon(folder, "sshd", "-De", "-f", folder / "config", **accounts):
        log = folder / "sshd.log"
        assert holds_within(20, lambda: "listening" in log.read_text()), log.read_text()
        options = ["-F/dev/null", "-oBatchMode=yes", f"-oUserKnownHostsFile={folder}/known"]
        options += ["-oIdentitiesOnly=yes", "-i", str(folder / "user's key"), f"-p{port}"]
        yield {"host": f"{user}@127.0.0.1", "ssh_options": options}


@contextmanager
def slurm(folder):
    """Gives the lines of `setup` with which a shell finds it."""
    user, name = getpass.getuser(), socket.gethostname().partition(".")[0]
    for part in "state", "spool":
        (folder / part).mkdir()
    (folder / "key").write_bytes(os.urandom(128))
    (folder / "key").chmod(0o600)
    (folder / "hosts").write_text(f"127.0.0.1 {socket.gethostname()} {name} localhost\n")
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    (folder / "slurm.conf").write_text(f"""ClusterName=test
SlurmctldHost={name}(127.0.0.1)
SlurmctldPort={free_port()}
SlurmdPort={free_port()}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge
PluginDir={LIBRARIES}/slurm-wlm
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName={name} NodeAddr=127.0.0.1 CPUs=2 RealMemory=1000
PartitionName=main Nodes=ALL Default=YES
""")
    perl = [*LIBRARIES.glob("perl5/*"), PACKAGES / "usr/share/perl5"]
    variables = {
        "SLURM_CONF": f"{folder}/slurm.conf",
        "PATH": f"{PACKAGES}/usr/bin:/usr/bin:/bin",
        "LD_LIBRARY_PATH": f"{LIBRARIES}:{LIBRARIES}/slurm-wlm",
        "PERL5LIB": ":".join(map(str, perl)),
    }
    munge = [f"--{part}-file={folder}/{part}" for part in ("key", "pid", "seed")]

    def is_idle():
        state = subprocess.run(["sinfo", "-ho%T"], env=variables, capture_output=True).stdout
        return state.strip() == b"idle"

    with ExitStack() as stack:
        stack.enter_context(daemon(folder, "munged", "-Ff", f"--socket={folder}/munge", *munge))
        holds_within(10, (folder / "munge").exists)
        own = variables | {"NSS_WRAPPER_HOSTS": folder / "hosts"}
        stack.enter_context(daemon(folder, "slurmctld", "-D", **own))
        stack.enter_context(daemon(folder, "slurmd", "-D", "-d", program("slurmstepd"), **own))
        if not holds_within(30, is_idle):
            endings = [log.read_text()[-200:] for log in folder.glob("*.log")]
            pytest.skip(f"Slurm cannot start here: {endings}")
        yield [f"export {key}={shlex.quote(value)}" for key, value in variables.items()]
