"""The `wordwarp` command."""

import argparse
import logging
import os
import re
import signal
import sys
import warnings
from collections.abc import Callable
from typing import NoReturn

from wordwarp import __version__, programs
from wordwarp.errors import Error, JobFailed, RemoteError, UsageError
from wordwarp.remote import records
from wordwarp.remote.installation import install
from wordwarp.remote.job import Job
from wordwarp.remote.submission import submit
from wordwarp.remote.sweeps import Sweep, sweep
from wordwarp.remote.tables import FORMATS, print_table, printable

logger = logging.getLogger("wordwarp")

EXAMPLES = """Examples:
  wordwarp submit --env cluster.json --corpus books/ --dim 300
  wordwarp wait 261225-3fa9c1 && wordwarp fetch 261225-3fa9c1
  wordwarp sweep --env cluster.json --env local --corpus books/ --vary dim=100,300 window=5,10

Run gpu_w2v on this machine, over SSH, or through Slurm or PBS."""

Arguments = argparse.Namespace


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")

    def format_help(self) -> str:
        return f"{EXAMPLES}\n\n{super().format_help()}"


def _settings(words: list[str]) -> dict[str, object]:
    """Collects gpu_w2v's flags. gpu_w2v itself checks them before the job is queued."""
    settings: dict[str, list[str]] = {}
    values = None
    for word in words:
        word = {"-o": "--output", "--": ""}.get(word, word)
        if word.startswith("--"):
            flag, has_value, value = word[2:].partition("=")
            values = settings.setdefault(flag, [])
            values += [value] if has_value else []
        elif word and values is None:
            raise UsageError(f'"{word}" follows no flag; a text is named with --corpus')
        elif word and values is not None:
            values.append(word)
    return {flag: values or True for flag, values in settings.items()}


def _find(name: str) -> Job | Sweep:
    return Sweep.find(name) if name.startswith("sweep-") else Job.find(name)


def _submit(arguments: Arguments) -> None:
    job = submit(arguments.env, **arguments.settings)
    print(job.id, flush=True)
    if arguments.wait:
        logger.info("the results are in %s", job.wait().fetch())


def _sweep(arguments: Arguments) -> None:
    vary = {}
    for item in arguments.vary:
        name, _, values = item.partition("=")
        if not values:
            raise UsageError(f'--vary takes such as dim=100,300, not "{item}"')
        switches = {"on": True, "off": False}
        vary[name] = [switches.get(value, value) for value in values.split(",")]
    arguments.id = sweep(arguments.env or ["local"], vary, **arguments.settings).id
    if arguments.no_wait:
        print(arguments.id)
        return
    logger.info("if this stops, the jobs go on; `wordwarp wait %s` finds them", arguments.id)
    _wait(arguments)


def _status(arguments: Arguments) -> None:
    found = _find(arguments.id) if arguments.id else None
    if isinstance(found, Sweep):
        print_table(found.table(), arguments.format)
        return
    rows = []
    silent: dict[str, RemoteError] = {}
    for job in [found] if found else Job.all():
        row = {"job": job.id, "environment": job.environment.label}
        try:
            # A host that did not answer is not tried again for each of its jobs.
            if job.environment.host in silent:
                raise silent[job.environment.host]
            rows.append(row | vars(job.status()))
        except RemoteError as error:
            if found:
                raise
            if isinstance(error, ConnectionError):
                silent[job.environment.host] = error
            rows.append(row | {"state": "unknown", "detail": str(error)})
    print_table(rows, arguments.format)


def _logs(arguments: Arguments) -> None:
    job = Job.find(arguments.id)
    shown = 0
    for _ in job.follow() if arguments.follow else [None]:
        lines = job.logs().splitlines()
        print("".join(printable(line) + "\n" for line in lines[shown:]), end="", flush=True)
        shown = len(lines)


def _wait(arguments: Arguments) -> None:
    found = _find(arguments.id)
    if isinstance(found, Job):
        found.wait(arguments.timeout)
        return
    rows = found.wait(arguments.timeout)
    print_table(rows, arguments.format)
    if failures := sum(row["state"] != "done" for row in rows):
        raise JobFailed(f"{failures} of the {len(rows)} jobs gave no result")


def _parser() -> tuple[Parser, dict[str, Parser]]:
    parser = Parser(prog="wordwarp", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"wordwarp {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, run: Callable[[Arguments], object], summary: str, *usual: str) -> Parser:
        own = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        own.set_defaults(run=run)
        own.add_argument("-q", "--quiet", action="store_true", help="show only warnings and errors")
        if "id" in usual:
            own.add_argument("id", help="what submit or sweep printed")
        if "table" in usual:
            own.add_argument("--format", choices=FORMATS, default="text")
        if "timeout" in usual:
            own.add_argument("--timeout", type=float, metavar="SECONDS", help="the jobs go on")
        return own

    own = add("submit", _submit, "start a job and print its id; other flags are gpu_w2v's")
    own.add_argument("--env", default="local", metavar="FILE", help="where it runs [local]")
    own.add_argument("--wait", action="store_true", help="wait for it, and fetch its results")
    own = add("sweep", _sweep, "try every combination, and print one table", "table", "timeout")
    own.add_argument("--env", action="extend", nargs="+", metavar="FILE", help="used in turn")
    own.add_argument("--vary", action="extend", nargs="+", required=True, metavar="FLAG=A,B")
    own.add_argument("--no-wait", action="store_true", help="print the sweep's id, and leave")
    own = add("status", _status, "show a job, a sweep or all jobs", "table")
    own.add_argument("id", nargs="?")
    own = add("logs", _logs, "show what a job has printed", "id")
    own.add_argument("-f", "--follow", action="store_true", help="go on until it ends")
    add("wait", _wait, "wait until it ends; fail unless it is done", "id", "table", "timeout")
    own = add("fetch", lambda a: print(_find(a.id).fetch(a.to)), "copy its results here", "id")
    own.add_argument("--to", metavar="FOLDER", help="[named as the job]")
    add("cancel", lambda a: _find(a.id).cancel(), "stop it", "id")
    own = add("install", lambda a: print(install(a.env)), "copy this machine's gpu_w2v to a host")
    own.add_argument("--env", required=True, metavar="FILE")
    return parser, commands.choices


def _complete(commands: dict[str, Parser]) -> None:
    """Answers bash's `complete -C`."""
    line = os.environ.get("COMP_LINE", "")
    line = line[: int(os.environ.get("COMP_POINT", len(line)))]
    *before, typed = re.split(r"\s+", line.lstrip())[1:] or [""]
    own = commands.get(before[0]) if before else None
    if own is None:
        words = list(commands)
    elif typed.startswith("-"):
        words = [flag for flag in own._option_string_actions if flag.startswith("--")]
    else:
        words = [] if before[0] in ("submit", "sweep", "install") else records.names()
    print("".join(f"{word}\n" for word in words if word.startswith(typed)), end="", flush=True)
    if before[:1] in (["submit"], ["sweep"]):
        trainer = programs.find("gpu_w2v")
        rest = " ".join(["gpu_w2v", "train", *before[1:], typed])
        os.execve(trainer, [trainer, "--complete"], {"COMP_LINE": rest})


def _end_by(number: signal.Signals) -> None:
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _occupy_closed_descriptors() -> None:
    """Opens /dev/null on closed standard descriptors, so that no file gets a child's output."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def main() -> None:
    _occupy_closed_descriptors()
    logging.basicConfig(format="wordwarp: %(message)s")
    warnings.showwarning = lambda message, *_: logger.warning("warning: %s", message)
    parser, commands = _parser()
    try:
        if sys.argv[1:2] == ["--complete"]:
            _complete(commands)
            return
        arguments, others = parser.parse_known_args()
        if others and arguments.command not in ("submit", "sweep"):
            commands[arguments.command].error(f"it does not take {others[0]}")
        arguments.settings = _settings(others)
        logger.setLevel(logging.WARNING if arguments.quiet else logging.INFO)
        if sys.stdout is None:
            raise Error("cannot write standard output: it is closed")
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        _end_by(signal.SIGPIPE)
    except (Error, OSError) as error:
        logger.error("error: %s", printable(str(error)))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except KeyboardInterrupt:
        logger.error("interrupted; jobs that were submitted go on")
        _end_by(signal.SIGINT)
