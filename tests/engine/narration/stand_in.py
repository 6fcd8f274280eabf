"""A stand-in for a chat server, on the loopback address."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from operator import eq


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


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.sent, server.requests, server.read, server.cached = [], [], [], []
        server.models, server.tags = ["text-embedder", "small"], (404, "404 page not found")
        server.answer, server.refuse = first_line_told, lambda request: None
        server.window, server.keeps, server.counts = 32_000, nothing, all_read
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
