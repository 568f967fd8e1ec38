"""The report: one description, and its PDF and DOCX writers."""
