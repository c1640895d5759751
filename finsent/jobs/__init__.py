"""Work that runs in processes of its own, and outlives the page that started it."""
