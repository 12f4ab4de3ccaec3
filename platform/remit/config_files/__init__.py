"""The configuration as YAML files."""

from remit.config_files.exporting import export, to_yaml
from remit.config_files.loading import Sources, load, loads

__all__ = ["Sources", "export", "load", "loads", "to_yaml"]
