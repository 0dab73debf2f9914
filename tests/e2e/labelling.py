"""Drives `labelprop label`: its server, and its page in a browser."""

import http.client
import json
import shutil
import signal
import subprocess
import time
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
        got, reply = self.request(
            f"/{path}?{self.query}", None if body is None else json.dumps(body)
        )
        assert got == status, reply
        return json.loads(reply) if status == 200 else reply.decode()

    def open_rows(self):
        while not (state := self.call("state"))["ready"]:
            time.sleep(0.02)
        rows, labels, purposes = (state["own"][at::4] for at in range(3))
        return [
            row
            for row, label, purpose in zip(rows, labels, purposes, strict=True)
            if label < 0 and state["purposes"][purpose] != "mixed"
        ]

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
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    browser.set_script_timeout(60)
    return browser


class Page:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.reload()

    def reload(self):
        self.browser.get(self.server.address)
        self.wait("$('body').dataset.current")

    def resize(self, width, height):
        """The viewport, in Chromium."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def wait(self, expression):
        """The value of a JavaScript expression, once that is truthy."""
        return self.browser.execute_async_script(
            f"""const done = arguments[0], $ = (selector) => document.querySelector(selector);
            (function again() {{
              const value = {expression};
              value ? done(value) : setTimeout(again, 5);
            }})();"""
        )

    def all(self, selector, property="textContent"):
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.wait(f"[...{found}].map((e) => e.{property})")

    def perform(self, source, actions):
        self.browser.execute("actions", {"actions": [{**source, "actions": actions}]})

    def press(self, *keys, holding=None):
        strokes = [(kind, key) for key in "".join(keys) for kind in ("keyDown", "keyUp")]
        if holding:
            strokes = [("keyDown", holding), *strokes, ("keyUp", holding)]
        actions = [{"type": kind, "value": key} for kind, key in strokes]
        self.perform({"type": "key", "id": "keys"}, actions)

    def box(self, selector):
        found = f"$({json.dumps(selector)})"
        self.wait(f"{found} && [{found}.scrollIntoView({{block: 'nearest'}})]")
        return self.wait(f"{found}?.getBoundingClientRect().toJSON()")

    def click(self, selector, times=1, pointer="mouse"):
        box = self.box(selector)
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.perform(
            {"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}},
            [{"type": "pointerMove", "x": x, "y": y, "duration": 0}, *press * times],
        )
        self.browser.execute("clearActionState", {})  # The next click is a first one again.

    def row(self):
        """The row that is being asked about."""
        return int(self.wait("$('.question')?.dataset.row"))

    def tiles(self, selector=""):
        return [int(row) for row in self.all(f".tile{selector}", "dataset.row")]

    def settle(self):
        """Waits until all is saved and what is on show follows from the answers."""
        self.wait("$('body').dataset.current === 'true' && !$('.loading, .spinner')")
