"""The findings: one template, whose numbers come from the tables, as a page of the manual and as a PDF."""
