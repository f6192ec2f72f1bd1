"""The two SQLite databases, every schema, their recovery, and the key that says what an answer is current for."""
