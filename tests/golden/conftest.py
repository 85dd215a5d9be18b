from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def compare(request):
    def compare(name, transcript):
        file = HERE / f"{name}.txt"
        if request.config.getoption("--remake-transcripts"):
            file.write_text(transcript, "utf-8")
        assert transcript == file.read_text("utf-8")

    return compare
