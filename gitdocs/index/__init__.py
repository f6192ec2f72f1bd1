"""What a repository's files hold: their text, their outlines, which are indexed, and the working tree."""
