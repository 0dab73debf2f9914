"""The wheel needs none of the system's libraries, which the loader is made to hide."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import labelprop
import numpy as np
import pytest
from PIL import Image, ImageCms

SITE = Path(labelprop.__file__).parents[1]


@pytest.fixture
def bare():
    """Runs a command that can load libraries only from the package's folder and from Python's."""
    source = Path(__file__).with_name("hide_libraries.c")
    subprocess.check_call(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", "hide.so"])
    hidden = {"LD_AUDIT": os.path.abspath("hide.so"), "VISIBLE": f"{SITE}:{sys.base_prefix}"}
    return lambda *command: subprocess.run(
        command, env=os.environ | hidden, capture_output=True, text=True
    )


def test_the_systems_libraries_are_really_hidden(bare):
    assert "error while loading shared libraries" in bare(os.environ["LABELPROP"]).stderr
    for name in ("libgsl.so", "libstb.so.0", "libcsv.so.3"):
        load = sys.executable, "-c", f"import ctypes; ctypes.CDLL('{name}')"
        assert subprocess.call(load) == 0 and bare(*load).returncode == 1


def test_every_picture_format_is_read_and_labelled(bare):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    random = np.random.default_rng(0)
    for name, low in (("dark", 0), ("light", 150)):
        Path("pictures", name).mkdir(parents=True)
        for kind in ("png", "jpg", "tif", "webp", "bmp"):
            picture = Image.fromarray(random.integers(low, low + 99, (16, 16, 3), np.uint8))
            picture.save(f"pictures/{name}/{kind}.{kind}", icc_profile=profile)
    script = """if 1:
        import labelprop
        session = labelprop.Session("pictures", "answers.csv")
        session.answer_all(range(10), session.data.labels)
        session.page().close()
        print(*session.result()["label"])
        print(*{line.split()[-1] for line in open("/proc/self/maps") if ".so" in line})
    """
    done = bare(sys.executable, "-c", script)
    assert done.returncode == 0, done.stderr
    labels, libraries = map(str.split, done.stdout.splitlines())
    assert labels == ["dark"] * 5 + ["light"] * 5
    carried = {Path(path).name.split("-")[0] for path in libraries if path.startswith(str(SITE))}
    assert carried >= {"libgsl", "libcsv", "libtiff", "libwebp", "libstb", "liblcms2"}


def test_the_program_comes_with_it_and_only_downloads_need_more(bare):
    program = Path(sys.prefix, "bin/labelprop")
    done = bare(program, "run", "iris")
    assert done.returncode == 0, done.stderr
    with socket.socket() as mirror:
        mirror.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{mirror.getsockname()[1]}"
        done = bare(program, "fetch", "text", "--from", address)
    assert done.returncode == 1 and "install libcurl" in done.stderr
