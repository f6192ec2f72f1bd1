"""Each language is a folder with `spec.json`, its queries, and Python only for what is peculiar to it."""
