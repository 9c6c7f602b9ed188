"""A face told in words: the vocabulary, its parser, and the likelihood of each stored face's code."""
