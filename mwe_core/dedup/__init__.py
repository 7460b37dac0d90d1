"""Finding repeats: the metric nominates pairs and the curator decides."""
