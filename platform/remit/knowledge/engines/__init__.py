"""The search engines. Each keeps one index for each collection, and only proposes candidates."""
