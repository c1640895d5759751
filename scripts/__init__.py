"""What the Makefile runs before the package is installed."""
