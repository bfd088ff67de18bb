"""What all readers share: telling formats apart, parsing each distinct text once, and the caches for that."""
