"""What every test may use: the command line, and settings that make property tests repeatable."""

import json
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from opcount.cli.main import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=6000)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def opcount_on(tmp_path, monkeypatch, capsys):
    """Runs a command on a scheme's text, saved as s.csdl in a folder of its own."""
    monkeypatch.chdir(tmp_path)

    def run(text, command, *options):
        (tmp_path / "s.csdl").write_bytes(text if isinstance(text, bytes) else text.encode())
        status = main([command, "s.csdl", *options])
        return Outcome(status, *capsys.readouterr())

    return run
