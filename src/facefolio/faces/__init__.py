"""From a picture to Face records: detection, landmarks, alignment and quality."""
