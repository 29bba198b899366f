//! Another program, which answers each line of JSON with a line of numbers.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Peer(Child, BufReader<ChildStdout>);

impl Peer {
    /// Starts the program that this environment variable names, if it is set.
    pub fn start(variable: &str, script: Option<&str>) -> Option<Self> {
        let mut program = Command::new(std::env::var_os(variable)?);
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers");
        program.args(script.map(|script| format!("{folder}/{script}")));
        let started = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.unwrap_or_else(|why| panic!("cannot start {variable}: {why}"));
        let answers = BufReader::new(child.stdout.take().unwrap());
        Some(Self(child, answers))
    }

    pub fn ask<const N: usize>(&mut self, question: &serde_json::Value) -> [f64; N] {
        writeln!(self.0.stdin.as_mut().unwrap(), "{question}").unwrap();
        let mut answer = String::new();
        self.1.read_line(&mut answer).unwrap();
        let numbers: Vec<f64> = answer.split_whitespace().map(|n| n.parse().unwrap()).collect();
        numbers.try_into().expect("the peer gave no answer")
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        _ = self.0.wait();
    }
}
