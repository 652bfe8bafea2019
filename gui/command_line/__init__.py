"""The options of the command line, and what `fitboard fit` prints. It needs no Qt."""
