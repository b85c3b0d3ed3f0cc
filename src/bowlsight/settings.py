"""Everything that differs between one installation and another."""

from pathlib import Path

from pydantic import Field, NonNegativeInt, PositiveInt, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bowlsight.spread import usable_cpus


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BOWLSIGHT_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default=Path("~/.bowlsight"), validate_default=True)
    admin_key: SecretStr | None = None
    metrics_key: SecretStr | None = None
    database_url: SecretStr | None = None
    storage: str | None = None
    ray_url: str = "http://127.0.0.1:8265"
    mlflow_url: str = "http://127.0.0.1:5000"
    prefect_url: str | None = None
    prefect_password: SecretStr = SecretStr("")
    links: dict[str, str] = {}
    replicas: PositiveInt = 1
    queue_length: NonNegativeInt = 16
    owner_rate: PositiveInt = 100
    bowl_rate: PositiveInt = 20
    batch_cpus: PositiveInt = min(usable_cpus(), 8)
    node_cpus: PositiveInt | None = None
    batch_gpus: NonNegativeInt = Field(default_factory=lambda: len(list(Path("/dev").glob("nvidia[0-9]*"))))
    schedules: bool = True
    retrain_after_photos: PositiveInt = 1000
    retention_days: PositiveInt | None = None

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @property
    def catalog_url(self) -> str:
        return self.database_url.get_secret_value() if self.database_url else f"sqlite:///{self.home / 'catalog.db'}"

    @property
    def storage_location(self) -> str:
        if self.storage and self.storage.startswith("s3://"):
            return self.storage.rstrip("/")
        return str(Path(self.storage or self.home / "objects").expanduser().resolve())

    def cpus_for_each(self, workers: int) -> int:
        """Of a job's workers. Ray would wait for ever for one that is larger than any machine."""
        return max(1, min(self.batch_cpus // workers, self.node_cpus or self.batch_cpus))

    def make_home(self) -> None:
        """Private, since it holds photos of people's homes."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
