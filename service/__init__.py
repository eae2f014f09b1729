"""The two ways to use curveproof: the command line (cli/) and the web service (web/).

The web service does its slow work in work/, and keeps its runs in storage/.
"""
