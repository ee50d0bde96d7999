"""What the first release accepted and answered, as its own programs printed it."""

import json
import re
import shlex
from urllib.request import ProxyHandler, build_opener

import pytest
from conftest import BUILD, ROOT, Program
from test_page import serving

FIRST = ROOT / "tests/formats/1"
RECORDED = json.loads((FIRST / "answers.json").read_text())


def released_part(now, then):
    """Leaves out the keys that have been added since."""
    if isinstance(then, dict):
        return {key: released_part(now[key], value) for key, value in then.items()}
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
    assert output.decode() == RECORDED["commands"][command]


def test_routes_answer_the_same(concord):
    with serving(concord, "--index", FIRST / "index") as address:
        for route, then in RECORDED["routes"].items():
            now = json.load(build_opener(ProxyHandler({})).open(address + route))
            assert released_part(now, then) == then, route


@pytest.mark.parametrize("command", RECORDED["settings"])
def test_reports_have_the_same_settings(concord, tmp_path, command):
    program, *arguments = command.split()
    (tmp_path / "text").write_text("a b c " * 9)
    Program(BUILD / "bin" / program, tmp_path)(*arguments)
    then = RECORDED["settings"][command]
    assert released_part(json.loads((tmp_path / "report").read_text())["settings"], then) == then
