"""The one place that wires the parts together: the event loop, the vision worker, and the ways to run them."""
