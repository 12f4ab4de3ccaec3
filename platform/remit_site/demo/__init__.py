"""Sets Remit up for the sample company, through the same actions as any other user."""
