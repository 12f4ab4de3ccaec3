"""Review, gradual release and Git."""
