"""Training and measuring the line model on CSI's sentence labels."""
