"""What the host sets through the environment. The course's own settings are in its database."""

from pathlib import Path

from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="QTUTOR_")

    data: Path = Path("data")

    @property
    def local_content(self) -> Path:
        return self.data / "content"
