"""The methods that the two papers are compared with: a folder for each task, a file for each method."""
