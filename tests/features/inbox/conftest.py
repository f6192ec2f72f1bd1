import pytest


@pytest.fixture(autouse=True)
def scanner(tmp_path_factory, monkeypatch):
    """The scanner compiles its rules once for all tests, and not for each HOME."""
    pytest.importorskip("kingfisher_sdk")
    monkeypatch.setenv("KF_RULE_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "rules"))
