"""Writing all of a run's outputs."""

from pathlib import Path

from biomarker_miner.export.citations import Citations
from biomarker_miner.export.csv_files import write_csv
from biomarker_miner.export.results import Results


def write_outputs(results: Results, folder: Path) -> list[str]:
    """Write the output files into `folder`, and return a notice for each limit of Excel's that was met."""
    # Most commands write nothing, and need not wait for openpyxl and Jinja.
    from biomarker_miner.export.report import write_report
    from biomarker_miner.export.workbook import write_workbook

    write_csv(results.candidates, folder / "candidates.csv")
    write_csv(results.unknown_terms, folder / "unknown_terms.csv")
    write_csv(results.rejections, folder / "rejections.csv")
    citations = Citations(results.links)
    notices = write_workbook(results, citations, folder / "candidates.xlsx")
    write_report(results, citations, folder / "report.html")
    return notices
