import pytest


@pytest.fixture
def findings(cli, tmp_path):
    def run(text, name="paper.md"):
        (tmp_path / name).write_text(text)
        return cli("audit", tmp_path / name, "--json")

    return run


@pytest.fixture
def accused(findings):
    return lambda text, verdict="contradicted": [row["reason"] for row in findings(text) if row["verdict"] == verdict]
