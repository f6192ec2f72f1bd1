"""Import and export of `.tdocs` folders."""
