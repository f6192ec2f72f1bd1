"""The command line. It builds most commands from the registry. The servers and hooks have modules here."""
