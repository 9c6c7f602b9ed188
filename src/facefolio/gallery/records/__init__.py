"""What people know about their photos: names, fields and dates, how to find them, and their history."""
