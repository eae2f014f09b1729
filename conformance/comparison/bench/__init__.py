"""Times the engine beside libsodium's X25519, other libraries, and the papers."""
