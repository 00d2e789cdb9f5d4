//! Runs contenders in turns, checks that they agree, and prints their ratios.
//!
//! Taking turns puts whatever else the machine is doing on all of them alike, so a ratio is taken
//! within each round. Its spread is from the first quartile to the third.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

use crate::Result;

const FEWEST_ROUNDS: usize = 9;
const MOST_ROUNDS: usize = 300;
const TIME_FOR_A_ROW: Duration = Duration::from_secs(3);

pub struct Contender<'a> {
    name: &'a str,
    run: Box<dyn FnMut() -> Result<Sample> + 'a>,
}

#[derive(Default)]
pub struct Sample {
    pub time: Duration,
    /// On all cores together.
    pub processor_time: Option<Duration>,
    pub peak_bytes: Option<u64>,
    /// Every contender must give the same one, every time.
    pub answer: String,
}

impl<'a> Contender<'a> {
    pub fn new(name: &'a str, run: impl FnMut() -> Result<Sample> + 'a) -> Self {
        Self { name, run: Box::new(run) }
    }

    pub fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// Times a process that must succeed. `answer` is given its output and errors together.
    pub fn process(name: &'a str, mut command: Command, answer: fn(&str) -> String) -> Self {
        Self::new(name, move || {
            let mut output = tempfile::tempfile()?;
            command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
            let start = Instant::now();
            let ended = command.spawn()?.wait4()?;
            let time = start.elapsed();
            let mut text = String::new();
            output.rewind()?;
            output.read_to_string(&mut text)?;
            if !ended.status.success() {
                return Err(format!("{command:?} failed:\n{text:.4000}").into());
            }
            let processor_time = Some(ended.rusage.utime + ended.rusage.stime);
            Ok(Sample {
                time,
                processor_time,
                peak_bytes: Some(ended.rusage.maxrss),
                answer: answer(&text),
            })
        })
    }
}

/// Prints the row `name`. Gives how many times faster the first contender is than each other one.
pub fn compare(name: &str, mut contenders: Vec<Contender>) -> Result<Vec<f64>> {
    let samples = take_turns(&mut contenders)?;
    println!("{name} ({} rounds)", samples[0].len());
    let mut speed_ups = Vec::new();
    for (index, (contender, own)) in contenders.iter().zip(&samples).enumerate() {
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        let median = |of: &dyn Fn(&Sample) -> Option<f64>| {
            quartiles(own.iter().filter_map(of)).map(|it| it[1])
        };
        let time = median(&|it| Some(milliseconds(it.time))).unwrap_or_default();
        let mut line = format!("  {:<10} {time:>10.2} ms", contender.name);
        if let Some(time) = median(&|it| it.processor_time.map(milliseconds)) {
            line += &format!(" {time:>10.2} ms of CPU");
        }
        if let Some(bytes) = median(&|it| it.peak_bytes.map(|bytes| bytes as f64)) {
            line += &format!(" {:>7.1} MB", bytes / 1e6);
        }
        let ratios =
            own.iter().zip(&samples[0]).map(|(own, first)| own.time.div_duration_f64(first.time));
        if let Some([low, ratio, high]) = quartiles(ratios).filter(|_| index > 0) {
            line += &format!(
                "   {} is {ratio:.2}x as fast ({low:.2} to {high:.2})",
                contenders[0].name
            );
            speed_ups.push(ratio);
        }
        println!("{line}");
    }
    Ok(speed_ups)
}

/// The samples of each contender. A first round warms the caches and is not counted.
fn take_turns(contenders: &mut [Contender]) -> Result<Vec<Vec<Sample>>> {
    let mut samples: Vec<Vec<Sample>> = contenders.iter().map(|_| Vec::new()).collect();
    let mut agreed = None;
    let start = Instant::now();
    for round in 0..=MOST_ROUNDS {
        if round > FEWEST_ROUNDS && start.elapsed() > TIME_FOR_A_ROW {
            break;
        }
        for turn in 0..contenders.len() {
            let index = (turn + round) % contenders.len();
            let Contender { name, run } = &mut contenders[index];
            let sample = run()?;
            let agreed = agreed.get_or_insert_with(|| sample.answer.clone());
            if sample.answer != *agreed {
                return Err(format!("{name} answered {:?}, not {agreed:?}", sample.answer).into());
            }
            samples[index].extend((round > 0).then_some(sample));
        }
    }
    Ok(samples)
}

fn quartiles(values: impl Iterator<Item = f64>) -> Option<[f64; 3]> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some([1, 2, 3].map(|quarter| values[(last * quarter + 2) / 4]))
}
