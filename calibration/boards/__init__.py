"""The built-in board layouts. The build maps this folder to `pi_companion.boards`."""
