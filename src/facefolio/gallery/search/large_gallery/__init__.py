"""The 1993 paper's ideas for large galleries: random graphs, and narrowing before scoring."""
