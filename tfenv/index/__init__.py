"""The package indexes, reached through their usual clients and the user's own settings."""
