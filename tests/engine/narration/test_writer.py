"""Against a stand-in for a chat server, on the loopback address."""

import json
import random
import re
import socket
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from operator import eq

import pytest

from storycut.base.errors import Cancelled, StorycutError
from storycut.base.progress import Progress
from storycut.engine.episode import Episode
from storycut.engine.narration.writer import KEY_VARIABLE, Writer
from storycut.engine.narration.writer import server as transport
from storycut.engine.pipeline import ask_writer
from storycut.engine.recap import Recap, Request
from storycut.engine.sources import SAMPLE
from tests.engine.selection.episodes import even_episode, with_texts

STORY = even_episode()  # 72 lines; line n, from 1, is said from 5n - 4.5 s


def completion(content, finish="stop", usage=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish}
    return 200, {"choices": [choice], "usage": usage or {}}


def events(*pairs):
    return json.dumps({"events": [{"text": text, "lines": lines} for text, lines in pairs]})


def prompt_of(request):
    return request["messages"][0]["content"]


def first_line_told(request):
    said = re.search(r"^1\. (\w+)", prompt_of(request), re.MULTILINE)[1]
    return completion(events((f"Ada says {said}.", [1])))


def tokens_of(text):
    """A token is up to four Latin letters with the space before them, or one other character."""
    return re.findall(r" ?[A-Za-z]{1,4}|.", f"<user>{text}<assistant>", re.DOTALL)


# What a server keeps of a prompt that is longer than its window.
def the_end(tokens, window):  # Ollama up to 0.24
    return tokens[:4] + tokens[4 - window :]


def half_a_window(tokens, window):  # later Ollama
    return the_end(tokens, window // 2 + 2)


def both_ends(tokens, window):
    return tokens[: window // 2] + tokens[-window // 2 :]


def the_last_blocks(tokens, window):  # earlier llama.cpp
    return tokens[(len(tokens) // (window // 2) - 1) * (window // 2) :]


def nothing(tokens, window):  # llama.cpp, which refuses it
    return None


# What a server gives as prompt_tokens.
def all_read(read, before):
    return len(read)


def not_cached(read, before):
    return len(read) - sum(takewhile(bool, map(eq, read, before)))


def no_count(read, before):
    return None


def made_up(read, before):
    return 100


class StandIn(BaseHTTPRequestHandler):
    """`server.answer` gives the reply to each request for more than one token."""

    def do_GET(self):
        if self.path == "/v1/models":
            self.send(200, {"data": [{"id": name} for name in self.server.models]})
        else:
            self.send(*self.server.tags)

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.sent.append(request)
        if refusal := server.refuse(request):
            return self.send(*refusal)
        read = tokens_of(prompt_of(request))
        if len(read) > server.window and not (read := server.keeps(read, server.window)):
            return self.send(400, "the request exceeds the available context size")
        count, server.cached = server.counts(read, server.cached), read
        answer = completion("The", "length")
        if request["max_tokens"] > 1:
            server.requests.append((self.path, self.headers["Authorization"], request))
            server.read.append("".join(read))
            answer = server.answer(request)
        if answer:
            if isinstance(answer[1], dict):
                answer[1]["usage"]["prompt_tokens"] = count
            self.send(*answer)
        return None

    def send(self, status, body, retry_after=""):
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Retry-After", retry_after)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(empty_home):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.sent, server.requests, server.read, server.cached = [], [], [], []
        server.models, server.tags = ["text-embedder", "small"], (404, "404 page not found")
        server.answer, server.refuse = first_line_told, lambda request: None
        server.window, server.keeps, server.counts = 32_000, nothing, all_read
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def written(server, progress=None, model=None, story=STORY, **request):
    writer = Writer(server.url, model)
    synopsis = ask_writer(
        Recap((Episode(story),), Request(**request)), writer, progress or Progress()
    )
    return [(s.text, s.passages[0].start) for s in synopsis.sentences]


def given_dialogue(server):
    return {request["model"] for request in server.sent if "Thing" in prompt_of(request)}


def test_only_lines_that_exist_are_believed(server):
    reply = events(
        ("Ben\x1b leaves.", [9, 0, -1, 73, 2.5, True, "4"]),
        ("Nobody says this.", [500]),
        (7, [3]),
        ("Ada arrives.", [2, 3]),
    )
    thought = events(("A draft.", [1]))
    server.answer = lambda request: completion(f"<think>{thought}</think>```json\n{reply}\n```")
    assert written(server) == [("Ada arrives.", 5.5), ("Ben leaves.", 40.5)]


def test_the_length_is_told_and_ranks_and_other_passages_are_kept(server):
    ranked = [
        {"text": "Ada arrives.", "rank": 9, "lines": [[2, 3], [500], [20]]},
        {"text": "Ben leaves.", "rank": 1, "lines": [[9]]},
    ]
    server.answer = lambda request: completion(json.dumps({"events": ranked}))
    recap = Recap((Episode(even_episode(40)),), Request(duration=90))
    ada, ben = ask_writer(recap, Writer(server.url, None)).sentences
    assert "A recap of 90 seconds" in prompt_of(server.requests[0][2])
    assert [(p.start, p.end) for p in ada.passages] == [(5.5, 14.5), (95.5, 99.5)]
    assert ada.weight < 0.5 and ben.weight == 1


def test_the_result_is_cached_for_each_model(server):
    first, sent = written(server), len(server.sent)
    assert (written(server), len(server.sent)) == (first, sent)
    server.models = ["large"]
    written(server)
    assert [request["model"] for *_, request in server.requests] == ["small", "large"]


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/chat/completions"])
def test_an_address_as_people_write_it(server, path):
    server.url = server.url.removeprefix("http://") + path
    written(server)
    assert server.requests[0][:2] == ("/v1/chat/completions", None)


@pytest.mark.parametrize(
    "overflow",
    [
        (400, '{"error": {"message": "the request exceeds the available context size"}}'),
        completion('{"events": [{"text": "Ada', "length"),
    ],
    ids=["refused", "no room to answer"],
)
def test_a_small_context_window_is_filled_part_by_part(server, overflow):
    server.answer = lambda r: overflow if len(prompt_of(r)) > 1800 else first_line_told(r)
    assert [start for _, start in written(server)] == [0.5, 90.5, 180.5, 270.5]
    assert "Before them: Ada says Thing0x0." in prompt_of(server.requests[-1][2])


LANGUAGES = {
    "English": "Who lit the lamp? I told you that the harbour was closed.",
    "Greek": "Ποιος άναψε τη λάμπα; Σου είπα ότι το λιμάνι ήταν κλειστό.",
    "Japanese": "誰が 灯りを つけたの？ 港は 閉まって いると 言った はずだ。",
}


def story_in(language, seed=0):
    chance, words = random.Random(seed), LANGUAGES[language].split()
    space = "" if language == "Japanese" else " "
    texts = [space.join(chance.choices(words, k=chance.randint(1, 12))) for _ in range(180)]
    lines = [f"Line{n} {text}" for n, text in enumerate(texts)]
    return with_texts(even_episode(30), dict(enumerate(lines))), lines


@pytest.mark.parametrize("counts", [all_read, not_cached, no_count, made_up])
@pytest.mark.parametrize("keeps", [the_end, half_a_window, both_ends, the_last_blocks, nothing])
def test_every_line_is_read_however_the_server_truncates_and_counts(server, keeps, counts):
    chance = random.Random(keeps.__name__ + counts.__name__)
    story, lines = story_in(chance.choice(list(LANGUAGES)), chance.random())
    server.window, server.keeps, server.counts = chance.randint(2048, 2600), keeps, counts
    assert len(written(server, story=story)) == len(server.read) > 1
    assert [line for line in lines if not any(line in read for read in server.read)] == []


@pytest.mark.parametrize("counts", [all_read, not_cached])
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_story_is_split_only_if_it_leaves_no_room_for_the_reply(server, language, counts):
    story, _ = story_in(language)
    server.keeps, server.counts = the_end, counts
    written(server, story=story)
    (whole,) = server.read
    for spare, parts in ((-5, 2), (100, 2), (1000, 1)):
        server.window = len(tokens_of(whole)) + spare
        assert len(written(server, model=f"spare {spare}", story=story)) == parts


def test_a_reply_whose_thoughts_pushed_the_lines_out_of_the_window_is_not_used(server):
    server.window, server.keeps = 2400, the_end
    server.answer = lambda r: completion(events(("Ada waits.", [1])), usage=long_reply.copy())
    long_reply = {"completion_tokens": 1500}
    assert [start for _, start in written(server)] == [0.5, 180.5]
    long_reply = {"completion_tokens": 3500}
    with pytest.raises(StorycutError, match="context window is too small"):
        written(server, model="deeper")


@pytest.mark.parametrize("stop", [Cancelled, StorycutError])
def test_finished_parts_are_not_asked_for_again(server, stop):
    progress = Progress()

    def two_parts(request):
        if len(server.requests) <= 2:
            return first_line_told(request)
        if stop is Cancelled:
            progress.stop.set()
            time.sleep(0.2)
        return 500, "out of memory"

    server.window, server.keeps, server.answer = 900, the_end, two_parts
    with pytest.raises(stop):
        written(server, progress)
    server.answer, server.sent = first_line_told, []
    assert [start for _, start in written(server)] == [0.5, 90.5, 180.5, 270.5]
    assert not any("Thing150x5" in prompt_of(request) for request in server.sent)


def test_only_a_local_chat_model_is_chosen(server):
    remote = ["big:70b-cloud", "Huge:CLOUD", "helper:latest"]
    server.models = [*remote, "tiny-reranker", "vectors:latest", "cloudberry:3b", "other"]
    alias = {"name": "helper:latest", "remote_model": "big:70b", "remote_host": "elsewhere"}
    server.tags = 200, {"models": [alias, {"name": "cloudberry:3b"}]}
    server.refuse = lambda r: r["model"] == "vectors:latest" and (400, "does not support chat")
    written(server)
    assert given_dialogue(server) == {"cloudberry:3b"}
    assert not {request["model"] for request in server.sent} & set(remote)
    written(server, model="helper:latest")
    assert given_dialogue(server) == {"cloudberry:3b", "helper:latest"}


@pytest.mark.parametrize(
    ("models", "tags"),
    [(["big:70b-cloud", "vectors"], 404), (["big:cloud"], 404), (["small"], 500), (["small"], 403)],
)
def test_with_no_model_that_is_known_to_be_local_the_user_must_name_one(server, models, tags):
    server.models, server.tags = models, (tags, "")
    server.refuse = lambda r: r["model"] == "vectors" and (400, "does not support chat")
    with pytest.raises(StorycutError, match="--writer-model"):
        written(server)
    assert not given_dialogue(server)


DRAFT, FINAL = events(("A draft.", [1])), events(("Ada arrives.", [2]))


def thinker(needs, can_stop=False):
    def answer(request):
        stopped = can_stop and request.get("reasoning_effort") == "none"
        if stopped or request["max_tokens"] > needs:
            return completion(FINAL)
        spent = {"completion_tokens": request["max_tokens"]}
        return completion("", "length", spent, reasoning=DRAFT)

    return answer


@pytest.mark.parametrize(
    "answer",
    [
        lambda r: completion(FINAL, reasoning_content=DRAFT),
        lambda r: completion(f"{DRAFT}</think>{FINAL}"),
        lambda r: completion(f"[THINK]{DRAFT}[/THINK]{FINAL}"),
        lambda r: completion("", reasoning_content=FINAL),
        lambda r: completion("" if "response_format" in r else FINAL, reasoning=f"So, {DRAFT}"),
        lambda r: completion(FINAL) if "reasoning_effort" in r else completion("<think>", "length"),
        thinker(needs=3000),
        thinker(needs=12_000),
        thinker(needs=99_000, can_stop=True),
    ],
)
def test_a_reasoning_model_s_answer_is_used_and_its_drafts_are_not(server, answer):
    server.answer = answer
    assert written(server) == [("Ada arrives.", 5.5)]


def test_a_model_that_never_stops_thinking_is_named(server):
    server.answer = thinker(needs=99_000)
    with pytest.raises(StorycutError, match="thinks until it has no room"):
        written(server)
    assert len(server.requests) == 3


class Pauses(threading.Event):
    """Records each wait, and spares the test it."""

    def __init__(self):
        super().__init__()
        self.seconds = []

    def wait(self, timeout):
        self.seconds.append(timeout)


def test_a_busy_server_is_asked_again_when_it_says(server):
    date = formatdate(time.time() + 60, usegmt=True)
    refusals = [(503, "", date), (429, "", "7"), (429, "", "soon"), (503, "Loading model")]
    server.refuse = lambda request: refusals and refusals.pop()
    assert written(server, Progress(stop=(pauses := Pauses())))
    assert pauses.seconds[:3] == [1, 1, 7] and 20 < pauses.seconds[3] <= 60


@pytest.mark.parametrize(("retry_after", "seconds"), [("", 120), ("50", 100), ("3600", 0)])
def test_the_wait_for_a_busy_server_is_bounded(server, retry_after, seconds):
    server.refuse = lambda request: (429, "slow down", retry_after)
    with pytest.raises(StorycutError, match=r"it is busy .error 429: slow down"):
        written(server, Progress(stop=(pauses := Pauses())))
    assert sum(pauses.seconds) == pytest.approx(seconds, abs=1)


def test_the_wait_for_a_busy_server_can_be_cancelled(server):
    progress = Progress()
    server.refuse = lambda r: threading.Timer(0.2, progress.stop.set).start() or (503, "", "100")
    with pytest.raises(Cancelled):
        written(server, progress)
    assert len(server.sent) == 1


def test_no_proxy_is_used(server, monkeypatch):
    with socket.socket() as idle:
        idle.bind(("127.0.0.1", 0))
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{idle.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        assert written(server)


def test_a_server_that_takes_no_schema(server):
    server.answer = lambda r: (400, "unknown") if "response_format" in r else first_line_told(r)
    assert written(server) == [("Ada says Thing0x0.", 0.5)]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (completion("I cannot help with that."), "no events"),
        (completion(None), "no events"),
        ((200, "<html>"), "not that of a chat API"),
        ((200, '{"choices": []}'), "not that of a chat API"),
        ((200, "[" * 100_000), "not that of a chat API"),
        ((500, "out of memory"), "error 500: out of memory"),
        ((500, "context canceled"), "error 500: context canceled"),
        ((307, ""), "error 307"),
        ((401, ""), KEY_VARIABLE),
        ((400, "context length exceeded"), "context window is too small"),
        (None, "did not answer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_reply_is_named_and_not_cached(server, answer, cause):
    server.answer = lambda request: answer
    with pytest.raises(StorycutError, match=f"the writer at {server.url}: .*{cause}"):
        written(server)
    server.answer = first_line_told
    assert written(server)


def test_a_slow_reply_can_be_cancelled_or_times_out(server, monkeypatch):
    progress, release = Progress(), threading.Event()

    def stall(request):
        progress.stop.set()
        release.wait(30)

    server.answer = stall
    with pytest.raises(Cancelled):
        written(server, progress)
    monkeypatch.setattr(transport, "REPLY_SECONDS", 0.2)
    with pytest.raises(StorycutError, match="no reply in"):
        written(server)
    release.set()


def test_a_server_that_is_not_running():
    with socket.socket() as idle:
        idle.bind(("127.0.0.1", 0))
        writer = Writer(f"127.0.0.1:{idle.getsockname()[1]}")
        with pytest.raises(StorycutError, match="did not answer"):
            ask_writer(Recap((Episode(STORY),)), writer)


@pytest.mark.parametrize("url", ["file:///a", "http://", "localhost:port", "http://a:b@localhost"])
def test_what_is_no_address_is_refused(url):
    with pytest.raises(StorycutError, match="address"):
        Writer(url)


def test_nothing_past_a_spoiler_limit_is_sent(server):
    written(server, until_time=60)
    prompt = prompt_of(server.requests[0][2])
    assert "Thing30x5" in prompt and "Thing60x0" not in prompt


def test_the_command_follows_the_writer_and_stores_no_key(server, storycut, monkeypatch, tmp_path):
    monkeypatch.setenv(KEY_VARIABLE, "sesame")
    server.answer = lambda request: completion(events(("Somebody speaks up.", [30, 31])))
    options = ("--writer", server.url, "--duration", 20, "--json", "-o", tmp_path / "a.storycut")
    found = json.loads(storycut("summarize", SAMPLE.subtitles, *options).stdout)
    assert found["synopsis"] == [{"text": "Somebody speaks up.", "found": True}]
    assert 0 in [clip["sentence"] for clip in found["clips"]] and found["seconds"] <= 20
    assert server.requests[0][1] == "Bearer sesame"
    assert b"sesame" not in (tmp_path / "a.storycut").read_bytes()
