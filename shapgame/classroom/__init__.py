"""Running a class: rosters, individual sheets, marking in bulk, and learning platforms."""
