"""Label sets, and what is particular to each labelling task."""
