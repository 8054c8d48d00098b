"""What replays a tape."""
