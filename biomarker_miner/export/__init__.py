"""The files that people read: CSV tables, the workbook and the report."""

from biomarker_miner.export.outputs import write_outputs
from biomarker_miner.export.results import DiseaseSummary, MapSummary, Results

__all__ = ["DiseaseSummary", "MapSummary", "Results", "write_outputs"]
