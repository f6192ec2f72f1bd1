"""The `.tdocs` folder, and the YAML that it shares with the editor's form. Nothing here knows a repository."""
