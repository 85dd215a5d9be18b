import pytest

from tests.soak.run import Plan, soak


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
async def test_a_short_soak_loses_nothing(tmp_path, request, database):
    cluster = request.getfixturevalue("cluster") if database == "postgresql" else None
    figures, findings = await soak(Plan(players=20, moves=100, kills=2, seconds=120), tmp_path, cluster)
    assert not findings and figures["moves"] >= 100 and figures["crowns made"]
