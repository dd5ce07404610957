"""The screen that every mode shares."""
