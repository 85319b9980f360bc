"""What is kept on disk: the journal, settings, layouts, saved boards, recordings, transcripts and match files."""
