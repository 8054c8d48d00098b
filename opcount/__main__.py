"""`python -m opcount`."""

from opcount.cli.main import main

raise SystemExit(main())
