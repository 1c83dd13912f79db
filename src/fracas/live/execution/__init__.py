"""Transactional execution of one command: dispatch, dice and questions."""
