"""Run every linter. clang-tidy's passes are remembered by content, so only changes cost time."""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATABASE = ROOT / "build" / "lint"
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wordwarp" / "lint"
CODE_FOLDERS = ["apps", "bench", "docs", "include", "python", "src", "tests"]
INCLUDE_FOLDERS = [*CODE_FOLDERS, "src/host"]
NVCC_ONLY = {"primitives.cu"}  # CUB does not compile as C++, and clang 19 knows no CUDA 13.
TIDY = "clang-tidy-19"


def code_files(*suffixes: str) -> list[Path]:
    found = (path for folder in CODE_FOLDERS for path in (ROOT / folder).rglob("*"))
    return sorted(path for path in found if path.suffix in suffixes)


def shell_scripts() -> list[Path]:
    candidates = [*ROOT.glob("scripts/*"), *ROOT.glob("bench/*"), *ROOT.glob(".ci/*")]
    candidates += ROOT.glob("tests/package/*")
    return [p for p in candidates if p.is_file() and re.match(rb"#!.*sh\n", p.read_bytes())]


def project_headers(text: str, found: set[Path]) -> set[Path]:
    for name in re.findall(r'(?:#include "|-include )([\w./-]+)', text):
        for header in (ROOT / folder / name for folder in INCLUDE_FOLDERS):
            if header.is_file() and header not in found:
                found.add(header)
                project_headers(header.read_text(), found)
    return found


@cache
def tidy_setup() -> bytes:
    version = subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout
    return version.splitlines()[0] + (ROOT / ".clang-tidy").read_bytes()


def tidy(source: Path, command: str) -> bool:
    key = hashlib.sha256(tidy_setup() + command.replace(str(ROOT), "").encode())
    for path in [source, *sorted(project_headers(source.read_text() + command, set()))]:
        key.update(path.read_bytes())
    marker = PASSES / key.hexdigest()
    if marker.exists():
        return True
    # The commands are GCC's, and compiler warnings are its job.
    arguments = [TIDY, "--quiet", f"-p={DATABASE}", "--extra-arg=-w", str(source)]
    result = subprocess.run(arguments, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    marker.touch()
    return True


def tidy_all() -> bool:
    """Kernels are linted through the emulator's compile commands, which clang can read."""
    entries = json.loads((ROOT / "build/compile_commands.json").read_text())
    entries = [entry for entry in entries if "nvcc" not in entry["command"].split()[0]]
    DATABASE.mkdir(exist_ok=True)
    PASSES.mkdir(parents=True, exist_ok=True)
    (DATABASE / "compile_commands.json").write_text(json.dumps(entries))
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}

    sources = [path for path in code_files(".cpp", ".cu") if path.name not in NVCC_ONLY]
    if not any(path.suffix == ".cu" for path in commands):
        built = [path for path in sources if path in commands]
        print(f"clang-tidy: skipped {len(sources) - len(built)} files that need CUDA's headers")
        sources = built
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda path: tidy(path, commands.get(path, "")), sources)))


def main() -> int:
    code = code_files(".cpp", ".hpp", ".cu", ".cuh")
    python = [sys.executable, "-m"]
    tools = {
        "clang-format": ["clang-format-19", "--dry-run", "--Werror", *map(str, code)],
        "shellcheck": ["shellcheck", *map(str, shell_scripts())],
        "ruff check": [*python, "ruff", "check", "--quiet"],
        "ruff format": [*python, "ruff", "format", "--check", "--quiet"],
        "mypy": [*python, "mypy", "--no-error-summary"],
    }
    failed = [name for name, tool in tools.items() if subprocess.call(tool, cwd=ROOT) != 0]
    if not tidy_all():
        failed.append("clang-tidy")
    print(f"lint: {', '.join(failed)} failed" if failed else "lint: clean")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
