//! A workout with repeated efforts, on one line.

mod steps;

use feedzone_model::Event;

use steps::{Node, Plain};

/// Fewer efforts than this, written out, are not a pattern.
const FEWEST_EFFORTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Repeats,
    WrittenOut,
}

/// `10m @150W | 5×4m @310W / 3m rec`. `None` without repeated efforts.
pub fn summarise(event: &Event) -> Option<(Form, String)> {
    let nodes = steps::read(&event.steps, event.family())?;
    let (form, parts) = if nodes.iter().any(|node| node.plain().is_none()) {
        (Form::Repeats, nodes.iter().map(part).collect())
    } else {
        (Form::WrittenOut, written_out(&nodes)?)
    };
    let folded = parts.chunk_by(String::eq).map(|same| match same.len() {
        1 => same[0].clone(),
        count => format!("{count} × {}", same[0]),
    });
    Some((form, folded.collect::<Vec<_>>().join(" | ")))
}

/// `None` if the steps hold no run.
fn written_out(mut nodes: &[Node]) -> Option<Vec<String>> {
    let mut parts = Vec::new();
    let mut found = false;
    while let Some(first) = nodes.first() {
        let run = Run::opening(nodes);
        found |= run.is_some();
        let (text, steps) = run.map_or_else(|| (part(first), 1), |run| (run.core(), run.steps));
        parts.push(text);
        nodes = &nodes[steps..];
    }
    found.then_some(parts)
}

fn part(node: &Node) -> String {
    let (reps, children) = match node {
        Node::Plain(step) => return step.text.clone(),
        Node::Repeat { reps, children } => (*reps, children.as_slice()),
    };
    match children {
        [Node::Plain(step)] => format!("{reps}×{}", step.text),
        [Node::Plain(work), Node::Plain(rest)] if rest.is_recovery_from(work) => {
            core(reps, work, rest)
        }
        _ => match set_of_efforts(children) {
            Some(set) if reps > 1 => format!("{reps} sets × {set}"),
            Some(set) => set,
            None => {
                format!("{reps}×({})", children.iter().map(part).collect::<Vec<_>>().join(", "))
            }
        },
    }
}

/// One run, alone or with a recovery between sets before or after it.
fn set_of_efforts(nodes: &[Node]) -> Option<String> {
    let with_recovery = |(recovery, others): (&Node, &[Node])| {
        let run = Run::covering(others)?;
        let recovery = recovery.plain().filter(|step| step.is_recovery_from(run.work))?;
        Some(format!("{} ({} set rec)", run.core(), recovery.length))
    };
    Run::covering(nodes)
        .map(|run| run.core())
        .or_else(|| with_recovery(nodes.split_first()?))
        .or_else(|| with_recovery(nodes.split_last()?))
}

fn core(efforts: impl std::fmt::Display, work: &Plain, rest: &Plain) -> String {
    format!("{efforts}×{} / {} rec", work.text, rest.length)
}

/// Work and rest in turn. It may end on either.
struct Run<'a> {
    work: &'a Plain,
    rest: &'a Plain,
    steps: usize,
}

impl<'a> Run<'a> {
    fn opening(nodes: &'a [Node]) -> Option<Self> {
        let [Node::Plain(work), Node::Plain(rest), ..] = nodes else { return None };
        if !rest.is_recovery_from(work) {
            return None;
        }
        let steps = (nodes.iter().zip([work, rest].into_iter().cycle()))
            .take_while(|(node, due)| node.plain().is_some_and(|step| step.text == due.text))
            .count();
        Some(Self { work, rest, steps }).filter(|run| run.efforts() >= FEWEST_EFFORTS)
    }

    fn covering(nodes: &'a [Node]) -> Option<Self> {
        Self::opening(nodes).filter(|run| run.steps == nodes.len())
    }

    fn efforts(&self) -> usize {
        self.steps.div_ceil(2)
    }

    fn core(&self) -> String {
        core(self.efforts(), self.work, self.rest)
    }
}
