"""The Git mirror: the configuration's history and the audit log's heads, written from the database alone."""
