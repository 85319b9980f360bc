"""The devices at the table: cameras, the panel of buttons and lights, the display and the speaker.

They take pictures, report presses and show messages. None of them holds any game logic.
"""
