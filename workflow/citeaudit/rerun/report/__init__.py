"""The studies and the audit, laid out as tables, figures and one page. It names no study."""
