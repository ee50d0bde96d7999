"""Writes docs/reference/ from the programs' help, the public headers and the Python package.

Run it after `scripts/test` has built them: build/venv/bin/python scripts/reference.py
"""

import importlib
import inspect
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("WORDWARP_BUILD", ROOT / "build"))
NOTICE = "`scripts/reference.py` writes this page from {}.\n"
FIRST_COMMANDS = {"gpu_w2v": "train", "gpu_concord": "kwic", "gpu_triples": "query"}
PYTHON_MODULES = ["", ".models.fasttext", ".models.subwords", ".remote", ".utils", ".errors"]

Rows = tuple[tuple[str, str], ...]


def table(header: str, rows: Rows) -> str:
    """The first column is code, and the second is text that may hold any character."""
    lines = [header, "|---|---|"]
    for name, text in rows:
        plain = re.sub(r"(`[^`]*`)|([<*_\[\\])", lambda found: found[1] or "\\" + found[2], text)
        lines.append(
            "| " + " | ".join(cell.replace("|", r"\|") for cell in (f"`{name}`", plain)) + " |"
        )
    return "\n".join(lines) + "\n"


def help_of(*command: str) -> str:
    return subprocess.check_output([BUILD / "bin" / command[0], *command[1:], "--help"], text=True)


def flags_in(text: str) -> list[tuple[str, str]]:
    """A flag's meaning starts in column 32, on the next line if the flag reaches so far."""
    rows: list[tuple[str, str]] = []
    lines = text.partition("\nUsage:")[2].splitlines()[1:]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if re.match(r"  \S", line):
            is_long = following.startswith(" " * 32)
            rows.append(
                (line.strip(), following.strip()) if is_long else (line[:32].strip(), line[32:])
            )
    return rows


def flag_reference() -> Iterator[str]:
    yield "# Flags\n"
    yield NOTICE.format("each command's `--help`") + "Defaults are in square brackets.\n"
    for program, first in FIRST_COMMANDS.items():
        others = help_of(program).partition("Other commands")[2].partition("\nUsage:")[0]
        helps = {
            name: help_of(program, name) for name in [first, *re.findall(r"\n  (\S+)", others)]
        }
        flags = {name: flags_in(text) for name, text in helps.items()}
        uses = Counter(row for rows in flags.values() for row in rows)
        everywhere = tuple(row for row in flags[first] if uses[row] == len(flags))
        yield f"## {program}\n\nEvery command takes these:\n"
        yield table("| Flag | Meaning |", everywhere)
        # A flag that means the same in several commands is spelled out under the first.
        homes: dict[tuple[str, str], str] = {}
        for name, text in helps.items():
            summary = text.split("\n\n")[1]
            own = [row for row in flags[name] if row not in everywhere]
            yield f"### {program} {name}\n\n{summary}\n"
            if new := tuple(row for row in own if row not in homes):
                yield table("| Flag | Meaning |", new)
            for home in dict.fromkeys(homes[row] for row in own if row in homes):
                names = (row[0].split()[0].split(",")[-1] for row in own if homes.get(row) == home)
                yield f"As in [{home}](#{program}-{home}): `{'`, `'.join(names)}`.\n"
            homes = dict.fromkeys(own, name) | homes


def declarations_in(header: str) -> Iterator[tuple[str, str]]:
    """The public types and functions of a header that clang-format has laid out."""
    comment: list[str] = []
    owner, is_hidden = "", False
    for line in header.splitlines():
        text = line.strip()
        if text.startswith("///"):
            comment.append(text[3:].strip())
            continue
        if text.startswith("template"):
            continue
        about, comment = " ".join(comment), []
        depth = len(line) - len(line.lstrip())
        if kind := re.match(r"(?:class|struct|enum class|using) (\w+)(?!\w*;)", line):
            owner, is_hidden = (kind[1] + "::" if line.endswith("{") else ""), False
            yield kind[1], about
        elif line in ("};", " private:", " public:"):
            owner, is_hidden = ("" if line == "};" else owner), line == " private:"
        elif depth == (2 if owner else 0) and not is_hidden:
            function = re.match(r"(?:\[\[\w+\]\] )?[\w:<>&*, ]*[\w>&*] (\w+)\(", text)
            if function and "operator" not in text:
                yield f"{owner}{function[1]}()", about


def cpp_reference() -> Iterator[str]:
    yield "# The C++ library\n"
    yield NOTICE.format("the headers") + (
        "Everything is in the namespace `wordwarp`. Each header has the signatures and the fields"
        " of its options. Start from the [examples](../examples/), and see"
        " [how to link](../contributing.md#using-the-library).\n"
    )
    for path in sorted((ROOT / "include/wordwarp").glob("*.hpp")):
        names: dict[str, str] = {}
        for name, about in declarations_in(path.read_text()):
            names[name] = names.get(name) or about
        yield f"## [{path.name}](../../include/wordwarp/{path.name})\n"
        yield table("| Name | What it is |", tuple(names.items()))


def describe_python(name: str, thing: Any) -> tuple[str, str]:
    about = " ".join((thing.__doc__ or "").split())
    if isinstance(thing, property) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return name, about
    shown = (
        each.replace(annotation=each.empty)
        for each in inspect.signature(thing).parameters.values()
        if each.name != "self"
    )
    arguments = re.sub(r"<[^<>]*>", "...", str(inspect.Signature(list(shown))))
    return name + arguments, about


def python_reference() -> Iterator[str]:
    sys.path.insert(0, str(BUILD / "python"))
    yield "# The Python package\n"
    yield NOTICE.format("the package, which also has the types") + (
        "[Python](../python.md) is the guide, and lists the differences from gensim. A method that"
        " a class inherits stands under its parent.\n"
    )
    seen: list[Any] = []

    def new_members(owner: Any, names: Iterable[str]) -> Iterator[tuple[str, Any]]:
        for name in (name for name in names if not name.startswith("_")):
            thing = getattr(owner, name)
            code = thing.fget if isinstance(thing, property) else getattr(thing, "__func__", thing)
            is_ours = callable(code) and getattr(code, "__module__", "").startswith("wordwarp")
            if is_ours and code not in seen:
                seen.append(code)
                yield name, thing

    for path in PYTHON_MODULES:
        module = importlib.import_module("wordwarp" + path)
        own = (
            n for n, x in vars(module).items() if getattr(x, "__module__", "") == module.__name__
        )
        things = dict(new_members(module, getattr(module, "__all__", None) or list(own)))
        rows: list[tuple[str, str]] = []
        # Parents come before the classes that inherit from them.
        for name in sorted(things, key=lambda name: len(getattr(things[name], "__mro__", ()))):
            rows.append(describe_python(name, things[name]))
            if inspect.isclass(things[name]) and not issubclass(things[name], Exception):
                members = new_members(things[name], dir(things[name]))
                rows += (describe_python(f"{name}.{each}", member) for each, member in members)
        yield f"## {module.__name__}\n"
        yield table("| Name | What it is |", tuple(rows))


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "docs/reference"
    pages = {"flags": flag_reference, "cpp": cpp_reference, "python": python_reference}
    for name, parts in pages.items():
        (folder / f"{name}.md").write_text("\n".join(parts()))


if __name__ == "__main__":
    main()
