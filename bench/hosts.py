"""Test hosts on one machine, each a network namespace, which see only each other. It needs root."""

import ctypes
import fcntl
import json
import os
import select
import signal
import struct
import subprocess
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

SUBNET = "10.77.0"
# Each host also gets its own name, by which Open MPI tells that it is another node.
ENTER = """#!/bin/sh
number=${{1##*.}}
shift
exec ip netns exec {prefix}$number unshare --uts sh -c "hostname host$number; $*"
"""


class NoNamespacesError(Exception):
    pass


def ip(*words: str) -> str:
    return subprocess.run(["ip", *words], check=True, capture_output=True, text=True).stdout


class Hosts:
    """They are numbered from 1, and host N has rank N - 1."""

    def __init__(self, count: int, folder: Path) -> None:
        self.prefix = f"wordwarp-{os.getpid()}-"
        self.numbers = range(1, count + 1)
        self.names = {number: f"{self.prefix}{number}" for number in self.numbers}
        self.switch = f"{self.prefix}switch"
        self._enter = folder / "enter-host"
        self._enter.write_text(ENTER.format(prefix=self.prefix))
        self._enter.chmod(0o755)

    def launcher(self) -> list[str]:
        """mpirun on host 1, with a rank on each host and only TCP between them."""
        settings = {
            "plm_rsh_agent": str(self._enter),
            "pml": "ob1",
            "btl": "tcp,self",
            "btl_tcp_if_include": "net",
            "oob_tcp_if_include": "net",
            "rtc": "^hwloc",  # Daemons on one machine would share its memory for the topology.
        }
        return [
            *("ip", "netns", "exec", self.names[1], "unshare", "--uts", "sh", "-c"),
            *('hostname host1; exec "$@"', "sh", "mpirun", "--allow-run-as-root"),
            *("--bind-to", "none", "--host", ",".join(f"{SUBNET}.{n}" for n in self.numbers)),
            *(word for name, value in settings.items() for word in ("--mca", name, value)),
        ]

    def bytes_sent(self) -> list[int]:
        """By each host's interface, with all headers."""
        links = (ip("-n", name, "-j", "-s", "link", "show", "net") for name in self.names.values())
        return [json.loads(link)[0]["stats64"]["tx"]["bytes"] for link in links]

    def unplug(self, number: int) -> None:
        """Its packets vanish, and nobody is told. It needs a network with no delay."""
        ip("-n", self.switch, "link", "set", f"port{number}", "nomaster")

    def processes(self, number: int) -> list[int]:
        return [int(pid) for pid in ip("netns", "pids", self.names[number]).split()]

    def kill(self, number: int) -> None:
        for pid in self.processes(number):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def _join_by_bridge(hosts: Hosts) -> None:
    ip("-n", hosts.switch, "link", "add", "name", "bridge0", "up", "type", "bridge")
    for number, name in hosts.names.items():
        port = ["link", "add", "name", f"port{number}", "up", "master", "bridge0"]
        ip("-n", hosts.switch, *port, "type", "veth", "peer", "name", "net", "netns", name)


def _open_tunnel(namespace: str) -> int:
    """It moves the calling thread into the namespace."""
    with Path("/run/netns", namespace).open("rb") as handle:
        if ctypes.CDLL(None).setns(handle.fileno(), 0) != 0:
            raise NoNamespacesError(f"cannot enter {namespace}")
    tunnel = os.open("/dev/net/tun", os.O_RDWR)
    set_interface, bare_ip_packets = 0x400454CA, 0x1001
    fcntl.ioctl(tunnel, set_interface, struct.pack("16sH22x", b"net", bare_ip_packets))
    return tunnel


def _relay(tunnels: dict[int, int], delay: float, stop: threading.Event) -> None:
    held: deque[tuple[float, bytes]] = deque()
    while not stop.is_set():
        wait = max(0.0, held[0][0] - time.monotonic()) if held else 0.1
        for tunnel in select.select(list(tunnels.values()), [], [], wait)[0]:
            held.append((time.monotonic() + delay, os.read(tunnel, 1 << 16)))
        while held and held[0][0] <= time.monotonic():
            packet = held.popleft()[1]
            is_ipv4, last_of_address = packet[0] >> 4 == 4, packet[19]
            if is_ipv4 and last_of_address in tunnels:
                os.write(tunnels[last_of_address], packet)


def _join_with_delay(hosts: Hosts, delay: float, stack: ExitStack) -> None:
    """A thread carries the packets, since not every kernel has netem."""
    with ThreadPoolExecutor(1) as thread:
        tunnels = dict(
            zip(hosts.names, thread.map(_open_tunnel, hosts.names.values()), strict=True)
        )
    for number, name in hosts.names.items():
        stack.callback(os.close, tunnels[number])
        ip("-n", name, "link", "set", "net", "mtu", "60000")
    stop = threading.Event()
    relay = threading.Thread(target=_relay, args=(tunnels, delay, stop))
    relay.start()
    stack.callback(relay.join)
    stack.callback(stop.set)


@contextmanager
def network(count: int, folder: Path, delay: float = 0) -> Iterator[Hosts]:
    """`delay` is in seconds, each way."""
    hosts = Hosts(count, folder)
    with ExitStack() as stack:
        for name in hosts.switch, *hosts.names.values():
            try:
                ip("netns", "add", name)
            except subprocess.CalledProcessError as error:
                raise NoNamespacesError(error.stderr.strip()) from None
            stack.callback(ip, "netns", "delete", name)
        if delay:
            _join_with_delay(hosts, delay, stack)
        else:
            _join_by_bridge(hosts)
        for number, name in hosts.names.items():
            ip("-n", name, "address", "add", f"{SUBNET}.{number}/24", "dev", "net")
            for interface in "lo", "net":
                ip("-n", name, "link", "set", interface, "up")
            stack.callback(hosts.kill, number)
        yield hosts
