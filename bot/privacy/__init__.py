"""A person's own data: all of it in a file, or none of it anywhere."""
