"""Simulates sound signers, to check the bound on false alarms: false_alarms.py [SAMPLES].

One alarm in a billion samples cannot be watched for. So the same bounds are also set for much
larger chances, at which alarms do come, and must come less often than promised.
"""

import sys
from itertools import cycle, islice, product

from curveproof.conformance.statistics.randomness import chance
from curveproof.conformance.statistics.randomness.assessing import find_weakness
from curveproof.engine.catalogue import find_curve
from tests.conformance.generators import SOUND, simulated_sample

CURVES = ["P-256", "secp256k1", "secp224k1", "brainpoolP256r1", "P-192"]
SIZES = [4000, 500, 100]
# From the loosest. At 100 and 10 the bound promises nothing, and shows that alarms can be seen.
PROMISES = [100, 10, 1, 0.1, chance.FALSE_ALARM_CHANCE]


def main(samples):
    alarms = dict.fromkeys(PROMISES, 0)
    settings = cycle(product(SOUND.values(), (False, True), CURVES, SIZES))
    for seed, (generator, low_s, curve, size) in enumerate(islice(settings, samples)):
        sample = simulated_sample(find_curve(curve).order, generator, size, low_s, seed)
        for promise in PROMISES:
            chance.FALSE_ALARM_CHANCE = promise
            if not find_weakness(sample):
                break
            alarms[promise] += 1
    for promise, count in alarms.items():
        print(f"promised at most {promise:g} a sample: {count} of {samples} had an alarm")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 600)
