"""Answers HTTP: the server, the API, the pages, and the guards in front of them."""
