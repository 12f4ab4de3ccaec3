"""The engine: plain Python, with no Django."""
