"""Runs, their snapshots, and the timelines that give each pass its true input."""
