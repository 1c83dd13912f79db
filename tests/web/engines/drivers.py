"""Minimal drivers for Firefox (WebDriver BiDi) and WebKitGTK (classic WebDriver).

Playwright drives only its own patched builds of these engines, not those that a system installs.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from base64 import b64decode
from contextlib import ExitStack, contextmanager, suppress
from itertools import count

import httpx
import psutil
from websockets.sync.client import connect

TIMEOUT_SECONDS = 60
POLL_INTERVAL_SECONDS = 0.05
# Disable updates, telemetry and all other background requests. Pages are on 127.0.0.1, so they
# need no name resolution.
FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "browser.startup.page": 0,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.server": "",
}
COMPACT_GTK_CSS = "button, entry, box { min-width: 0; padding: 0; margin: 0; border: 0; }"


class MissingProgramError(Exception):
    pass


class DriverError(Exception):
    pass


def wait_until(get_result, description):
    """Return the first truthy result of `get_result`. A `DriverError` counts as falsy."""
    deadline, last_error = time.monotonic() + TIMEOUT_SECONDS, None
    while time.monotonic() < deadline:
        try:
            if result := get_result():
                return result
        except DriverError as error:
            last_error = error
        time.sleep(POLL_INTERVAL_SECONDS)
    raise TimeoutError(f"timed out waiting for {description}; last error: {last_error}")


def find_program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    raise MissingProgramError(f"{' or '.join(names)} is not on the PATH")


@contextmanager
def run_process(arguments, profile_directory, log_name, **variables):
    """Run `arguments` with a home in `profile_directory`. On exit, kill it and its descendants."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(profile_directory), "LANG": "C.UTF-8"}
    with (profile_directory / log_name).open("ab") as log_file:
        process = psutil.Popen(
            arguments, stdout=log_file, stderr=subprocess.STDOUT, env=environment | variables
        )
    try:
        yield process
    finally:
        descendants = process.children(recursive=True)
        process.terminate()
        for descendant in descendants:
            with suppress(psutil.NoSuchProcess):
                descendant.kill()
        process.wait(TIMEOUT_SECONDS)


def read_text_if_exists(path):
    return path.read_text(errors="replace") if path.exists() else ""


class FirefoxDriver:
    supports_touch = True

    def __init__(self, exit_stack: ExitStack, profile_directory):
        program = find_program("firefox-esr", "firefox")
        (profile_directory / "user.js").write_text(
            "".join(
                f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                for name, value in FIREFOX_PREFERENCES.items()
            )
        )
        arguments = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]
        exit_stack.enter_context(
            run_process(
                [program, *arguments, profile_directory],
                profile_directory,
                "firefox.log",
                MOZ_CRASHREPORTER_DISABLE="1",
                MOZ_DISABLE_NONLOCAL_CONNECTIONS="1",
            )
        )
        address_path = profile_directory / "WebDriverBiDiServer.json"
        wait_until(lambda: "}" in read_text_if_exists(address_path), "Firefox to start")
        url = f"ws://127.0.0.1:{json.loads(address_path.read_text())['ws_port']}/session"
        self.socket = exit_stack.enter_context(
            connect(
                url, proxy=None, max_size=None, ping_interval=None, open_timeout=TIMEOUT_SECONDS
            )
        )
        self.command_ids = count(1)
        capabilities = {"alwaysMatch": {"unhandledPromptBehavior": "accept"}}
        self.send_command("session.new", capabilities=capabilities)
        self.context = self.send_command("browsingContext.create", type="tab")["context"]

    def send_command(self, method, **parameters):
        command_id = next(self.command_ids)
        self.socket.send(json.dumps({"id": command_id, "method": method, "params": parameters}))
        message = json.loads(self.socket.recv(TIMEOUT_SECONDS))
        assert message["id"] == command_id
        if message["type"] == "error":
            raise DriverError(f"{method}: {message['message']}")
        return message["result"]

    def navigate_to_url(self, url):
        self.send_command(
            "browsingContext.navigate", context=self.context, url=url, wait="complete"
        )

    def set_viewport(self, width, height):
        viewport = {"width": width, "height": height}
        self.send_command("browsingContext.setViewport", context=self.context, viewport=viewport)

    def evaluate_expression(self, expression):
        result = self.send_command(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self.context},
            awaitPromise=False,
        )
        if result["type"] == "exception":
            raise DriverError(result["exceptionDetails"]["text"])
        return json.loads(result["result"]["value"])

    def perform_actions(self, source):
        self.send_command("input.performActions", context=self.context, actions=[source])

    def capture_screenshot(self):
        result = self.send_command("browsingContext.captureScreenshot", context=self.context)
        return b64decode(result["data"])

    def delete_cookies(self):
        self.send_command("storage.deleteCookies")


class WebKitDriver:
    # WebKitGTK's driver does not synthesize touch events.
    supports_touch = False

    def __init__(self, exit_stack: ExitStack, profile_directory):
        program, xvfb_program = find_program("WebKitWebDriver"), find_program("Xvfb")
        xvfb_arguments = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
        exit_stack.enter_context(
            run_process([xvfb_program, *xvfb_arguments], profile_directory, "xvfb.log")
        )
        [display_number] = wait_until(
            lambda: list(
                filter(str.isdigit, (profile_directory / "xvfb.log").read_text().split("\n"))
            ),
            "Xvfb to start",
        )
        # Otherwise the toolbar keeps the window wider than a phone.
        (profile_directory / ".config/gtk-3.0").mkdir(parents=True)
        (profile_directory / ".config/gtk-3.0/gtk.css").write_text(COMPACT_GTK_CSS)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        process = exit_stack.enter_context(
            run_process(
                [program, "--host=127.0.0.1", f"--port={port}"],
                profile_directory,
                "webkit.log",
                DISPLAY=f":{display_number}",
                NO_AT_BRIDGE="1",
                GSETTINGS_BACKEND="memory",
            )
        )
        wait_until(process.net_connections, "WebKitWebDriver to listen")
        self.client = exit_stack.enter_context(
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}", timeout=TIMEOUT_SECONDS, trust_env=False
            )
        )
        # MiniBrowser has no updater or telemetry, and makes no requests of its own.
        capabilities = {"unhandledPromptBehavior": "accept"}
        self.session_path = "/session"
        session = self.send_command("POST", "", capabilities={"alwaysMatch": capabilities})
        self.session_path += f"/{session['sessionId']}"

    def send_command(self, method, path, **parameters):
        body = parameters if method == "POST" else None
        response = self.client.request(method, self.session_path + path, json=body)
        if response.is_error:
            raise DriverError(f"{path}: {response.json()['value']}")
        return response.json()["value"]

    def navigate_to_url(self, url):
        self.send_command("POST", "/url", url=url)

    def set_viewport(self, width, height):
        toolbar_height = self.evaluate_expression("outerHeight - innerHeight")
        self.send_command("POST", "/window/rect", width=width, height=height + toolbar_height)

    def evaluate_expression(self, expression):
        return self.send_command("POST", "/execute/sync", script=f"return ({expression})", args=[])

    def perform_actions(self, source):
        self.send_command("POST", "/actions", actions=[source])

    def capture_screenshot(self):
        return b64decode(self.send_command("GET", "/screenshot"))

    def delete_cookies(self):
        self.send_command("DELETE", "/cookie")
