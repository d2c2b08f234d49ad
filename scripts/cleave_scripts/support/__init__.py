"""What the test and measurement scripts share."""
