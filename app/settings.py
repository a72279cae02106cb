"""What the host sets through the environment. The course's own settings are in its database."""

from pathlib import Path
from urllib.parse import urlsplit

from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="QTUTOR_")

    data: Path = Path("data")
    # The address at which students reach the course, such as https://example.edu/rl.
    public_url: str = ""

    @property
    def root(self) -> str:
        """The path that the site lives under: empty, or like /rl."""
        return urlsplit(self.public_url).path.rstrip("/")

    @property
    def database_file(self) -> Path:
        return self.data / "course.sqlite"

    @property
    def local_content(self) -> Path:
        return self.data / "content"
