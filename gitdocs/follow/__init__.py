"""Where each note is in a snapshot, in which state, and on what evidence."""
