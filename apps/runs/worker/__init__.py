"""Runs sessions: claims their rows, hosts the engine, and stores what it does."""
