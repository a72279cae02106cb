"""Use cases, one transaction each, with the check of who may do them."""
