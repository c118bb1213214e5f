"""Reading a paper's tables from its PDF, LaTeX or Markdown. Nothing in a paper is executed."""
