"""What runs inside the captured program. That may be another Python, so it needs nothing but the standard library."""
