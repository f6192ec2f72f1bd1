"""The text that each command prints. Each module has its command's name, and a function `text`."""
