"""One module a format: `fits` tells it by content, and `read` gives its entries."""
