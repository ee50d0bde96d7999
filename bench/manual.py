"""The measured parts of docs/performance.md, each between two comments that name its benchmark."""

import os
import platform
import re
from pathlib import Path

from measure import ROOT
from results import Plot, Result

PAGE = ROOT / "docs/performance.md"
MACHINE = "machine"
PART = re.compile(r"(<!-- bench/run ([\w-]+) -->\n)(.*?)(<!-- end -->)", re.S)


def parts(page: Path) -> dict[str, str]:
    return {name: text.strip() for _, name, text, _ in PART.findall(page.read_text())}


def benchmarks_in(page: Path) -> list[str]:
    return [name for name in parts(page) if name != MACHINE]


def record(page: Path, name: str, results: list[Result]) -> None:
    """A plot is linked as plots/NAME.svg, which the caller draws."""
    text = "".join(
        f"![{result.quantity}](plots/{name}.svg)\n\n"
        if isinstance(result, Plot)
        else f"{result}\n\n"
        for result in results
    )

    def rewritten(part: re.Match[str]) -> str:
        return f"{part[1]}\n{text}{part[4]}" if part[2] == name else part[0]

    page.write_text(PART.sub(rewritten, page.read_text()))


def clear(page: Path) -> None:
    """So that a run which is cut short leaves no figures of another machine among its own."""
    for name in benchmarks_in(page):
        record(page, name, ["Not measured."])


def describe_machine(threads: int, instructions: str) -> str:
    facts = dict(re.findall(r"^(.+?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M))
    processor = facts.get("model name", platform.machine())
    if "cpu family" in facts:
        processor += f" (family {facts['cpu family']}, model {facts['model']})"
    cores = "virtual cores" if "hypervisor" in facts.get("flags", "") else "cores"
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return (
        f"The machine is {threads} {cores} of an {processor} with `{instructions}` and"
        f" {memory:.0f} GB of memory, under {system}."
    )
