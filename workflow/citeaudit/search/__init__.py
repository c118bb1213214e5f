"""Study 2: Think&Cite."""
