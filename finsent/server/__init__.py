"""The HTTP side of the app: who may come in, and the routes beside the pages."""
