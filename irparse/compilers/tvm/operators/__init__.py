"""What the operators of Relax and Relay mean."""
