"""Moving a memory in or out: archives, Markdown pages and backups."""
