"""The registry's pages in the admin."""
