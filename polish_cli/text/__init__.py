"""From a string to windows: paragraphs, frozen spans, sentences and words."""
