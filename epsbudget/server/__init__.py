"""`epsbudget serve`: a main process that prepares and supervises, and workers that run waitress."""
