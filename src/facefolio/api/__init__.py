"""The Python API. The command line and the web server are thin layers over it."""
