"""A SoftHSM token of the tests' own."""

import os
import subprocess
from pathlib import Path

MODULE = Path("/usr/lib/softhsm/libsofthsm2.so")
ADAPTER = f"pkcs11:{MODULE}"
PIN = "right-pin-4711"


def new_token(folder):
    """Makes one in the folder, and returns the environment in which the adapter finds it."""
    (folder / "tokens").mkdir()
    (folder / "softhsm2.conf").write_text(f"directories.tokendir = {folder / 'tokens'}\n")
    environment = {
        "SOFTHSM2_CONF": str(folder / "softhsm2.conf"),
        "CURVEPROOF_PKCS11_SLOT": "test token",
        "CURVEPROOF_PKCS11_PIN": PIN,
    }
    options = ["--free", "--label", "test token", "--pin", PIN, "--so-pin", "officer"]
    command = ["softhsm2-util", "--init-token", *options]
    subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
    return environment
