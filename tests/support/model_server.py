"""A scripted Chat Completions server on loopback."""

import json
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


@dataclass
class Status:
    code: int
    message: str = "no"


@dataclass
class Cut:
    """A stream that ends before its finish reason."""

    text: str


HANG = object()


@dataclass
class Call:
    body: dict
    authorization: str

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    def is_for(self, role):
        return f"You are {role}." in self.prompt or f"你是「{role}」" in self.prompt


def fresh(call):
    """An answer that no other prompt gets, and that repeats nothing."""
    return f"point {sha256(call.prompt.encode()).hexdigest()[:24]}"


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = fresh
        self.calls = []
        self.hanging, self.closed = Event(), Event()

    def __enter__(self):
        Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()

    def to(self, role):
        return [call for call in self.calls if call.is_for(role)]

    def in_turn(self, *answers):
        """These answers, one a call; then fresh ones."""
        left = iter(answers)
        self.script = lambda call: next(left, fresh(call))


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        call = Call(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.headers["Authorization"])
        self.server.calls.append(call)
        answer = self.server.script(call)
        with suppress(ConnectionError):
            if answer is HANG:
                self.server.hanging.set()
                self.server.closed.wait()
            elif isinstance(answer, Status):
                self._send(answer.code, "application/json", json.dumps({"error": {"message": answer.message}}))
            elif call.body.get("stream"):
                self._stream(answer)
            else:
                choice = {"message": {"role": "assistant", "content": answer}, "finish_reason": "stop"}
                self._send(200, "application/json", _completion("chat.completion", choice))

    def _stream(self, answer):
        text = answer.text if isinstance(answer, Cut) else answer
        choices = [{"delta": {"role": "assistant", "content": text[at : at + 8]}} for at in range(0, len(text) + 1, 8)]
        if not isinstance(answer, Cut):
            choices.append({"delta": {}, "finish_reason": "stop"})
        events = [_completion("chat.completion.chunk", choice) for choice in choices]
        self._send(200, "text/event-stream", "".join(f"data: {event}\n\n" for event in events))

    def _send(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())


def _completion(kind, choice):
    whole = {"id": "1", "object": kind, "created": 1, "model": "scripted", "choices": [{"index": 0, **choice}]}
    if choice.get("finish_reason"):
        whole["usage"] = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    return json.dumps(whole)
