"""Reads the files that people bring. Importing `formats` is slow, so do it only to read."""
