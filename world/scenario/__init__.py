"""What a designer sets up about a fire: scenarios, rules, zones and settings."""
