"""The service's settings, which docs/self-hosting.md explains.

Each is read from the environment variable CURVEPROOF_<NAME>.
"""

from pathlib import Path
from typing import Any

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from curveproof.engine.errors import CurveproofError
from curveproof.service.addresses import AddressRules, is_loopback_name
from curveproof.vectors.encodings.documents import explain


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CURVEPROOF_", env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(8080, ge=0, le=65535)
    data: Path = Path("curveproof-data")
    token: SecretStr | None = None
    public: bool = False
    host_names: str = ""
    allow: str = ""
    proxy: str | None = None
    retention_days: float | None = Field(None, gt=0)
    reply_timeout: float = Field(30, gt=0)
    run_timeout: float = Field(3600, gt=0)
    validate_timeout: float = Field(60, gt=0)
    stall_timeout: float = Field(60, gt=0)
    parallel_runs: int = Field(16, ge=1)
    max_queue: int = Field(1000, ge=1)
    max_upload_mb: int = Field(32, ge=1)
    cache_mb: int = Field(2048, ge=1)
    rate_per_minute: int = Field(1200, ge=1)

    @property
    def local(self) -> bool:
        """Whether only this machine's users can reach the service."""
        return is_loopback_name(self.host) and not self.public

    @property
    def listed_host_names(self) -> set[str]:
        return {name.rstrip(".") for name in self.host_names.lower().replace(",", " ").split()}

    @property
    def cache_folder(self) -> Path:
        """For files that are of no use after a restart."""
        return self.data / "cache"

    @property
    def address_rules(self) -> AddressRules:
        return AddressRules.parse(self.allow, self.local)


def load_settings(**options: Any) -> Settings:
    """Reads and checks the settings. An option that is not None overrides the environment."""
    given = {name: value for name, value in options.items() if value is not None}
    try:
        settings = Settings(**given)
    except ValidationError as error:
        raise CurveproofError(f"bad setting: {explain(error)}") from error
    AddressRules.parse(settings.allow, settings.local)  # so that a bad entry stops the start
    return settings
