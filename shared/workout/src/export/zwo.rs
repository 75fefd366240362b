//! A ride as Zwift's ZWO, whose only targets are shares of FTP and cadence.

use std::io;

use feedzone_model::Family;
use quick_xml::Writer;
use quick_xml::events::BytesText;

use super::{effort_in_words, plain, resolved, with_its_rest};
use crate::tree::Kind;
use crate::{Amount, Block, Context, Scale, Step, Workout};

const TEXT_BYTES: usize = 200;
/// Repeats of more than two steps are written out.
const MOST_ELEMENTS: usize = 5000;

struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    /// Seconds into the element, and the text to show then.
    messages: Vec<(u32, String)>,
}

/// `None` for any other sport, and for a workout without steps or with too many.
pub fn zwo(workout: &Workout, name: &str, context: &Context) -> Option<Vec<u8>> {
    let count = |block: &Block| block.steps().len().saturating_mul(block.times() as usize);
    let count = workout.blocks.iter().map(count).fold(0, usize::saturating_add);
    if context.family() != Family::Cycling || !(1..=MOST_ELEMENTS).contains(&count) {
        return None;
    }
    let elements: Vec<_> = workout.blocks.iter().flat_map(|it| elements(it, context)).collect();
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    let file = writer.create_element("workout_file").write_inner_content(|writer| {
        let name = plain(name, TEXT_BYTES);
        for (tag, text) in [("author", "feedzone"), ("name", &name), ("sportType", "bike")] {
            writer.create_element(tag).write_text_content(BytesText::new(text))?;
        }
        let steps = writer.create_element("workout");
        steps.write_inner_content(|writer| elements.iter().try_for_each(|it| it.write(writer)))?;
        Ok(())
    });
    file.ok()?;
    Some([writer.into_inner(), b"\n".to_vec()].concat())
}

fn elements(block: &Block, context: &Context) -> Vec<Element> {
    let steps: Vec<Step> = block.steps().iter().flat_map(with_its_rest).collect();
    if let [on, off] = steps.as_slice()
        && let Some(intervals) = intervals(block.times(), [on, off], context)
    {
        return vec![intervals];
    }
    let all = (0..block.times()).flat_map(|_| &steps);
    all.map(|step| element(step, block, context)).collect()
}

fn intervals(times: u32, [on, off]: [&Step; 2], context: &Context) -> Option<Element> {
    let steady = |step: &Step| power(step, context).filter(|_| !step.ramp && times > 1);
    let mut attributes = vec![
        ("Repeat", times.to_string()),
        ("OnDuration", on.seconds(context).to_string()),
        ("OffDuration", off.seconds(context).to_string()),
        ("OnPower", share(steady(on)?.middle())),
        ("OffPower", share(steady(off)?.middle())),
    ];
    attributes.extend(cadence("Cadence", on).into_iter().chain(cadence("CadenceResting", off)));
    let messages = [(0, on), (on.seconds(context), off)];
    let messages = messages.map(|(at, step)| (at, step.shown_cue().to_owned())).into();
    Some(Element { name: "IntervalsT", attributes, messages })
}

fn element(step: &Step, block: &Block, context: &Context) -> Element {
    let mut attributes = vec![("Duration", step.seconds(context).to_string())];
    let mut words = vec![step.shown_cue().to_owned()];
    let name = match power(step, context) {
        Some(Amount::Range(start, end)) if step.ramp => {
            // Despite their names, these are the start and the end.
            attributes.extend([("PowerLow", share(start)), ("PowerHigh", share(end))]);
            match block {
                Block::Warmup(_) if start < end => "Warmup",
                Block::Cooldown(_) if start > end => "Cooldown",
                _ => "Ramp",
            }
        }
        Some(amount) => {
            attributes.push(("Power", share(amount.middle())));
            "SteadyState"
        }
        None => {
            words.extend(effort_in_words(step, context));
            "FreeRide"
        }
    };
    attributes.extend(cadence("Cadence", step));
    words.retain(|text| !text.is_empty());
    Element { name, attributes, messages: vec![(0, words.join(": "))] }
}

/// As a share of FTP. `None` unless the trainer is to hold a power that is known.
fn power(step: &Step, context: &Context) -> Option<Amount> {
    let target = step.target(Kind::Power).filter(|_| !step.freeride)?;
    let typical = context.or_typical(target.scale.kind(), target.scale != Scale::Watts);
    let ftp = typical.threshold(Kind::Power)?;
    Some(resolved(target, &typical)?.map(|watts| watts / ftp))
}

fn share(share: f64) -> String {
    ((share * 1000.0).round() / 1000.0).to_string()
}

fn cadence(key: &'static str, step: &Step) -> Option<(&'static str, String)> {
    Some((key, step.target(Kind::Cadence)?.amount.middle().round().to_string()))
}

impl Element {
    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let attributes = self.attributes.iter().map(|(key, value)| (*key, value.as_str()));
        let element = writer.create_element(self.name).with_attributes(attributes);
        let mut messages = self.messages.iter().filter(|(_, text)| !text.is_empty()).peekable();
        if messages.peek().is_none() {
            return element.write_empty().map(drop);
        }
        let written = element.write_inner_content(|writer| {
            messages.try_for_each(|(at, text)| {
                let (at, text) = (at.to_string(), plain(text, TEXT_BYTES));
                let attributes = [("timeoffset", at.as_str()), ("message", text.as_str())];
                writer
                    .create_element("textevent")
                    .with_attributes(attributes)
                    .write_empty()
                    .map(drop)
            })
        });
        written.map(drop)
    }
}
