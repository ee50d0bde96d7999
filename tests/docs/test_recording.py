"""`bench/run --record` rewrites the measured parts of a page, and nothing else."""

import subprocess
import sys
from xml.etree import ElementTree

from conftest import ROOT

sys.path.append(str(ROOT / "bench"))
import benchmarks
import manual
from results import Bars, Curves, Table
from training import Setting

PAGE = """Before.
<!-- bench/run first -->
Old.
<!-- end -->
Between.
<!-- bench/run second -->
Kept.
<!-- end -->
"""


def test_results_are_recorded_and_a_failure_spoils_no_other(tmp_path, monkeypatch):
    def first(setting):
        yield Table("Title", ["Job", "s"], [[r"a\1", "10"]])
        yield Bars("seconds", {"ours": 1, "theirs": 30})

    def second(setting):
        yield "Half of it."
        sys.exit("it failed")

    def third(setting):
        yield Curves("seconds", "lines", {"radix": [(10, 1), (100, 2)]})

    page = tmp_path / "page.md"
    page.write_text(PAGE)
    monkeypatch.setattr(benchmarks, "BENCHMARKS", {f.__name__: f for f in (first, second, third)})
    setting = Setting(page, page, tmp_path, [], 1, 1, None, None)
    assert benchmarks.run_each(["second", "first", "third"], setting, page) == ["second"]
    table = "| Job | s   |\n| --- | --- |\n| a\\1 | 10  |"
    written = f"\nTitle:\n\n{table}\n\n![seconds](plots/first.svg)\n"
    assert page.read_text() == PAGE.replace("Old.", written)
    for name, label in ("first", "theirs"), ("third", "radix"):
        assert label in ElementTree.parse(tmp_path / f"plots/{name}.svg").getroot().itertext()


def test_every_part_of_the_manual_has_a_benchmark():
    assert set(manual.benchmarks_in(manual.PAGE)) <= set(benchmarks.BENCHMARKS)
    assert manual.PAGE.read_text().count("<!-- end -->") == len(manual.parts(manual.PAGE))


def test_missing_data_is_refused_before_anything_runs():
    command = [sys.executable, ROOT / "bench/benchmarks.py", "all", "--corpus", ROOT / "LICENSE"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "portuguese needs --pt-corpus" in done.stderr
