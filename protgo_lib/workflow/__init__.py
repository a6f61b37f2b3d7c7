"""What the Snakefile needs before any job starts: the config and fingerprints of code and inputs."""
