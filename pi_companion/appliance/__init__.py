"""What makes a Pi a device with no keyboard or screen.

That is the systemd service, the settings on the SD card, and the checks of `pi-companion doctor`.
"""
