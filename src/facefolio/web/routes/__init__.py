"""One module per part of the HTTP API. Routes are plain functions, so they run off the event loop."""
