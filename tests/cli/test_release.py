"""What the first release accepted and answered, as its own programs printed it."""

import json
import re
import shlex
from urllib.request import ProxyHandler, build_opener

import pytest
from conftest import BUILD, ROOT, Program
from served import serving

FIRST = ROOT / "tests/formats/1"
RECORDED = json.loads((FIRST / "answers.json").read_text())


def released_part(now, then):
    """Leaves out the keys, and the last columns, that have been added since."""
    if isinstance(then, dict):
        kept = {k: now[k][: len(then[k])] if k in ("columns", "values") else now[k] for k in then}
        return {key: released_part(kept[key], value) for key, value in then.items()}
    if isinstance(then, list) and len(now) == len(then):
        return [released_part(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("command", RECORDED["flags"])
def test_every_flag_is_still_there(command, tmp_path):
    program, name = command.split()
    text = Program(BUILD / "bin" / program, tmp_path)(name, "--help").stdout.decode()
    flags = ",".join(re.findall(r"^  (-\S+)", text, re.M)).split(",")
    assert set(RECORDED["flags"][command].split()) <= set(flags)


@pytest.mark.parametrize("command", RECORDED["commands"])
def test_commands_print_the_same(concord, command):
    output = concord(*shlex.split(command), "--index", FIRST / "index").stdout
    now, then = output.decode(), RECORDED["commands"][command]
    if command.startswith(("collocates", "keywords")):
        rows = [line.split("\t") for line in now.splitlines()]
        width = len(then.split("\n")[0].split("\t"))
        # The release lacked the words that only the reference has.
        now = "".join("\t".join(row[:width]) + "\n" for row in rows if row[1] != "0")
    assert now == then


def test_routes_answer_the_same(concord):
    with serving(concord, "--index", FIRST / "index") as address:
        for route, then in RECORDED["routes"].items():
            now = json.load(build_opener(ProxyHandler({})).open(address + route))
            if "view=keywords" in route:
                now["rows"] = [row for row in now["rows"] if row["values"][0] > 0]
                now["total"] = len(now["rows"])
                assert now.pop("method").startswith(then.pop("method").split("; simple")[0])
            assert released_part(now, then) == then, route


@pytest.mark.parametrize("command", RECORDED["settings"])
def test_reports_have_the_same_settings(concord, tmp_path, command):
    program, *arguments = command.split()
    (tmp_path / "text").write_text("a b c " * 9)
    Program(BUILD / "bin" / program, tmp_path)(*arguments)
    then = RECORDED["settings"][command]
    assert released_part(json.loads((tmp_path / "report").read_text())["settings"], then) == then
