"""Models made of many trees, and the comparison that says whether they were worth it."""
