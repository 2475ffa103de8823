"""`python -m biomarker_miner`, for where the command is not on the path."""

from biomarker_miner.cli import main

main(prog_name="biomarker-miner")
