"""What every mode needs in batch: workers, statistics, tables, figures and files."""
