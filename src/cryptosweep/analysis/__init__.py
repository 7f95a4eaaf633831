"""What follows from stored records."""
