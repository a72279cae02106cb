import re

import pytest

from app.errors import UserError
from app.services.tutor import Tutor
from app.settings import Settings
from tests.support.servers import ROOT

MANUAL = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")


def test_the_manual_lists_every_setting_and_no_other():
    listed = set(re.findall(r"^\| `(QTUTOR_\w+)`", MANUAL, re.MULTILINE))
    assert listed == {f"QTUTOR_{name.upper()}" for name in Settings.model_fields}
    sources = [*(ROOT / "app").rglob("*.py"), *(ROOT / "deploy").iterdir(), ROOT / "Dockerfile"]
    used = {name for path in sources for name in re.findall(r"QTUTOR_\w+", path.read_text("utf-8"))}
    assert used - {"QTUTOR_TESTS_"} <= listed


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("QTUTOR_PUBLIC_URL", "example.edu/rl"),
        ("QTUTOR_PUBLIC_URL", "https://example.edu/?a=b"),
        ("QTUTOR_TRUSTED_PROXIES", "*"),
        ("QTUTOR_BACKUPS_KEPT", "lots"),
        ("QTUTOR_LAB_WORKERS", "0"),
        ("QTUTOR_LOG_FORMAT", "xml"),
        ("QTUTOR_DATABASE_URL", "mysql://ito:sesame@localhost/rl"),
        ("QTUTOR_DATABASE_URL", "sesame"),
    ],
)
def test_a_bad_value_is_named_in_one_line(tmp_path, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=f"^{name} [^\n]+$") as refusal:
        Tutor(Settings.read(data=tmp_path), create=True)
    assert "sesame" not in str(refusal.value)


def test_a_database_that_is_not_there_is_named_without_its_password(tmp_path):
    address = f"postgresql://ito:sesame@/rl?host={tmp_path}"
    with pytest.raises(UserError, match=r"^Cannot use the database “rl”[^\n]+$") as refusal:
        Tutor(Settings(data=tmp_path, database_url=address), create=True)
    assert "sesame" not in str(refusal.value)
