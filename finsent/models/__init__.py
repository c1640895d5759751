"""Serving: model versions, their cards and their predictions. Never imports TensorFlow."""
