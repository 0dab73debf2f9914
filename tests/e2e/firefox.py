"""Headless Firefox, through its own Marionette protocol, so that no geckodriver is needed."""

import json
import socket
import subprocess
import tempfile
import time
from pathlib import Path


class Firefox:
    """Has the few methods of a Selenium driver that `Page` uses."""

    def __enter__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        profile = Path(self.profile.name)
        (profile / "user.js").write_text('user_pref("marionette.port", 0);\n')
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        port = profile / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            assert self.process.poll() is None
            time.sleep(0.05)
        self.socket = socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=120)
        self.stream = self.socket.makefile("rwb")
        self.receive()
        self.call("NewSession", timeouts={"script": 120_000})
        return self

    def __exit__(self, *_):
        self.stream.close()
        self.socket.close()
        self.process.terminate()
        self.process.wait()
        self.profile.cleanup()

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        text = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(text), text))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result.get("value")

    def get(self, address):
        self.call("Navigate", url=address)

    def execute_async_script(self, script):
        return self.call("ExecuteAsyncScript", script=script, args=[])

    def execute(self, _, parameters):
        self.call("PerformActions", **parameters)
