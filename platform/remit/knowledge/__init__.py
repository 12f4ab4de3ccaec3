"""Reading, chunking, indexing and searching documents."""
