"""Following the files that models were imported from, and showing where an asset comes from."""
