import json
import signal

import pytest
from conftest import topic_purity, wait_for
from gensim.models import KeyedVectors

SAVING = ["--checkpoint", "run", "--resume", "--output", "v.bin"]


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_killed_run_resumes_to_the_same_bytes(w2v, topics, death):
    topics.write_text(topics.read_text() * 400)
    options = ["--corpus", topics, "--threads", 1, "--dim", 16, "--epochs", 3, "--sample", 0]
    w2v(*options, "--output", "whole.bin")
    process = w2v.start(*options, *SAVING, "--checkpoint-every", 0, "--quiet")
    wait_for(w2v.folder / "run", process)
    process.send_signal(death)
    said = process.communicate(timeout=60)[1].decode()
    assert process.returncode == -death
    if death != signal.SIGKILL:
        assert said == "gpu_w2v: error: interrupted; --resume goes on from run\n"
    assert "resuming run" in w2v(*options, *SAVING).stderr
    assert (w2v.folder / "v.bin").read_bytes() == (w2v.folder / "whole.bin").read_bytes()


def test_a_finished_run_is_written_again_without_training(w2v, topics):
    assert "resuming" not in w2v("--corpus", topics, *SAVING).stderr
    first = (w2v.folder / "v.bin").read_bytes()
    w2v("--corpus", topics, *SAVING, "--report", "r.json")
    assert (w2v.folder / "v.bin").read_bytes() == first
    report = json.loads((w2v.folder / "r.json").read_text())
    assert (report["words_by_worker"], len(report["loss"])) == ([0], 30)
    assert "run will be replaced" in w2v("--corpus", topics, "--checkpoint", "run").stderr


@pytest.mark.parametrize(
    ("flags", "change"),
    [
        ("--dim 50", "--dim was 100 and is now 50"),
        ("--model cbow", "--model was skipgram and is now cbow"),
        ("--epochs 6", "--epochs was 30 and is now 6"),
        ("--lowercase", "--lowercase was off and is now on"),
        ("--min-count 2", "--min-count was 5 and is now 2"),
        ("--subwords 3-4", "--subwords was off and is now 3-4"),
    ],
)
def test_a_changed_setting_is_named_before_reading(w2v, topics, flags, change):
    w2v("--corpus", topics, *SAVING)
    assert change in w2v.error("--corpus", "-", *SAVING, *flags.split(), status=2)


def test_a_changed_corpus_is_refused_and_one_saved_anew_is_not(w2v, topics):
    w2v("--corpus", topics, *SAVING)
    text = topics.read_text()
    for changed, how in [
        (text + "a1\n", "had 4,000 tokens of 40 words and now has 4,001 of 40"),
        (text.replace("a1", "x1"), "other words"),
        ("\n".join(reversed(text.splitlines())), "another order"),
    ]:
        assert how in w2v.error("--corpus", "-", *SAVING, stdin=changed.encode())
    w2v("--corpus", "-", *SAVING, stdin=text.replace("\n", "\r\n").encode("utf-16"))


def test_what_cannot_be_a_checkpoint_is_refused_and_left_alone(w2v, topics):
    options = ["--corpus", topics, "--output", "v.bin"]
    assert "needs --checkpoint" in w2v.error(*options, "--resume", status=2)
    assert "is an input" in w2v.error(*options, "--checkpoint", topics, status=2)
    assert "two outputs" in w2v.error(*options, "--checkpoint", "v.bin", status=2)
    assert "must name a file" in w2v.error(*options, "--checkpoint", "-", status=2)
    assert "cannot write no/run" in w2v.error("--corpus", "-", "--checkpoint", "no/run")
    (w2v.folder / "run").write_text("my notes")
    assert "not a checkpoint" in w2v.error("--corpus", topics, *SAVING)
    assert "not a checkpoint" in w2v.error(*options, "--update", "run")
    assert (w2v.folder / "run").read_text() == "my notes"


def test_update_learns_new_words_with_the_old_settings(w2v, topics):
    model = ["--dim", 24, "--sample", 0, "--epochs", 20, "--lowercase", "--negative", 3]
    w2v("--corpus", topics, *SAVING, *model)
    more = "".join(line.replace("a1", "ANEW") for line in topics.open() if line[0] in "ab")
    options = ["--corpus", "-", "--update", "run", "--output", "new.bin"]
    said = w2v(*options, "--epochs", 10, "--report", "r.json", stdin=more.encode()).stderr
    assert "with 1 new word" in said
    settings = json.loads((w2v.folder / "r.json").read_text())["settings"]
    assert [settings[key] for key in ("dim", "negative", "epochs")] == [24, 3, 10]
    old, new = (
        KeyedVectors.load_word2vec_format(w2v.folder / name, binary=True)
        for name in ("v.bin", "new.bin")
    )
    assert set(new.index_to_key) == {*old.index_to_key, "anew"}
    assert (new["c1"] == old["c1"]).all()
    assert topic_purity(w2v.folder / "new.bin") == 1

    assert "--dim was 24 and is now 8" in w2v.error(*options, "--dim", 8, status=2)
    assert "is an input" in w2v.error(*options, "--checkpoint", "run", status=2)
