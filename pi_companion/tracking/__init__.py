"""Works out which turns explain the observations. It is pure: it has no clock, file or thread.

- `tracker` keeps the best `hypothesis` objects from look to look. Each is a list of `steps`.
- `plays`, `cube_actions`, `endings` and `beginnings` say which steps may follow, and at what cost.
- `likelihood` weighs the checkers, and `signs` follows the dice and the cube. Every price is in `weights`.
- `live` keeps the tracker in step with a record, `settling` says what can be written, and `verdicts` judges a press.
"""
