"""Training jobs on other machines. It needs only the standard library, ssh and rsync."""

from wordwarp.remote.environment import Environment
from wordwarp.remote.installation import install
from wordwarp.remote.job import Job, Status
from wordwarp.remote.submission import submit
from wordwarp.remote.sweeps import Sweep, sweep

__all__ = ["Environment", "Job", "Status", "Sweep", "install", "submit", "sweep"]
