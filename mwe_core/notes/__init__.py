"""A folder of Markdown notes with YAML front matter, which belongs to the user and to git."""
