"""Re-runs and audits two papers on citations in RAG. Every module is internal; see docs/formats.md."""
