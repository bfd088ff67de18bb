"""The cache on disk. It only ever saves time: whatever goes wrong in it reads as a result that is not there."""
