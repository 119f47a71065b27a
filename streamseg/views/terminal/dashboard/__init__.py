"""The dashboard, which shows a live or replayed run on a terminal."""
