"""Programs for maintainers. They do not ship."""
