"""What the product does. Each feature's `commands` folder has one file for each of its commands."""
