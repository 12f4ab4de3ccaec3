"""The sample company: three small web systems to try Remit on. They know nothing of Remit, and check no role."""
