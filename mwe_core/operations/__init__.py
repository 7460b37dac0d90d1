"""What mwe does. Each operation takes the engine and the acting user's name."""
