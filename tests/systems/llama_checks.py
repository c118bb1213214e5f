"""`make test-llama`: study 1 against a real llama.cpp server, such as conda-forge's, on PATH."""

import csv
import shutil

from common import MODEL, ROOT, shell

from benchmarks import llama_cpp


def test_the_grid_runs_on_llama_cpp_under_its_own_name(tmp_path):
    program = shutil.which("llama-server")
    assert program, "llama-server is not on PATH"
    with llama_cpp.serving(
        llama_cpp.converted(MODEL, "f16"), "--ctx-size", 8192, "--parallel", 2, program=program
    ) as client:
        options = [
            "--server",
            client.base_url,
            "--tokenizer",
            MODEL,
            "--turns",
            "0,1",
            "--questions",
            "4",
            "--max-tokens",
            "64",
        ]
        output = shell("citeaudit", "run", "--data", ROOT / "data/sample/guided.json", *options, cwd=tmp_path)
    rows = list(csv.DictReader((tmp_path / "results/own-guided/tables/guided_cells.csv").read_text().splitlines()))
    assert {row["backend"] for row in rows} == {"none", "llama-cpp"} and "its arm is llama-cpp" in output
    guided = [row for row in rows if row["backend"] == "llama-cpp"]
    assert {row["value"] for row in guided if row["metric"] in ("invalid", "error")} == {"0.0"}
    assert max(float(row["value"]) for row in guided if row["metric"] == "valid") > 0
