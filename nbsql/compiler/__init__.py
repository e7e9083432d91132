"""A spec and a dialect in, SELECTs out. Nothing here sees a connection."""
