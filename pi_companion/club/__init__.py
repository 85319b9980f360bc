"""Many boards, joined by MQTT.

`BoardLink` is a board's end, and `Club` the director's. They share only `protocol`, and neither needs the other to run.
"""
