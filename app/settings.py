"""What the host sets through the environment. The course's own settings are in its database."""

from ipaddress import ip_network
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from app.errors import UserError


class Settings(BaseSettings):
    """From QTUTOR_* variables. Each must be in docs/hosting.md."""

    model_config = SettingsConfigDict(env_prefix="QTUTOR_", env_ignore_empty=True)

    data: Path = Path("data")
    host: str = "127.0.0.1"
    # The address at which students reach the course, such as https://example.edu/rl.
    public_url: str = ""
    database_url: str = Field(default="", repr=False)
    # Addresses or networks, with commas, whose X-Forwarded-For and -Proto are believed.
    trusted_proxies: str = ""
    backups_kept: int = Field(default=14, ge=0)
    rate_limits: bool = True
    log_format: Literal["text", "json"] = "text"
    log_requests: bool = False
    metrics_token: str = Field(default="", repr=False)
    lab_workers: int = Field(default=2, ge=1, le=64)
    # Compile the labs in the background at start-up, so that the first run does not wait.
    lab_warm_up: bool = True

    @classmethod
    def read(cls, **given: Any) -> Self:
        try:
            return cls(**given)
        except ValidationError as error:
            # The value is left out, since it may hold a password.
            first = error.errors()[0]
            name = f"{cls.model_config['env_prefix']}{first['loc'][0]}".upper()
            reason = first["msg"].removeprefix("Value error, ").replace("Input", "It", 1)
            raise UserError(f"{name} is not valid. {reason}.") from None

    @field_validator("public_url")
    @classmethod
    def _is_an_address(cls, text: str) -> str:
        parts = urlsplit(text)
        is_plain = parts.hostname and not set(text) & set(" \"'<>\\?#@;%")
        if text and not (parts.scheme in ("http", "https") and is_plain):
            raise ValueError("It should look like https://example.edu or https://example.edu/rl")
        return parts.geturl().rstrip("/")

    @field_validator("trusted_proxies")
    @classmethod
    def _are_networks(cls, text: str) -> str:
        for network in filter(None, text.split(",")):
            ip_network(network.strip())
        return text

    @property
    def root(self) -> str:
        """The path that the site lives under: empty, or like /rl."""
        return urlsplit(self.public_url).path

    @property
    def is_https(self) -> bool:
        return self.public_url.startswith("https:")

    @property
    def database_file(self) -> Path:
        return self.data / "course.sqlite"

    @property
    def local_content(self) -> Path:
        return self.data / "content"

    @property
    def backups(self) -> Path:
        return self.data / "backups"
