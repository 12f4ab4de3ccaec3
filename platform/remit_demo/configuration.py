"""The sample company's configuration and manuals, which ship in `agent_configs`."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import agent_configs
from remit.config_files import load
from remit.policy.schema import Config, dump
from remit.policy.validation import validate

FOLDER = Path(agent_configs.__file__).parent
MANUALS = FOLDER / "manuals"  # the documents of kb_NAME are in its folder NAME
_LOOPBACK = re.compile(r"http://127\.0\.0\.1:(\d+)")


def sample_config() -> Config:
    return load(FOLDER)


def ports_of(config: Config) -> dict[str, int]:
    """The port of each system that is on this machine."""
    homes = {key: _LOOPBACK.match(system.home) for key, system in config.business_systems.items()}
    return {key: int(home[1]) for key, home in homes.items() if home}


def repoint(config: Config, origins: Mapping[str, str]) -> Config:
    """Moves these systems to new origins, wherever the configuration names their old ones."""
    moves = {port: origins[key] for key, port in ports_of(config).items() if key in origins}
    text = _LOOPBACK.sub(lambda origin: moves.get(int(origin[1]), origin[0]), json.dumps(dump(config)))
    return validate(json.loads(text))
