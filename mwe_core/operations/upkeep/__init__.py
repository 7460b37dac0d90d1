"""Keeping a home in order: the buffer, hand edits, and the doctor."""
