"""Who may do what on which page. Every answer carries its reason."""
