"""One folder for each compiler. `irparse.knowledge` says what a folder can tell, and loads it on demand."""
