"""Putting right what write-time dedup cannot see: consolidation, review, undo and sync."""
