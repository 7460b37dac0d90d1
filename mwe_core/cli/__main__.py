from mwe_core.cli import main

raise SystemExit(main())
