"""What PyTorch's operators mean, in whichever format they are printed."""
