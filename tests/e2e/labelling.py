"""Drives `labelprop label`: its server, and its page in Chromium."""

import http.client
import json
import shutil
import signal
import subprocess
from urllib.parse import urlsplit

from support import PROGRAM, read_csv


def saved(column="label"):
    """The filled cells of a column of a.csv, by row."""
    return {int(line["row"]): line[column] for line in read_csv("a.csv") if line[column]}


class Server:
    def __init__(self, *arguments, **options):
        self.process = subprocess.Popen(
            [PROGRAM, "label", *map(str, arguments)], stdout=subprocess.PIPE, text=True, **options
        )
        self.address = self.process.stdout.readline().split()[-1]
        parts = urlsplit(self.address)
        self.port, self.query = parts.port, parts.query

    def __enter__(self):
        return self

    def __exit__(self, *_):
        """Unless it was killed, the server must stop cleanly, which is when leaks show."""
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            assert self.process.wait(60) == 0
        self.process.stdout.close()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def request(self, target, body=None, **headers):
        """The status and the bytes of the reply to a GET, or to a POST if there is a body."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request("GET" if body is None else "POST", target, body, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def call(self, path, body=None, status=200):
        """The reply's JSON, or the message of a failure."""
        got, reply = self.request(f"/{path}?{self.query}", body and json.dumps(body))
        assert got == status, reply
        return json.loads(reply) if status == 200 else reply.decode()

    def open_rows(self):
        while not (state := self.call("state"))["ready"]:
            self.call("members")  # Waits for the work that is under way.
        return [q["row"] for q in state["questions"] if not q["label"] and q["purpose"] != "mixed"]

    def answer(self, row, label, was=None, status=200):
        return self.call("answers", [{"row": row, "was": was, "label": label}], status)


def start_chromium():
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    for flag in ("headless=new", "no-sandbox", "disable-gpu", "disable-dev-shm-usage"):
        options.add_argument(f"--{flag}")
    options.add_argument("--disable-background-networking")
    options.add_argument("--window-size=1366,900")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page:
    def __init__(self, browser, server):
        self.browser = browser
        browser.get(server.address)

    def wait(self, expression):
        """The value of a JavaScript expression, once that is truthy."""
        return self.browser.execute_async_script(
            f"""const done = arguments[0], $ = (selector) => document.querySelector(selector);
            (function check() {{
              const value = {expression};
              value ? done(value) : setTimeout(check, 5);
            }})();"""
        )

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def row(self):
        """The row that is being asked about."""
        return int(self.wait("$('.question')?.dataset.row"))

    def settle(self):
        """Waits until all is saved and the result on show is that of the answers."""
        self.wait("$('body').dataset.current === 'true'")

    def all(self, selector, property="textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((e) => e.{property})"
        return self.browser.execute_script(script, selector)
