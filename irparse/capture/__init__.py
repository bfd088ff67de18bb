"""Dumps every pass of an unmodified program. What each compiler needs for that is the topic `captures`."""
