"""What differs between the kinds of environment, as lines of bash that run in a job's folder."""

from abc import ABC, abstractmethod
from typing import ClassVar

from wordwarp.remote.environment import Environment


class Scheduler(ABC):
    #: Starts job.sh and prints the job's handle, which `query` and `cancel` find in $handle.
    submit: ClassVar[str]
    #: Prints `queued` or `running`, or else how the job ended, or nothing if that is not known. It
    #: fails if the scheduler does not answer.
    query: ClassVar[str]
    cancel: ClassVar[str]
    #: Whether the scheduler may stop a job and run its script again, as preemption does.
    requeues: ClassVar[bool] = True

    def __init__(self, environment: Environment) -> None:
        self.environment = environment

    @abstractmethod
    def directives(self, name: str) -> list[str]: ...

    def take_turn(self) -> list[str]:
        return []

    def wrap(self, command: str) -> str:
        return command

    def devices(self) -> str:
        return "all"


class Background(Scheduler):
    """For a machine with no scheduler. The jobs of one `directory` run one at a time."""

    submit = 'setsid nohup bash "$PWD/job.sh" >>log 2>&1 & echo $!'
    # The command line is checked, since the process id may have been reused.
    query = """if grep -qsF "/${PWD##*/}/job.sh" "/proc/$handle/cmdline"; then
  if [ -e started ]; then echo running; else echo queued; fi
fi"""
    cancel = 'kill -TERM -- "-$handle"'
    requeues = False

    def directives(self, name: str) -> list[str]:
        return []

    def take_turn(self) -> list[str]:
        return ['exec 9>"../$HOSTNAME.lock"', "flock 9"]

    def wrap(self, command: str) -> str:
        seconds = self.environment.seconds
        return f"timeout --foreground --kill-after=60 {seconds} {command}" if seconds else command

    def devices(self) -> str:
        return ",".join(map(str, range(self.environment.gpus)))


class Slurm(Scheduler):
    submit = 'handle=$(sbatch --parsable job.sh) && echo "${handle%%;*}"'
    query = """if ! state=$(squeue --noheader --states=all --format=%T --jobs="$handle" 2>&1); then
  case $state in *"Invalid job id"*) state= ;; *) echo "$state" >&2; exit 1 ;; esac
fi
[ -n "$state" ] || state=$(sacct -nXP --format=State --jobs="$handle" 2>/dev/null) || true
case $state in
  PENDING* | CONFIGURING* | REQUEUE* | RESV_DEL_HOLD* | SPECIAL_EXIT*) echo queued ;;
  RUNNING* | COMPLETING* | SUSPENDED* | STOPPED* | SIGNALING* | STAGE_OUT* | RESIZING*)
    echo running ;;
  *) echo "$state" ;;
esac"""
    cancel = 'scancel "$handle"'

    def directives(self, name: str) -> list[str]:
        place = self.environment
        values = {
            "job-name": name,
            "output": "scheduler.log",
            "nodes": place.nodes,
            "ntasks-per-node": 1,
            "cpus-per-task": place.cpus,
            "gres": place.gpus and f"gpu:{place.gpus}",
            "time": place.walltime,
            "partition": place.queue,
            "account": place.account,
            "mem": place.memory,
            "constraint": "&".join(place.properties),
            "mail-user": place.email,
            "mail-type": place.email and "END,FAIL",
        }
        own = [f"--{option}={value}" for option, value in values.items() if value]
        return [f"#SBATCH {line}" for line in own + place.directives]


class Pbs(Scheduler):
    """What TORQUE and OpenPBS share. Only OpenPBS has the states M, U and B."""

    submit = "qsub job.sh"
    query = """if ! report=$(qstat -f "$handle" 2>&1); then
  case $report in
    *"Unknown Job"* | *"has finished"*) ;;
    *) echo "$report" >&2; exit 1 ;;
  esac
fi
case $(sed -n 's/^[[:space:]]*job_state = //p' <<<"$report") in
  [QHWTM]) echo queued ;;
  [REBSU]) echo running ;;
esac"""
    cancel = 'qdel "$handle"'

    @abstractmethod
    def resources(self) -> dict[str, str]: ...

    def directives(self, name: str) -> list[str]:
        place, limits = self.environment, self.resources()
        values = {
            "N": name,
            "j": "oe",
            "o": "scheduler.log",
            "l": ",".join(f"{key}={value}" for key, value in limits.items() if value),
            "q": place.queue,
            "A": place.account,
            "M": place.email,
            "m": place.email and "ae",
        }
        own = [f"-{option} {value}" for option, value in values.items() if value]
        return [f"#PBS {line}" for line in own + place.directives]


class Torque(Pbs):
    def resources(self) -> dict[str, str]:
        place = self.environment
        node = [str(place.nodes), *place.properties]
        node += [f"{key}={n}" for key, n in {"ppn": place.cpus, "gpus": place.gpus}.items() if n]
        return {"nodes": ":".join(node), "walltime": place.walltime, "mem": place.memory}


class OpenPbs(Pbs):
    """Also serves PBS Professional. Memory is requested per node, and a property is a resource."""

    def resources(self) -> dict[str, str]:
        place = self.environment
        amounts = {"ncpus": place.cpus, "ngpus": place.gpus, "mem": place.memory}
        node = [str(place.nodes), *(f"{key}={n}" for key, n in amounts.items() if n)]
        node += [own if "=" in own else f"{own}=True" for own in place.properties]
        spread = "scatter" if place.nodes > 1 else ""
        return {"select": ":".join(node), "place": spread, "walltime": place.walltime}


def scheduler_of(environment: Environment) -> Scheduler:
    kinds: dict[str, type[Scheduler]] = {"slurm": Slurm, "pbs": Torque, "openpbs": OpenPbs}
    return kinds.get(environment.kind, Background)(environment)
