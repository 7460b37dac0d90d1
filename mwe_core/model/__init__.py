"""Values, results and errors. Nothing here does input or output."""
