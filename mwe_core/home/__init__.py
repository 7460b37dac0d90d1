"""The home's files: settings, pages and the record of what was rendered where."""
