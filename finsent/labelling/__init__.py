"""What decides which items deserve an annotator's attention."""
