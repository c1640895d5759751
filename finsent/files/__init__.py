"""ModelOutput and writing users' files."""
