"""The corpus on emulated cards: the CPU's bytes, within a budget of transfers and waits."""

import json
import random
import shlex
import subprocess
import xml.etree.ElementTree as ET

import pytest

THREE_CARDS = {"WORDWARP_EMULATED_GPUS": "3"}


def write_corpus(path, documents):
    """Vertical text with turns, and with a layer that has a value for each token."""
    rng = random.Random(1)
    words = [f"w{i}" for i in range(400)]
    lines = ["<!-- #vrt positional-attributes: word pos lemma role -->"]
    for number in range(documents):
        lines.append(f'<text id="d{number}" year="{1900 + number % 7}">')
        for _ in range(rng.choice([1, 3, 60])):
            lines += [f'<u who="{rng.choice("AB")}">', "<s>"]
            for word in rng.choices(words, [1 / (i + 1) for i in range(400)], k=rng.randint(1, 25)):
                spelled = word.upper() if rng.random() < 0.1 else word
                lines.append(f"{spelled}\tT{len(word)}\t{word[:2]}\tr{rng.randrange(300)}")
            lines += ["</s>", "</u>"]
        lines.append("</text>")
    path.write_text("\n".join(lines) + "\n")


@pytest.fixture
def index(concord, tmp_path):
    write_corpus(tmp_path / "in.vrt", 20)
    concord("index", "--corpus", "in.vrt", "--output", "index")
    return ["--index", "index"]


def run_batch(program, lines, *flags, **options):
    (program.folder / "jobs").write_text("\n".join(lines))
    result = program("batch", "jobs", "--report", "report", *flags, **options)
    return result, json.loads((program.folder / "report").read_text())["commands"]


JOBS = [
    "--word w1 --sort R1-R10",
    "--word 'w1 w*' --sort L1:desc,N --limit 30 --format html",
    "--word W2 --case-sensitive --sort doc:desc,random --limit 7",
    "--word w3 --sort R1 --locale sv --sample 20 --seed 4",
    "--word w0 --sort R1:freq,L1 --with w2 --span L2-R1",
    "--word w0 --count --where 'u_who = A & year > 1901'",
    """--query '"w1" []{0,3} [role="r1.*" | !(pos="T2" & role!="r7")]' --sort N,R1 --limit 40""",
    """--query '<u who="B"> [pos="T2"]{1,4} within s' --match longest --sort N:desc""",
    """--query '[lemma="w2"] []{1,5} </s> within u'""",
    "ngrams --n 2",
    "ngrams --n 3 --limit 25 --sort documents --where 'u_who = B'",
    "ngrams --n 9 --layer role --limit 10 --sort ngram",
    "ngrams --n 2 --min-count 3 --limit 1500 --stop-list stop",
    "freq --limit 50 --case-sensitive",
    "freq --layer role --where 'year < 1903' --sort documents",
    "collocates --word w0 --span L4-R2",
    "collocates --word w1 --layer role --span R2-R5 --limit 9 --where 'u_who = A'",
    "keywords --where 'u_who = A' --limit 20",
    "keywords --where 'u_who = A' --n 2 --significance 0.05 --limit 20",
    "trend --word w1 --word 'w2|w3 w0' --by year:2",
    """trend --query '[role contains "r1.*" & strlen(word) > 2] []* "w1" within 4' --by u_who""",
    """freq --query '"w1" []? @[word!=lemma]' --layer lemma""",
    "freq --pattern 'w1.*' --min-documents 9 --limit 20",
    "ngrams --n 3 --word w4 --within s",
    "ngrams --n 2 --min-documents 4 --within s --limit 1000 --sort ngram",
    "collocates --word w3 --within s --min-documents 3 --limit 15 --sort signed_log_likelihood",
    "--word w5 --show year,role --sort u_who,R1.role",
    "dispersion --word w2",
    "dispersion --word 'w1 w0' --by-part --parts 7",
    *(
        f"collocates --word w2 --limit 12 --expected hits --stop-list stop --sort {column}"
        for column in [
            "word",
            "documents",
            "expected",
            "mi",
            "mi3",
            "t",
            "z",
            "log_likelihood",
            "log_dice",
            "delta_p",
        ]
    ),
]


@pytest.mark.parametrize("devices", ["0", "0,1", "2,0,1"])
@pytest.mark.parametrize("memory", ["1G", "64K"])
def test_every_job_prints_the_bytes_of_the_cpu(concord, emulated_concord, index, devices, memory):
    (concord.folder / "stop").write_text("w0 w5")
    expected, _ = run_batch(concord, JOBS, *index, "--backend", "cpu")
    flags = [*index, "--backend", "cuda", "--devices", devices, "--gpu-memory", memory]
    result, reports = run_batch(emulated_concord, JOBS, *flags, env=THREE_CARDS)
    assert result.stdout == expected.stdout
    assert {report["backend"] for report in reports} == {"cuda-emulated"}
    assert {report["reason"] for report in reports} == {"a GPU was asked for"}


@pytest.mark.parametrize(
    "query", ["a:[] b:[] :: a.word = b.word", '"w1" [: word="w0" :]', "[lbound(u)]", '"w1" cut 3']
)
def test_what_a_card_cannot_follow_goes_to_the_cpu(concord, emulated_concord, index, query):
    flags = ["freq", *index, "--query", query]
    result = emulated_concord(*flags, "--backend", "cuda")
    assert result.stdout == concord(*flags).stdout
    assert "running on the CPU: a GPU" in result.stderr


def test_text_larger_than_the_card_is_streamed(concord, emulated_concord, tmp_path):
    rng = random.Random(2)
    (tmp_path / "a.txt").write_text(" ".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=30_000)))
    jobs = ["--word a --sort R1-R5 --limit 9", "collocates --word b", "freq", "--word c --sort L1"]
    expected, _ = run_batch(concord, jobs, "--corpus", "a.txt")
    flags = ["--corpus", "a.txt", "--devices", 0, "--gpu-memory", "64K"]
    result, reports = run_batch(emulated_concord, jobs, *flags)
    assert result.stdout == expected.stdout
    assert {report["reason"] for report in reports} == {"a GPU was asked for"}
    assert reports[-1]["emulator"]["bytes_to_device"] > 4 * 30_000
    assert reports[-1]["emulator"]["allocations"] == 0


def test_a_warm_job_keeps_to_its_budget_however_long_the_corpus(emulated_concord, tmp_path):
    pairs = [
        ("--word w0 --sort R1-R10", "--word w1 --sort R1-R10"),
        ("""--query '"w0"%c []{0,2} "w1"%c'""", """--query '"w2"%c []{0,2} "w0"%c'"""),
        ("ngrams --n 2", "ngrams --n 3"),
        ("collocates --word w0", "collocates --word w1"),
    ]
    jobs = [f"{job} --limit 100 --backend cuda" for pair in pairs for job in pair]
    counts = []
    for documents in 15, 150:
        write_corpus(tmp_path / "in.vrt", documents)
        _, reports = run_batch(emulated_concord, jobs, "--corpus", "in.vrt")
        assert reports[0]["emulator"]["bytes_to_device"] > 4 * reports[0]["tokens"]
        counts.append([report["emulator"] for report in reports[1::2]])
    assert reports[0]["tokens"] > 2**15
    assert counts[0] == counts[1]
    for own in counts[1]:
        assert own["allocations"] == 0
        assert own["launches"] > 0
        assert own["syncs"] <= 4
        assert max(own["bytes_to_device"], own["bytes_to_host"]) <= 2**16


@pytest.mark.parametrize("job", ["--word w1 --sort R1", "ngrams --limit 5", "collocates -w w1"])
def test_the_cpu_takes_over_from_a_failed_call_with_one_note(concord, emulated_concord, index, job):
    expected = concord(*job.split(), *index).stdout
    for call in 1, 2, 3, 4, 6:
        failing = {"WORDWARP_EMULATED_FAILING_CALL": str(call)}
        result = emulated_concord(*job.split(), *index, "--devices", 0, env=failing)
        assert result.stdout == expected
        assert result.stderr.count("note:") == result.stderr.count("running on the CPU") == 1
    assert "GPU failed" in emulated_concord.error(
        *job.split(), *index, "--backend", "cuda", env=failing
    )


def test_the_report_says_why(emulated_concord, index):
    long_gap = """--query '"w1" []{0,99} "w2"' --devices 0"""
    jobs = ["--word w1", "--word w1 --backend cpu", long_gap, f"{long_gap} --sort R1"]
    _, reports = run_batch(emulated_concord, jobs, *index)
    assert [report["backend"] for report in reports] == ["cpu", "cpu", "cpu", "cuda-emulated"]
    assert reports[0]["emulator"]["launches"] == 0
    causes = ["to warm it", "CPU was asked for", "up to 63 tokens", "it only sorted"]
    for report, cause in zip(reports, causes, strict=True):
        assert cause in report["reason"]


@pytest.mark.parametrize("job", ["--word w1 --count", "freq --limit 5"])
def test_compare_gives_each_time_apart(emulated_concord, index, job):
    table = emulated_concord(*job.split(), *index, "--compare", "--report", "r").stdout.decode()
    for row in "start-up", "upload", "cold", "warm":
        assert f"cuda-emulated {row}" in table
    assert "for itself" in table
    times = json.loads((emulated_concord.folder / "r").read_text())["compare"]
    assert times["cold"] > times["start_up"] + times["upload"] > 0


def test_the_benchmark_draws_its_plot(emulated_concord, tmp_path):
    program = emulated_concord.path.with_name("gpu_corpus")
    table = subprocess.check_output([program, "--tokens", "1000,3000"], cwd=tmp_path, text=True)
    assert table.count("top trigrams") == 2
    labels = [each.text for each in ET.parse(tmp_path / "gpu-corpus.svg").findall("{*}text")]
    assert "top trigrams" in labels
    assert "cuda-emulated" in labels[0]


def test_a_batch_quotes_as_a_shell_does(concord, index, tmp_path):
    lines = [
        r"""--query "\"w1\" [word=\"w\d\"]" --output 'a b.tsv'  # a comment""",
        r"freq --where u_who\ =\ 'A' --limit 3 --output c\#.tsv",
    ]
    saved = "\ufeff# jobs\r\n\r\n" + "\r\n".join(lines).replace(" --output", " \\\r\n --output")
    (tmp_path / "jobs").write_bytes(saved.encode())
    concord("batch", "jobs", *index)
    for line in lines:
        *words, _, name = shlex.split(line, comments=True)
        assert (tmp_path / name).read_bytes() == concord(*words, *index).stdout


def test_a_batch_names_the_bad_line_before_it_runs_any(concord, index, tmp_path):
    for bad, cause in [
        ("freq --limt 3", "--limt"),
        ("freq > out", "--output"),
        ("--word 'a", "never closed"),
        ("serve", "part of a batch"),
    ]:
        jobs = f"freq --output first\n\n{bad}\n".encode()
        message = concord.error("batch", "-", *index, stdin=jobs, status=2)
        assert "line 3" in message
        assert cause in message
        assert not (tmp_path / "first").exists()
    assert "line 1" in concord.error("batch", "-", stdin=b"freq --index none")


def test_a_batch_sees_what_it_has_appended(concord, tmp_path):
    (tmp_path / "a.txt").write_text("one two one")
    count = "--index i --word one --count"
    jobs = ["index --corpus a.txt -o i", count, "index --corpus b.txt --append i", count]
    (tmp_path / "b.txt").write_text("one")
    result, reports = run_batch(concord, jobs)
    assert result.stdout == b"2\n3\n"
    assert [report["line"] for report in reports] == [1, 2, 3, 4]
