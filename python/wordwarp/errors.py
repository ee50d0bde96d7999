"""The package's own exceptions, and its one kind of warning."""

import sys
import warnings
from types import FrameType


class Error(Exception):
    """The base of all the others."""


class UsageError(Error, ValueError):
    """An argument is out of range, or arguments contradict each other."""


class QueryError(UsageError):
    """CQL or a filter is malformed, or names what the corpus lacks."""


class UnsupportedError(UsageError, NotImplementedError):
    """One of gensim's arguments asks for what wordwarp does not do."""


class InputError(Error, OSError):
    """An input is missing, unreadable, damaged or not what it should be."""


class CutShortError(InputError, EOFError):
    """A vector file ends before its last row."""


class UnsupportedInputError(InputError, NotImplementedError):
    """A file is sound, and holds something that wordwarp cannot use, such as a classifier."""


class NoVocabularyError(InputError, RuntimeError, ValueError):
    """A model has no words or no weights to train yet."""


class WrongClassError(Error, AttributeError):
    """A file holds another kind of object than the class that was asked to load it."""


class OutputError(Error, OSError):
    """A file could not be written. Any earlier file of that name is unharmed."""


class DeviceError(Error, RuntimeError):
    """No GPU is usable, or one failed."""


class DivergenceError(Error, ArithmeticError):
    """Training diverged: the loss or the weights grew without bound."""


class RemoteError(Error):
    """A command on a job's host failed."""


class HostUnreachable(RemoteError, ConnectionError):
    """The connection could not be made, or it dropped. That says nothing of the job."""


class ProgramMissing(RemoteError):
    """The host has no gpu_w2v."""


class JobRejected(RemoteError):
    """The scheduler, or gpu_w2v's check of its flags, refused the job."""


class JobFailed(RemoteError):
    """The job ended with no result: it failed, was killed or was cancelled."""


class WordwarpWarning(UserWarning):
    """Something was skipped or replaced, and the work went on."""


def warn(message: str) -> None:
    """Issues a warning that points at the nearest caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("wordwarp."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, WordwarpWarning, stacklevel=level)
