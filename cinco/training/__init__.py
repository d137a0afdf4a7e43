"""What runs beforehand: training networks, building their tables, and measuring them."""
