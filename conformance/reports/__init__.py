"""Results for people and for CI: the terminal, JUnit XML, Markdown and HTML."""
