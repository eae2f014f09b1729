"""The adapter protocol: its messages, what a transport must do, and the judged answers."""
