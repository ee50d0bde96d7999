"""From settings to a script, and from a script to a job."""

import dataclasses
import re
import shlex
from collections.abc import Iterable, Mapping
from pathlib import PurePath

from wordwarp import programs
from wordwarp.errors import HostUnreachable, JobRejected, ProgramMissing, UsageError
from wordwarp.remote import records, uploads
from wordwarp.remote.environment import Environment, StrPath
from wordwarp.remote.host import Host, last_lines, quote_path
from wordwarp.remote.job import Job
from wordwarp.remote.schedulers import scheduler_of

Flags = dict[str, list[str]]

_TESTS = ("analogies", "similarity")
_INPUTS = ("corpus", "read-vocab", "update", "init", "config", *_TESTS)
_OUTPUTS = ("output", "save-vocab", "save-output", "report")
#: With these flags a job resumes anyway, cannot have a checkpoint, or may name one in a file.
_NOT_RESUMED = {"resume", "compare", "count-only", "config"}
_OWN_CHECKPOINT = "requeue.checkpoint"


def to_flags(settings: Mapping[str, object]) -> Flags:
    """Turns settings into flags. True gives a flag with no value, and False or None gives none."""
    flags = {}
    for name, value in settings.items():
        flag = name.replace("_", "-")
        if not re.fullmatch(r"[a-z][a-z-]*", flag):
            raise UsageError(f'"{name}" is no setting; they are named as the flags of gpu_w2v')
        if value is None or value is False:
            continue
        if isinstance(value, Iterable) and not isinstance(value, str):
            words = [str(item) for item in value]
        else:
            words = [] if value is True else [str(value)]
        flags[flag] = [",".join(words)] if flag == "devices" else words
    return flags


def complete_flags(environment: Environment, settings: Mapping[str, object]) -> Flags:
    """Adds the environment's settings, and checks what can be checked without the host."""
    usual: dict[str, object] = {"threads": environment.cpus or None, "report": "report.json"}
    usual["devices"] = scheduler_of(environment).devices() if environment.gpus else None
    for name, value in [*environment.settings.items(), *settings.items()]:
        usual[name.replace("_", "-")] = value
    flags = to_flags(usual)
    if not flags.get("corpus"):
        raise UsageError("name the text to train on with --corpus")
    if flags.keys() & _TESTS:
        flags.setdefault("output", ["vectors.bin"])
    for flag in flags.keys() & _OUTPUTS:
        if len(flags[flag]) != 1 or PurePath(flags[flag][0]).name in ("", "-", ".."):
            raise UsageError(f"--{flag} must name one file, which `fetch` brings back")
        flags[flag] = [PurePath(flags[flag][0]).name]
    for flag in flags.keys() & _INPUTS:
        for name in flags[flag]:
            if not name.startswith("remote:"):
                uploads.local_input(name)
    return flags


def _words(flags: Flags) -> str:
    words = []
    for flag, values in flags.items():
        # Joined to its flag, a value that starts with a dash is not taken for another flag.
        words += [f"--{flag}={value}" for value in values] or [f"--{flag}"]
    return shlex.join(words)


def _training_words(flags: Flags) -> str:
    return _words({flag: values for flag, values in flags.items() if flag not in _TESTS})


def _restart(job: Job) -> tuple[list[str], str]:
    """Returns the script's lines and the flags that let a requeued job resume its training."""
    flags = job.settings.keys()
    if not scheduler_of(job.environment).requeues or flags & _NOT_RESUMED:
        return [], ""
    if "checkpoint" not in flags:
        return [], f" --checkpoint=../{_OWN_CHECKPOINT} --resume"
    return ["resume=", "[ ! -e started ] || resume=--resume"], " $resume"


def job_script(job: Job, program: str) -> str:
    place, flags = job.environment, job.settings
    scheduler = scheduler_of(place)
    launcher = place.launcher if place.nodes > 1 else []
    restart_lines, restart_flags = _restart(job)
    training = f"{shlex.join([*launcher, program])} {_training_words(flags)}{restart_flags}"
    commands = [scheduler.wrap(training)]
    if tests := {flag: flags[flag] for flag in _TESTS if flag in flags}:
        scoring = _words({"vectors": flags["output"], **tests, "format": ["json"]})
        commands.append(f"{shlex.quote(program)} eval {scoring} >scores.json")
    folder = shlex.quote(job.folder)
    lines = [
        "#!/bin/bash -l",
        *scheduler.directives(f"ww{job.id}"),
        f"cd {folder} || exit",
        "exec >>log 2>&1",
        *scheduler.take_turn(),
        *restart_lines,
        "rm -f exit signalled",
        "touch started",
        *place.setup,
        f"cd {folder}/results || exit",
        "# The signal reaches gpu_w2v too, which may have a checkpoint to save.",
        f"trap {shlex.quote(f'echo 1 >{folder}/signalled')} TERM",
        " &&\n  ".join(commands),
        "status=$?",
        f"[ $status != 0 ] || rm -f ../{_OWN_CHECKPOINT}",
        "echo $status >../exit.new && mv ../exit.new ../exit",
        "exit $status",
    ]
    return "\n".join(lines) + "\n"


def find_root(host: Host) -> str:
    """The environment's `directory` as a full path. It is made if need be."""
    folder = quote_path(host.environment.directory)
    return host.run(f'cd\nmkdir -p -- {folder}\ncd -- {folder}\nprintf %s "$PWD"')


def _find_program(host: Host, root: str) -> str:
    place = host.environment
    usual = ["gpu_w2v", "~/.local/bin/gpu_w2v"] if place.host else [programs.find("gpu_w2v")]
    names = [place.program] if place.program else [f"{root}/program/gpu_w2v", *usual]
    tries = " || ".join(f"command -v -- {quote_path(name)}" for name in names)
    found = host.attempt(f'program=$({tries}) && realpath -s -- "$program"').stdout
    if not found:
        raise ProgramMissing(
            f"{place.label} has no {place.program or 'gpu_w2v'}; `wordwarp install --env FILE` "
            'copies this machine\'s there, or the environment\'s "program" or "setup" can find one'
        )
    return found.removesuffix("\n")


def submit(environment: Environment | StrPath = "local", /, **settings: object) -> Job:
    """Starts a gpu_w2v job. The settings are its flags, such as `corpus="books/", min_count=3`."""
    place = Environment.load(environment)
    flags = complete_flags(place, settings)
    host = Host(place)
    root = find_root(host)
    if place.kind == "pbs" and "pbs_version" in host.attempt("qstat --version 2>&1").stdout:
        place = dataclasses.replace(place, kind="openpbs")
    program = _find_program(host, root)
    for flag in flags.keys() & _INPUTS:
        flags[flag] = [uploads.place_on_host(host, root, name) for name in flags[flag]]

    name = records.new_id()
    job = Job(name, place, f"{root}/jobs/{name}", flags)
    folder = shlex.quote(job.folder)
    # The job is recorded first, since it may start even if the connection drops.
    record = {"environment": dataclasses.asdict(place), "folder": job.folder, "settings": flags}
    records.write(name, record)
    try:
        result = host.attempt(f"""
mkdir -p {folder}/results && cd {folder} || exit
printf %s {shlex.quote(job_script(job, program))} >job.sh &&
  (cd results && {shlex.quote(program)} --dry-run {_training_words(flags)}) &&
  {{ {scheduler_of(place).submit}; }} >handle.new && [ -s handle.new ] && mv handle.new handle ||
  {{ cat handle.new >&2 2>/dev/null; rm -r {folder}; exit 1; }}""")
    except HostUnreachable as error:
        raise HostUnreachable(f"{error}; `wordwarp status {name}` tells if it started") from None
    if result.returncode != 0:
        records.forget(name)
        raise JobRejected(f"{place.label} rejected the job: {last_lines(result.stderr)}")
    return job
