import functools
import http.server
import subprocess
import threading
from pathlib import Path

import pytest
from support import ROOT, write_idx

FASHION = Path("/usr/share/datasets/fashion-mnist")


def fetch(served, name, folder):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        mirror = f"http://127.0.0.1:{server.server_port}"
        command = [ROOT / "datasets" / "fetch", name, mirror, folder]
        done = subprocess.run(command, capture_output=True, text=True)
        server.shutdown()
    return done


@pytest.mark.skipif(not FASHION.exists(), reason="needs Debian's dataset-fashion-mnist")
def test_the_real_files_pass(tmp_path):
    assert fetch(FASHION, "fashion-mnist", tmp_path).returncode == 0
    assert len(list(tmp_path.iterdir())) == 4


def test_other_content_is_refused_and_not_kept(tmp_path):
    write_idx(tmp_path / "train-images-idx3-ubyte.gz", [1, 2, 3])
    done = fetch(tmp_path, "mnist", tmp_path / "got")
    assert done.returncode == 1 and "wrong checksum" in done.stderr
    assert not list((tmp_path / "got").iterdir())
