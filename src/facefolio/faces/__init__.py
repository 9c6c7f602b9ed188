"""From a picture to Face records: detect, landmark, align, judge."""
