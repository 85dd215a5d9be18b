"""Makes `python -m bot` the same as the `dicejack` command."""

from bot.cli.main import main

raise SystemExit(main())
