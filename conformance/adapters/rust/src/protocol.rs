//! curveproof's adapter protocol on stdin and stdout. Log to stderr only.
#![allow(dead_code)] // an adapter need not use all of it
use serde_json::{json, Value};
use std::{collections::BTreeMap, error::Error, fmt::Display, time::Instant};

pub enum Refusal {
    Reject(String),
    Skip(&'static str),
    /// Anything else that went wrong. It always fails the case.
    Error(String),
}

/// So `?` on a library's error rejects.
impl<E: Into<Box<dyn Error>> + Display> From<E> for Refusal {
    fn from(error: E) -> Self {
        Refusal::Reject(error.to_string())
    }
}

pub enum Output {
    Bytes(Vec<u8>),
    Truth(bool),
}

impl From<bool> for Output {
    fn from(truth: bool) -> Self {
        Output::Truth(truth)
    }
}

pub type Outcome = Result<Output, Refusal>;

pub fn out(bytes: impl AsRef<[u8]>) -> Outcome {
    Ok(Output::Bytes(bytes.as_ref().to_vec()))
}

/// One case's values, decoded from hex. That of `hash` is its name.
pub struct Inputs(BTreeMap<String, Vec<u8>>);

impl Inputs {
    fn decode(case: &Value) -> Self {
        let entry = |(name, value): (&String, &Value)| {
            let text = value.as_str().unwrap();
            match name.as_str() {
                "hash" => (name.clone(), text.into()),
                _ => (name.clone(), hex::decode(text).unwrap()),
            }
        };
        Inputs(case.as_object().unwrap().iter().map(entry).collect())
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        self.0[name].clone()
    }

    /// Skips an input that the library's types cannot hold.
    pub fn array<const N: usize>(&self, name: &str) -> Result<[u8; N], Refusal> {
        let skip = Refusal::Skip("the library takes an array of another length");
        self.bytes(name).try_into().or(Err(skip))
    }
}

fn result(outcome: Outcome, ns: Option<u64>) -> Value {
    let mut entry = match outcome {
        Ok(Output::Bytes(bytes)) => json!({ "out": hex::encode(bytes) }),
        Ok(Output::Truth(truth)) => json!({ "out": truth }),
        Err(Refusal::Reject(reason)) => json!({ "reject": reason }),
        Err(Refusal::Skip(reason)) => json!({ "skip": reason }),
        Err(Refusal::Error(reason)) => json!({ "error": reason }),
    };
    if let Some(ns) = ns {
        entry["ns"] = ns.into();
    }
    entry
}

/// `run` takes the curve, the operation and one case. A panic is a crash.
pub fn serve(mut hello: Value, run: impl Fn(&str, &str, &Inputs) -> Outcome) {
    hello["timing"] = true.into();
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let Some(cases) = request["cases"].as_array() else {
            println!("{hello}");
            continue;
        };
        let [curve, op] = ["curve", "op"].map(|name| request[name].as_str().unwrap());
        let timed = request["timed"] == true;
        // All cases are read before any is run, so that reading one cannot affect its time.
        let cases: Vec<Inputs> = cases.iter().map(Inputs::decode).collect();
        let call = |inputs| {
            let started = Instant::now();
            let outcome = run(curve, op, inputs);
            (outcome, started.elapsed().as_nanos() as u64)
        };
        let calls: Vec<_> = cases.iter().map(call).collect();
        let results = calls
            .into_iter()
            .map(|(outcome, ns)| result(outcome, timed.then_some(ns)));
        println!("{}", json!({ "results": results.collect::<Vec<_>>() }));
    }
}
