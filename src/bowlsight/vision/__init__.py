"""From a photo to its faces: the frame pipeline and its steps."""
