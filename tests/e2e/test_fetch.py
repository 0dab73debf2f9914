import http.server
import os
import subprocess
import threading
from pathlib import Path

import pytest
from support import PROGRAM, ROOT, write_idx

FASHION = Path("/usr/share/datasets/fashion-mnist")
FIRST = "train-images-idx3-ubyte.gz"
needs_fashion = pytest.mark.skipif(
    not FASHION.exists(), reason="needs Debian's dataset-fashion-mnist"
)


class Handler(http.server.BaseHTTPRequestHandler):
    """Redirects first, as the real hosts do."""

    def do_GET(self):
        mirror = self.server
        if not self.path.startswith("/files/"):
            return self.reply(302, b"", Location="/files" + self.path)
        path = mirror.folder / self.path.removeprefix("/files/")
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        mirror.requests.append((self.path.removeprefix("/files/"), start))
        if not path.is_file():
            return self.reply(404, b"not found")
        content = path.read_bytes()
        if start >= len(content):
            return self.reply(416, b"")
        if not start or not mirror.resumes:
            return self.reply(200, content)
        span = f"bytes {start}-{len(content) - 1}/{len(content)}"
        return self.reply(206, content[start:], **{"Content-Range": span})

    def reply(self, code, content, **headers):
        self.send_response(code)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: self.server.cut])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(tmp_path):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.requests, server.cut, server.resumes = tmp_path, [], None, True
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *arguments: None  # The client may hang up.
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@needs_fashion
def test_the_script_gets_the_real_files_once(tmp_path, mirror):
    mirror.folder = FASHION
    command = [ROOT / "datasets" / "fetch", "fashion-mnist", mirror.url, tmp_path]
    for _ in range(2):
        printed = subprocess.check_output(command, env={**os.environ, "LABELPROP": PROGRAM})
        assert printed.decode() == f"{tmp_path}\n"
        assert len(list(tmp_path.iterdir())) == len(mirror.requests) == 4


@needs_fashion
@pytest.mark.parametrize("case", ["resumed", "no ranges", "another file"])
def test_a_broken_download_goes_on(labelprop, mirror, case):
    mirror.folder, mirror.cut, mirror.resumes = FASHION, 100000, case != "no ranges"
    command = ["fetch", "fashion-mnist", "--from", mirror.url]
    assert "cannot download" in labelprop.error(*command)
    assert os.listdir("fashion-mnist") == [FIRST + ".part"]
    if case == "another file":
        Path(f"fashion-mnist/{FIRST}.part").write_bytes(bytes(100000))
    mirror.cut = None
    labelprop(*command)
    starts = [start for name, start in mirror.requests if name == FIRST]
    assert starts == ([0, 100000] if case == "resumed" else [0, 100000, 0])
    assert Path("fashion-mnist", FIRST).read_bytes() == (FASHION / FIRST).read_bytes()
    assert len(os.listdir("fashion-mnist")) == 4


def test_other_content_is_refused_and_not_kept(labelprop, mirror):
    write_idx(FIRST, [1, 2, 3])
    for source in (mirror.url, "."):
        assert "wrong checksum" in labelprop.error("fetch", "mnist", "--from", source)
        assert not os.listdir("mnist")


def test_an_encoder_comes_from_hf_endpoint(labelprop, mirror, cache):
    env, path = {"HF_ENDPOINT": mirror.url + "/"}, "facebook/dinov2-small/resolve/main/config.json"
    line = labelprop.error("fetch", "pictures", env=env)
    assert f"{mirror.url}/{path}: cannot download" in line and "404" in line
    Path(path).parent.mkdir(parents=True)
    Path(path).write_text("<html>Please log in</html>")
    assert "wrong checksum" in labelprop.error("fetch", "pictures", env=env)
    assert "/resolve/ed25f3a" in mirror.requests[-1][0]
    assert not [file for file in cache.rglob("*") if file.is_file()]
    assert "there are pictures, text" in labelprop.error("fetch", "cats", status=2)
