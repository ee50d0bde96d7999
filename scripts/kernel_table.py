"""Tabulate what the compiler made of our kernels in a program, and fail if one spills."""

import os
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# The standard run, for the columns that depend on the options.
WINDOW = 8
NEGATIVES = 5

# For a multiprocessor of each architecture: KiB of shared memory, and blocks.
LIMITS = {
    75: (64, 16),
    80: (164, 32),
    86: (100, 16),
    89: (100, 24),
    90: (228, 32),
    100: (228, 32),
    120: (100, 24),
}
TRAINER = re.compile(r"(SkipGram|Cbow).*RowPartILj\d+ELj(\d+)EEELj(\d+)E")
WIDTH = re.compile(r"WidthILj\d+ELj(\d+)E")


@dataclass
class Kernel:
    architecture: int
    symbol: str
    registers: int
    spilled_bytes: int


def cuobjdump(option: str, program: str) -> Iterator[tuple[int, str, str]]:
    """Yield the architecture, symbol and text of each function."""
    from_pypi = Path(sysconfig.get_path("purelib")) / "nvidia/cu13/bin"
    environment = {**os.environ, "PATH": f"{os.environ['PATH']}:{from_pypi}"}
    dump = subprocess.check_output(["cuobjdump", option, program], env=environment, text=True)
    for part in dump.split("arch = sm_")[1:]:
        architecture = int(part.split()[0].rstrip("af"))
        for function in re.split(r"Function :? ?", part)[1:]:
            yield architecture, function.split()[0].rstrip(":"), function


def read_kernels(program: str) -> list[Kernel]:
    kernels = []
    for architecture, symbol, text in cuobjdump("-res-usage", program):
        if not symbol.startswith("_ZN8wordwarp"):
            continue
        usage = {name: int(value) for name, value in re.findall(r"([A-Z]+):(\d+)", text)}
        kernels.append(Kernel(architecture, symbol, usage["REG"], usage["STACK"] + usage["LOCAL"]))
    return kernels


def inner_loop(listing: str) -> str:
    """Count the instructions, and multiply-adds, of the tightest loop around the sigmoid."""
    code = [(int(at, 16), op) for at, op in re.findall(r"/\*([0-9a-f]{4,})\*/\s+(.*?);", listing)]
    loops = []
    for at, instruction in code:
        if jump := re.search(r"\bBRA\b.*0x([0-9a-f]+)", instruction):
            body = [op for place, op in code if int(jump[1], 16) <= place <= at]
            if all(any(needed in op for op in body) for needed in ("MUFU.EX2", "LDG", "FFMA")):
                loops.append(body)
    tightest = min(loops, key=len)
    return f"{len(tightest)} ({sum('FFMA' in op for op in tightest)})"


def resident_warps(kernel: Kernel, shared_bytes: int) -> str:
    if kernel.architecture not in LIMITS:
        return "?"
    shared_kib, blocks = LIMITS[kernel.architecture]
    reserved = 1024 if kernel.architecture >= 80 else 0
    by_registers = 4 * (16384 // (32 * 8 * -(-kernel.registers // 8)))
    return str(min(blocks, by_registers, 1024 * shared_kib // (shared_bytes + reserved)))


def describe(kernel: Kernel, listing: str) -> list[str]:
    usage = [f"sm_{kernel.architecture}", str(kernel.registers), str(kernel.spilled_bytes)]
    trainer = TRAINER.search(kernel.symbol)
    if not trainer:
        name = subprocess.check_output(["c++filt", "-p", kernel.symbol], text=True)
        name = name.split("<")[0].split("::")[-1].strip()
        if width := WIDTH.search(kernel.symbol):
            name = f"{name.removesuffix('_kernel')} {32 * int(width[1]):4}"
        return [name, *usage, "", "", "", ""]
    cbow, dim, outputs = trainer[1] == "Cbow", 32 * int(trainer[2]), int(trainer[3])
    shared_bytes = 4 * dim * (outputs + cbow) + 16 * (64 + 2 * (WINDOW + 32))
    passes = 1 if cbow else -(-(NEGATIVES + 1) // outputs)
    rows = passes * (WINDOW + 1) + NEGATIVES + 1
    return [
        f"{trainer[1]} {dim:4}",
        *usage,
        str(shared_bytes),
        resident_warps(kernel, shared_bytes),
        inner_loop(listing),
        str(2 * 4 * dim * rows),
    ]


def main() -> int:
    program = sys.argv[1] if len(sys.argv) > 1 else "build/bin/gpu_w2v"
    kernels = read_kernels(program)
    if not kernels:
        sys.exit(f"{program} holds no kernels")
    listings = {(arch, symbol): text for arch, symbol, text in cuobjdump("-sass", program)}
    header = [
        "kernel",
        "card",
        "registers",
        "spilled",
        "shared B",
        "warps/SM",
        "loop (FMA)",
        "B/kept word",
    ]
    rows = sorted(describe(each, listings[each.architecture, each.symbol]) for each in kernels)
    for row in [header, *rows]:
        print(f"{row[0]:<18}" + "".join(f"{cell:>12}" for cell in row[1:]))
    spilling = sum(kernel.spilled_bytes > 0 for kernel in kernels)
    print(f"{spilling} of {len(kernels)} kernels spill registers")
    return 1 if spilling else 0


if __name__ == "__main__":
    sys.exit(main())
