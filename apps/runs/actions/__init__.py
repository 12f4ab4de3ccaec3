"""What people do to sessions. The console, the admin, the API and the command line all call these."""
