"""Comparing a study's systems: estimates, paired tests, controls and the verdicts on claims."""
