"""Watching files and turning their changes into live events, and the long-lived Workspace that servers share."""
