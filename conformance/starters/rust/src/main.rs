//! A starter adapter. Replace the body of xdh with a call to your library, then add operations.
mod protocol;

use curve25519_dalek::MontgomeryPoint;
use protocol::{out, serve, Inputs, Outcome, Refusal};

fn xdh(inputs: &Inputs) -> Outcome {
    let public = MontgomeryPoint(inputs.array("public")?);
    out(public.mul_clamped(inputs.array("private")?).to_bytes())
}

fn main() {
    let hello = serde_json::json!({
        "name": "my-library", "version": "0.1", "supports": {"X25519": ["xdh"]},
    });
    serve(hello, |_curve, op, inputs| match op {
        "xdh" => xdh(inputs),
        _ => Err(Refusal::Error("not written yet".into())),
    });
}
