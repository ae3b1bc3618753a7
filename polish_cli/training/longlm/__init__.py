"""Fine-tuning LongLM, or training its architecture from scratch."""
