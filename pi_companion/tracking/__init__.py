"""Works out which turns explain what the camera saw. It is pure: it has no clock, file or thread."""
