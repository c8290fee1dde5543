"""What is said of events and stories once they are found: their rank, titles, keywords and links."""
