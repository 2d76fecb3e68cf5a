"""From a lock to a validated, published image."""
