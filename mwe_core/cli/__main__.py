from mwe_core.cli import run

raise SystemExit(run())
