"""What the host sets through the environment. The course's own settings are in its database."""

from pathlib import Path
from urllib.parse import urlsplit

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="QTUTOR_")

    data: Path = Path("data")
    # The address at which students reach the course, such as https://example.edu/rl.
    public_url: str = ""
    lab_workers: int = Field(default=2, ge=1)
    # Compile the labs in the background at start-up, so that the first run does not wait.
    lab_warm_up: bool = True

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
