import tempfile
from pathlib import Path

from hypothesis import HealthCheck, configuration, settings

# The same examples on every machine, however slow, and nothing written into the tree.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
configuration.set_hypothesis_home_dir(Path(tempfile.gettempdir(), "biomarker-miner-hypothesis"))
