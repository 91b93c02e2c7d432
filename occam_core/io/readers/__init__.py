"""One reader a format: a file and the options become `Ties`."""
