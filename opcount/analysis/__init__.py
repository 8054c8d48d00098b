"""From costs to decisions: where a cost goes, which scheme and curve to choose, and at what size."""
