"""Measuring dedup on files: no home is needed, and none is made."""

from mwe_core.study.comparison import compare
from mwe_core.study.duplicates import dedup
from mwe_core.study.report import as_html
from mwe_core.study.results import Comparison, Deduplicated, Estimate, NearPair, Result, Tuned
from mwe_core.study.sheet import as_csv

__all__ = [
    "Comparison",
    "Deduplicated",
    "Estimate",
    "NearPair",
    "Result",
    "Tuned",
    "as_csv",
    "as_html",
    "compare",
    "dedup",
]
