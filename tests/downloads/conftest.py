import pytest
from downloads.server import Services


@pytest.fixture
def services(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Services() as running:
        yield running


@pytest.fixture
def settings(services, tmp_path):
    return services.settings(tmp_path / "cache")
