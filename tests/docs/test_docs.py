"""The docs' commands run, their links lead somewhere, and the references are up to date."""

import functools
import http.server
import os
import re
import shutil
import signal
import subprocess
import sys
import threading

import pytest
from conftest import BUILD, ROOT, Program
from stand_ins import write_stand_ins

PAGES = [ROOT / "README.md", ROOT / "corpora/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)
# These build, fetch or measure. Other tests and scripts/test --full cover all that need no network.
NOT_RUN = re.compile(r"^(scripts/|pip |bench/run|corpora/get|cd corpora/data|tar xf).*\n", re.M)
NEEDS_A_CARD = re.compile(r"--devices|--compare")


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks_in(page):
    found = FENCED.findall(page.read_text())
    return [(language, code) for language, code in found if language in ("sh", "python", "console")]


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        write_stand_ins(
            *(Program(BUILD / "bin" / name, folder) for name in ("gpu_w2v", "gpu_concord"))
        )
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder / "mirror")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Reader:
    """Types a page's commands, in a folder of its own."""

    def __init__(self, folder, mirror):
        self.folder = folder
        homes = {
            f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CACHE", "DATA", "STATE")
        }
        self.variables = os.environ | homes | {"HOME": str(folder), "WORDWARP_MIRROR": mirror}
        self.variables |= {"no_proxy": "*", "WORDWARP_EMULATED_GPUS": "2"}
        self.variables["PATH"] = f"{BUILD / 'bin'}:{os.environ['PATH']}"

    def run(self, *command):
        options = {"cwd": self.folder, "env": self.variables, "timeout": 300}
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)
        assert done.returncode == 0, (command[-1], done.stderr.decode()[-1000:])

    def serve(self, line):
        command = ["bash", "-c", f"exec {line.partition('#')[0]} --port 0 2>&1"]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.variables, stdout=subprocess.PIPE
        ) as server:
            assert any(b"http://127.0.0.1:" in said for said in server.stdout), line
            server.send_signal(signal.SIGINT)

    def shell(self, code):
        serving = re.compile(r"^gpu_concord serve.*\n", re.M)
        for line in serving.findall(code):
            self.serve(line.strip())
        lines = NOT_RUN.sub("", serving.sub("", code).replace("\\\n", "")).splitlines()
        script = [f'wordwarp() {{ "{sys.executable}" -m wordwarp "$@"; }}']
        script += [f"'{BUILD}'/emulated/{x}" if NEEDS_A_CARD.search(x) else x for x in lines]
        self.run("bash", "-ec", "\n".join(script))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_in(page)], ids=name_of)
def test_a_page_s_commands_run(page, stand_ins, tmp_path, request):
    blocks = blocks_in(page)
    shell = [code for language, code in blocks if language != "python"]
    if any(NEEDS_A_CARD.search(code) for code in shell):
        request.getfixturevalue("emulated_w2v")
    if any("mpirun" in code for code in shell):
        request.getfixturevalue("mpirun")
    reader = Reader(shutil.copytree(stand_ins[0], tmp_path / "work"), stand_ins[1])
    for code in shell:
        reader.shell(code[2 : code.index("\n")] if code.startswith("$ ") else code)
    python = "".join(code for language, code in blocks if language == "python")
    # The one line that needs spaCy is left to tests/python/test_tokens.py.
    reader.run(sys.executable, "-c", re.sub(r".*nlp\.pipe.*", "", python))


def test_the_python_example(topics, concord):
    command = [sys.executable, ROOT / "docs/examples/study.py", topics, "a1"]
    hits, _, neighbours = subprocess.check_output(command, text=True).splitlines()
    assert hits == f"{topics.read_text().split().count('a1')} hits"
    assert [word[0] for word in neighbours.split()[1:]] == ["a"] * 5


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_paths_lead_somewhere(page):
    text = FENCED.sub("", page.read_text())
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", text)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"
    for path in re.findall(r"`(\w+/[\w/-]+\.(?:cpp|hpp|cu|cuh|py))`", text):
        places = ROOT, ROOT / "src/host", ROOT / "include"
        is_made_by_the_reader = path.endswith("lengths.hpp")
        assert is_made_by_the_reader or any((place / path).exists() for place in places), path


def test_the_references_are_up_to_date(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/reference.py", tmp_path], check=True)
    for name in "flags.md", "cpp.md", "python.md":
        stored = (ROOT / "docs/reference" / name).read_text()
        assert (tmp_path / name).read_text() == stored, "run scripts/reference.py"
