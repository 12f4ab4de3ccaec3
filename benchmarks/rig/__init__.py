"""What the agent benchmarks share: one small company, and the two contenders that work in it."""
