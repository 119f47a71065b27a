"""Long runs of utterances in little memory: in pieces, which wait in a temporary file."""
