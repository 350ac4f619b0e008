"""Unusual rows: table → features → detector → scores → threshold → flags, and why."""
