"""What operators need: metrics, logs, diagnosis and backups."""
