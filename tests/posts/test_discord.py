"""Sending posts to a mock Discord webhook on the loopback interface."""

import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random
from threading import Thread

import pytest
from click.testing import CliRunner
from helpers import run_fracas
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from fracas.cli.post import post_update
from fracas.posts.discord import send_post
from fracas.posts.messages import CORRECTION_LINE, count_utf16_units, list_unsent_messages


class MockWebhookHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, response_body = self.server.responses.pop(0) if self.server.responses else (200, {})
        self.server.requests.append((status, self.path, self.headers, body))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(response_body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def webhook_server():
    with HTTPServer(("127.0.0.1", 0), MockWebhookHandler) as server:
        server.requests, server.responses = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/api/webhooks/1/t0ken?thread_id=7"
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def save_path(tmp_path):
    table = fracas.start(fracas.load("sample:lock-gate"), tmp_path / "f", seed=1)
    for number in range(5):
        table.do(f"note {number} @everyone {'long ' * 150}")
    return tmp_path / "f"


def list_accepted_messages(webhook_server):
    return [json.loads(body) for status, _, _, body in webhook_server.requests if status == 200]


def strip_fences_and_newlines(text):
    return text.replace("```", "").replace("\n", "")


def test_long_post_is_split_with_mentions_disabled(webhook_server, save_path):
    full_text = run_fracas("post", save_path, "--webhook", webhook_server.url, "--preview").stdout
    assert webhook_server.requests == []
    webhook_server.responses = [(200, {}), (429, {"retry_after": 0.01})]
    assert run_fracas("post", save_path, "--webhook", webhook_server.url).returncode == 0
    messages = list_accepted_messages(webhook_server)
    assert len(messages) > 2 and all(len(message["content"]) <= 2000 for message in messages)
    assert all(message["allowed_mentions"] == {"parse": []} for message in messages)
    sent_text = "".join(message["content"] for message in messages)
    assert (
        strip_fences_and_newlines(sent_text)
        == strip_fences_and_newlines(full_text)
        == full_text.replace("```", "").replace("\n", "")
    )
    _, path, headers, _ = webhook_server.requests[0]
    assert path.endswith("?thread_id=7&wait=true")
    assert headers["User-Agent"].startswith("DiscordBot (")
    assert "Note" not in run_fracas("post", save_path).stdout


def test_retry_after_failure_sends_each_message_once(webhook_server, save_path):
    webhook_server.responses = [(200, {}), (500, {"message": "Oops"})]
    failed_result = run_fracas("post", save_path, "--webhook", webhook_server.url)
    assert failed_result.returncode == 2
    assert "HTTP 500" in failed_result.stderr and "t0ken" not in failed_result.stderr
    assert len(webhook_server.requests) == 2
    run_fracas("post", save_path, "--webhook", webhook_server.url)
    sent_text = "".join(message["content"] for message in list_accepted_messages(webhook_server))
    assert [sent_text.count(f"Note: {number}") for number in range(5)] == [1] * 5


def try_send_post(webhook_server, save_path, *arguments, accepted_count=None):
    """Run `fracas post`, with a failure after `accepted_count` messages. Return if it succeeded."""
    failure = [] if accepted_count is None else [(200, {})] * accepted_count + [(500, {})]
    webhook_server.responses = failure
    result = CliRunner().invoke(
        post_update, [str(save_path), "--webhook", webhook_server.url, *arguments]
    )
    assert result.exception is None or "HTTP 500" in str(result.exception)
    return result.exception is None


def get_channel_text(webhook_server):
    return "\n".join(message["content"] for message in list_accepted_messages(webhook_server))


@pytest.mark.parametrize("arguments", [(), ("--since", "start")])
def test_retry_after_another_command_sends_no_duplicates(webhook_server, save_path, arguments):
    assert not try_send_post(webhook_server, save_path, *arguments, accepted_count=2)
    fracas.resume(save_path).do("note 5 late")
    assert try_send_post(webhook_server, save_path, *arguments)
    channel_text = get_channel_text(webhook_server)
    assert re.findall(r"Note: (\d)", channel_text) == list("012345")
    assert len(re.findall(r"(?m)^## ", channel_text)) == 1
    assert channel_text.count("Where things stand") == 1


def test_retry_after_undo_corrects_sent_events_and_discards_unsent_events(
    webhook_server, save_path
):
    assert not try_send_post(webhook_server, save_path, accepted_count=2)
    sent_numbers = re.findall(r"Note: (\d)", get_channel_text(webhook_server))
    assert 2 <= len(sent_numbers) < 5
    for _ in range(4):
        fracas.resume(save_path).undo()
    assert try_send_post(webhook_server, save_path)
    correction = get_channel_text(webhook_server).split(CORRECTION_LINE)[1]
    assert re.findall(r"Note: (\d)", correction) == sent_numbers[1:]


def test_random_failures_deliver_each_event_once_in_order(webhook_server, save_path):
    random, table, note_count, failure_count = Random(1), fracas.resume(save_path), 5, 0
    for _ in range(25):
        for _ in range(random.randrange(4)):
            table.do(f"note {note_count} {'*' * random.choice((5, 500, 990))}")
            note_count += 1
        failure_count += not try_send_post(
            webhook_server, save_path, accepted_count=random.randrange(3)
        )
    assert try_send_post(webhook_server, save_path) and failure_count > 10
    channel_text = get_channel_text(webhook_server)
    assert re.findall(r"Note: (\d+)", channel_text) == list(map(str, range(note_count)))
    assert CORRECTION_LINE not in channel_text


def test_retry_inside_map_reopens_code_fence():
    text = "title\n```\n" + "".join(f"row {number} {'.' * 70}\n" for number in range(60)) + "```"
    first_message, *other_messages = list_unsent_messages(text)
    assert list_unsent_messages(text, first_message.sent_lines) == other_messages


def test_progress_stored_as_message_count_is_resumed(webhook_server, save_path):
    table = fracas.resume(save_path)
    text = fracas.post(table, "discord", preview=True)
    digest = hashlib.sha256(f"{webhook_server.url}&wait=true\n{text}".encode()).hexdigest()
    with table.save_file.open_transaction(write=True) as transaction:
        transaction.connection.execute("UPDATE fight SET sending = ?", (f"{digest} 2",))
    assert try_send_post(webhook_server, save_path)
    expected_contents = [message.content for message in list_unsent_messages(text)[2:]]
    assert get_channel_text(webhook_server) == "\n".join(expected_contents)


@pytest.mark.parametrize("version_path", ["", "/v6", "/v10"])
def test_api_version_is_pinned(webhook_server, save_path, version_path):
    url = webhook_server.url.replace("/api", f"/api{version_path}")
    send_post(fracas.resume(save_path), url, "text", png=None)
    assert webhook_server.requests[0][1] == "/api/v10/webhooks/1/t0ken?thread_id=7&wait=true"


def test_deleted_webhook_is_not_retried(webhook_server, save_path):
    webhook_server.responses = [(404, {})]
    result = run_fracas("post", save_path, "--webhook", webhook_server.url)
    assert "no such webhook" in result.stderr
    assert len(webhook_server.requests) == 1


def test_map_is_attached_to_last_message(webhook_server, save_path, monkeypatch):
    monkeypatch.setenv("FRACAS_WEBHOOK", webhook_server.url)
    run_fracas("post", save_path, "--send", "--map")
    *_, headers, body = webhook_server.requests[-1]
    assert headers["Content-Type"].startswith("multipart/form-data")
    assert b"\x89PNG" in body and b'"allowed_mentions": {"parse": []}' in body


def test_invalid_webhook_url_is_rejected(save_path):
    assert "must start with https" in run_fracas("post", save_path, "--webhook", "general").stderr


LINE_STRATEGY = st.builds(
    str.__mul__, st.sampled_from(["a", "😀", "b ", "\\*"]), st.integers(1, 2500)
)


FENCED_MAP_STRATEGY = st.integers(0, 90).map(
    lambda row_count: "```\n" + "map row of squares . . .\n" * row_count + "```"
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.one_of(LINE_STRATEGY, FENCED_MAP_STRATEGY)))
def test_messages_fit_length_limit_and_close_fences(lines):
    text = "\n".join(lines)
    messages = [message.content for message in list_unsent_messages(text)]
    assert all(
        count_utf16_units(message) <= 2000 and message.count("```") % 2 == 0 for message in messages
    )

    def strip_formatting(content):
        return "".join(content.replace("```", "").replace("\u200b", "").split())

    assert strip_formatting("".join(messages)) == strip_formatting(text)
