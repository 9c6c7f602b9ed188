"""Gathering unnamed faces by person.

Clusters are made from the faces alone, so they are made once and outlast any naming. Names and decisions
then cut them into the groups that are shown.
"""
