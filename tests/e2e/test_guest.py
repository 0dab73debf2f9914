"""The program beside launchers and limits, and on data that once broke its numerics."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import PROGRAM, read_csv, write_table
from test_sweep import SMALL, mpirun


def test_sparse_columns_that_a_sample_misses_do_no_harm(labelprop):
    random = np.random.default_rng(0)
    labels = np.arange(3000) % 3
    rare = random.random((3000, 900)) < 0.0004
    write_table("d.csv", np.c_[np.eye(3)[labels].repeat(8, 1), rare].astype(int), labels)
    assert labelprop.json("run", "d.csv")["pool_accuracy"] > 0.95


def test_a_sweep_refills_empty_clusters_on_several_threads(labelprop):
    random = np.random.default_rng(0)
    x = np.r_[np.zeros((300, 64)), random.integers(0, 255, (300, 64))].astype(np.uint8)
    np.savez("d.npz", x_train=x, y_train=np.arange(600) // 300)
    sweep = ["sweep", "d.npz", "--features", "raw", "--budget", 20, "--trials", 4, "--threads"]
    assert labelprop.json(*sweep, 2) == labelprop.json(*sweep, 1)


@pytest.mark.parametrize("offset", [0, 7])
def test_bin_seeding_finds_two_blobs_in_200_dimensions(labelprop, offset):
    labels = np.arange(200) % 2
    x = np.random.default_rng(0).normal(size=(200, 200)) + offset + 5 * labels[:, None]
    write_table("d.csv", x, labels)
    result = labelprop.json("cluster", "d.csv", "--method", "meanshift", "--bin-seeding")
    assert result["clusters"] == 2


def test_threads_that_cannot_start_are_done_without(labelprop):
    def leave_no_room_for_a_stack():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 46, resource.RLIM_INFINITY))

    if any(mark in Path(PROGRAM).read_bytes() for mark in (b"__kmpc_", b"__asan_")):
        pytest.skip("the threads are not labelprop's own, or ASan needs the address space")
    limited = labelprop.json(
        "run",
        "--threads",
        4,
        env={"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=leave_no_room_for_a_stack,
    )
    assert limited["pool_accuracy"] == labelprop.json("run")["pool_accuracy"]


def test_srun_without_pmi_is_refused(labelprop, tmp_path):
    line = labelprop.error(*SMALL, "--out", "o", env={"SLURM_STEP_NUM_TASKS": "4"}, status=2)
    assert "srun started 4 tasks without PMI" in line
    assert not (tmp_path / "o" / "trials.csv").exists()
    labelprop(*SMALL, env={"SLURM_NTASKS": "4"})  # A batch script itself.


def test_a_rank_that_is_bound_to_one_core_says_so(labelprop):
    if os.cpu_count() < 2 or "OMP_NUM_THREADS" in os.environ:
        pytest.skip("no core would be left idle")
    assert "--bind-to none" in mpirun("-n", 1, "--bind-to", "hwthread", PROGRAM, *SMALL).stderr
    assert "bound" not in mpirun("-n", 1, "--bind-to", "none", PROGRAM, *SMALL).stderr


TURKISH_HOST = """
import ctypes, locale, sys
locale.setlocale(locale.LC_ALL, "tr_TR.UTF-8")
library, data, answers = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p(), ctypes.c_void_p()
context = (ctypes.c_int * 1024)(0, 1)  # The seed and the threads.
assert library.lp_data_read(context, b"d.csv", None, ctypes.byref(data)) == 0
assert library.lp_answers_new(context, ctypes.byref(answers)) == 0
assert library.lp_answers_set(context, answers, ctypes.c_size_t(2), b"x") == 0
assert library.lp_answers_write(context, b"a.csv", data, answers) == 0
"""


def test_a_host_in_a_turkish_locale_reads_an_id_as_an_id(labelprop, tmp_path):
    if b"__asan_" in Path(PROGRAM).read_bytes():
        pytest.skip("Python cannot load a library that is built with ASan")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "UTF-8", "./tr_TR.UTF-8"], check=True)
    Path("d.csv").write_text("ID,x,y\n7,0.5,1.5\n3,2.5,1.5\n12,0.5,3.5\n")
    host = [sys.executable, "-c", TURKISH_HOST, Path(PROGRAM).with_name("liblabelprop.so")]
    subprocess.run(host, env={**os.environ, "LOCPATH": str(tmp_path)}, check=True)
    assert "12" in read_csv("a.csv")[0].values()
