"""What analysts ask of scored texts."""
