import subprocess

import pytest
from conftest import BUILD, ROOT, Program


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_an_installation_runs_and_an_outside_project_links_it(tmp_path, topics, concord, sanitized):
    if sanitized:
        pytest.skip("a sanitized library needs a sanitized program")
    prefix = tmp_path / "a prefix"
    run("cmake", "--install", BUILD, "--prefix", prefix)
    assert b"en-the-ferry" in Program(prefix / "bin/gpu_concord", tmp_path)("--word=ferry").stdout
    run("cmake", ROOT / "tests/package/outside", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert Program(tmp_path / "released", tmp_path)().stdout.decode().splitlines() == [
        *("9 1 2", "document\tposition\tleft\tnode\tright", "text\t4\tthe \tcat\t eats"),
        *("cat 2", "the cat 2", "the 2", "CAT 2", "column 7"),
        *("7 4 3 mine 2 7 2", "the+cat", "1 3", "1"),
    ]

    examples = tmp_path / "examples"
    run("cmake", ROOT / "docs/examples", "-B", examples, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", examples, "--parallel", "2")
    neighbours = run(examples / "vectors", topics, "a1").splitlines()
    assert [line[0] for line in neighbours] == ["a"] * 5
    hits = topics.read_text().split().count("a1")
    assert run(examples / "concordance", topics, "a1").startswith(f"{hits} hits\n")
    assert "nowhere" in Program(examples / "vectors", tmp_path)("nowhere", "a", status=1).stderr


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("gpu_w2v t", ["train", "tune"]),
        ("gpu_w2v --corpus x --min-", ["--min-count", "--min-alpha"]),
        ("gpu_w2v tune --model c", ["cbow", "cwindow"]),
        ("gpu_w2v --corpus ", []),
        ("gpu_concord freq --layer ", ["word", "lemma", "pos"]),
        ("gpu_triples subgraph --h", ["--help", "--hops"]),
    ],
)
def test_completion(line, offered):
    program = line.split()[0]
    script = f"""source ./{program}; eval "set -- $(complete -p {program})"
                 while [ "$1" != -C ]; do shift; done; $2 {program} word previous"""
    environment = {"PATH": f"{BUILD}/bin:/bin", "COMP_LINE": line + " --x"}
    environment["COMP_POINT"] = str(len(line))
    folder = BUILD / "share/bash-completion/completions"
    assert run("bash", "-c", script, cwd=folder, env=environment).split() == offered
