"""The paper's system: a fine-tuned LongLM that rewrites sub-sentences."""
