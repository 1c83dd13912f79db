"""Sends a post to a Discord webhook. The URL is a secret, so no error message includes it."""

import hashlib
import json
import re
import time
from contextlib import suppress

import httpx

from fracas.errors import BadInput, Refusal
from fracas.live.table import Table
from fracas.posts.messages import list_unsent_messages
from fracas.version import VERSION

MAX_ATTACHMENT_BYTES = 10 * 2**20
MAX_ATTEMPT_COUNT = 5
MAX_DELAY_SECONDS = 60
TIMEOUT_SECONDS = 30
# Without a version Discord uses an old one, whose `retry_after` is in milliseconds.
API_PATH = "/api/v10/webhooks/"
LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")


def parse_webhook_url(webhook_url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        url = httpx.URL(webhook_url.strip())
        is_safe = url.scheme == "https" or (url.scheme == "http" and url.host in LOOPBACK_HOSTS)
        if is_safe and url.host:
            return url.copy_set_param("wait", "true")
    raise BadInput("a webhook URL must start with https://; copy it from the channel's settings")


def pin_api_version(url: httpx.URL) -> httpx.URL:
    return url.copy_with(path=re.sub(r"^/api(/v[0-9]+)?/webhooks/", API_PATH, url.path))


def compute_sha256_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def read_sent_lines(table: Table, url: httpx.URL, text: str) -> list[str]:
    """Return the lines that a failed attempt at the current post delivered to `url`."""
    with table.save_file.open_transaction() as transaction:
        digest, _, progress = transaction.fetch_row("SELECT sending FROM fight")[0].partition(" ")
    if digest == compute_sha256_digest(str(pin_api_version(url))):
        return list(json.loads(progress))
    # Older saves hold a digest that includes the text, and a message count.
    if digest == compute_sha256_digest(f"{url}\n{text}"):
        return list_unsent_messages(text)[: int(progress)][-1].sent_lines
    return []


def write_sent_lines(table: Table, url: httpx.URL, sent_lines: list[str]) -> None:
    progress = f"{compute_sha256_digest(str(pin_api_version(url)))} {json.dumps(sent_lines)}"
    with table.save_file.open_transaction(write=True) as transaction:
        transaction.connection.execute("UPDATE fight SET sending = ?", (progress,))


def send_post(table: Table, webhook_url: str, text: str, png: bytes | None) -> int:
    """Send the part of `text` that no earlier attempt delivered, and return its message count."""
    url = parse_webhook_url(webhook_url)
    messages = list_unsent_messages(text, read_sent_lines(table, url, text))
    headers = {"User-Agent": f"DiscordBot (fracas, {VERSION})"}
    allows_proxy = url.host not in LOOPBACK_HOSTS
    with httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS, trust_env=allows_proxy) as client:
        for index, message in enumerate(messages):
            is_last = index == len(messages) - 1
            try:
                delay_seconds = send_message(
                    client, pin_api_version(url), message.content, png if is_last else None
                )
            except Refusal as error:
                raise Refusal(
                    f"{error}. {index} of {len(messages)} messages are confirmed as sent; "
                    "repeat the command to send the rest"
                ) from None
            write_sent_lines(table, url, message.sent_lines)
            time.sleep(0 if is_last else min(delay_seconds, MAX_DELAY_SECONDS))
    return len(messages)


def send_message(client: httpx.Client, url: httpx.URL, content: str, png: bytes | None) -> float:
    """Send `content` and return the seconds to wait. Only a 429 response is retried."""
    payload = {"content": content, "allowed_mentions": {"parse": []}}
    for _ in range(MAX_ATTEMPT_COUNT):
        try:
            if png is None:
                response = client.post(url, json=payload)
            else:
                files = {"files[0]": ("map.png", png, "image/png")}
                response = client.post(url, data={"payload_json": json.dumps(payload)}, files=files)
        except httpx.HTTPError as error:
            raise Refusal(
                f"Discord did not respond ({type(error).__name__}); check the channel"
            ) from None
        if response.is_success:
            is_rate_limited = response.headers.get("X-RateLimit-Remaining") == "0"
            reset_seconds = parse_delay_seconds(response.headers.get("X-RateLimit-Reset-After"))
            return reset_seconds if is_rate_limited else 0
        delay_seconds = parse_delay_seconds(
            parse_response_body(response).get("retry_after") or response.headers.get("Retry-After")
        )
        is_retryable = response.status_code == httpx.codes.TOO_MANY_REQUESTS
        if not is_retryable or delay_seconds > MAX_DELAY_SECONDS:
            break
        time.sleep(delay_seconds)
    if response.status_code == httpx.codes.NOT_FOUND:
        raise Refusal("Discord has no such webhook; it may have been deleted")
    reason = repr(str(parse_response_body(response).get("message", response.reason_phrase))[:200])
    raise Refusal(f"Discord rejected the post (HTTP {response.status_code}: {reason})")


def parse_response_body(response: httpx.Response) -> dict[str, object]:
    with suppress(ValueError):
        if isinstance(body := response.json(), dict):
            return body
    return {}


def parse_delay_seconds(value: object) -> float:
    with suppress(ValueError):
        return max(0.0, float(str(value)))
    return 1.0
