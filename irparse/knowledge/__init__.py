"""What a compiler can tell about itself. Each file defines one topic, and `registry` gathers the answers."""
