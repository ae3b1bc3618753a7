"""What is built from a corpus: the dictionary and the dataset."""
