"""The wind over time, and its flow over hills and round buildings."""
