"""What makes a Pi a device with no keyboard or screen: the service, its settings on the SD card, and the doctor."""
