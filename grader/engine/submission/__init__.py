"""Collection of source code from directories, archives and notebooks."""
