//! Makes up values for a field, some plausible and some not.

use std::collections::BTreeMap;

use anyhow::Result;
use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::case::text;
use crate::client::items;
use crate::openapi::Shape;

const MAX_DEPTH: usize = 5;

/// Values on both sides of the formats and limits that the API uses.
#[derive(Deserialize)]
pub struct Samples {
    strings: Vec<String>,
    affixes: Vec<String>,
    lengths: Vec<usize>,
    pub counts: Vec<usize>,
    integers: Vec<i64>,
    quantities: Vec<Value>,
    amounts: Vec<Value>,
    times: Vec<Value>,
    bytes: Vec<Value>,
    pub anything: Vec<Value>,
    keys: Vec<String>,
    annotations: BTreeMap<String, Vec<String>>,
}

pub struct Generator {
    pub rng: Rng,
    pub samples: Samples,
    /// Values that the seeds hold, by [`donor_key`]. They are valid somewhere.
    donors: BTreeMap<String, Vec<Value>>,
}

impl Generator {
    pub fn new(seed: u64) -> Result<Self> {
        let samples = serde_yaml::from_str(include_str!("samples.yaml"))?;
        Ok(Self { rng: Rng::with_seed(seed), samples, donors: BTreeMap::new() })
    }

    pub fn learn(&mut self, root: Shape, manifest: &Value) {
        for site in root.sites(manifest) {
            let Some(shape) = site.shape else { continue };
            let known = self.donors.entry(donor_key(site.field, shape)).or_default();
            if !known.contains(site.value) {
                known.push(site.value.clone());
            }
        }
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.rng.usize(..100) < percent
    }

    pub fn value(&mut self, field: &str, shape: Shape, depth: usize) -> Value {
        // Deeper down, mostly valid parts leave the verdict to the part that is not.
        if self.chance(if depth == 0 { 35 } else { 70 })
            && let Some(donors) = self.donors.get(&donor_key(field, shape))
        {
            return pick(&mut self.rng, donors);
        }
        let schema = shape.schema;
        if !items(&schema["enum"]).is_empty() && self.chance(80) {
            return pick(&mut self.rng, items(&schema["enum"]));
        }
        let samples = match (text(&schema["type"]), text(&schema["format"])) {
            _ if shape.name == "Quantity" => &self.samples.quantities,
            _ if schema["x-kubernetes-int-or-string"] == true => &self.samples.amounts,
            (_, "int-or-string") => &self.samples.amounts,
            (_, "date-time") => &self.samples.times,
            (_, "byte") => &self.samples.bytes,
            ("string", _) => return self.string(shape).into(),
            ("integer" | "number", _) => return self.integer(shape).into(),
            ("boolean", _) => return self.rng.bool().into(),
            ("array", _) => return self.list(field, shape, depth),
            _ if shape.properties().is_some() => return self.object(shape, depth),
            _ if shape.is_map() => {
                return (0..self.rng.usize(1..3)).map(|_| self.entry(field, shape, depth)).collect();
            }
            _ => &self.samples.anything,
        };
        pick(&mut self.rng, samples)
    }

    fn list(&mut self, field: &str, shape: Shape, depth: usize) -> Value {
        let length = if depth > MAX_DEPTH { 0 } else { pick(&mut self.rng, &[0, 1, 1, 1, 1, 1, 2, 2]) };
        (0..length).map(|_| self.value(field, shape.item(), depth + 1)).collect()
    }

    fn object(&mut self, shape: Shape, depth: usize) -> Value {
        let mut object = Map::new();
        let Some(properties) = shape.properties().filter(|_| depth <= MAX_DEPTH) else {
            return object.into();
        };
        for key in properties.keys() {
            let required = items(&shape.schema["required"]).iter().any(|name| name == key);
            if self.chance(if required { 92 } else { (150 / properties.len()).clamp(4, 50) })
                && let Some(child) = shape.child(key)
            {
                object.insert(key.clone(), self.value(key, child, depth + 1));
            }
        }
        object.into()
    }

    /// A key and a value for a map.
    pub fn entry(&mut self, field: &str, shape: Shape, depth: usize) -> (String, Value) {
        if field == "annotations"
            && self.chance(60)
            && let Some((key, values)) = self.rng.choice(&self.samples.annotations)
        {
            return (key.clone(), pick(&mut self.rng, values).into());
        }
        let key = self.key();
        let value = shape.child(&key).map(|child| self.value(field, child, depth + 1));
        (key, value.unwrap_or_default())
    }

    pub fn key(&mut self) -> String {
        let key = pick(&mut self.rng, &self.samples.keys);
        if self.chance(20) { self.distort(&key) } else { key }
    }

    /// Descriptions name the values that a field takes, so their capitalised and quoted words are tried.
    fn string(&mut self, shape: Shape) -> String {
        let words = shape.description.split([' ', '\n', ',', '(', ')']).filter_map(|word| {
            let bare = word.trim_end_matches(['.', ':', ';']).trim_matches(['"', '\'', '`']);
            let quoted = word.starts_with(['"', '\'', '`']);
            (quoted || bare.starts_with(char::is_uppercase)).then_some((quoted, bare))
        });
        let (quoted, capitalised): (Vec<_>, Vec<_>) = words.partition(|(quoted, _)| *quoted);
        for (words, percent) in [(quoted, 45), (capitalised, 20)] {
            if !words.is_empty() && self.chance(percent) {
                return pick(&mut self.rng, &words).1.to_owned();
            }
        }
        pick(&mut self.rng, &self.samples.strings)
    }

    /// Numbers in a description or a schema are often limits, so they and their neighbours are tried.
    fn integer(&mut self, shape: Shape) -> i64 {
        let described = shape.description.split(|c: char| !c.is_ascii_digit());
        let mut limits: Vec<i64> = described.filter_map(|digits| digits.parse().ok()).collect();
        limits.extend(["minimum", "maximum"].iter().filter_map(|keyword| shape.schema[keyword].as_i64()));
        if !limits.is_empty() && self.chance(35) {
            return pick(&mut self.rng, &limits).saturating_add(self.rng.i64(-1..=1));
        }
        pick(&mut self.rng, &self.samples.integers)
    }

    /// A sample that looks like `original`, and so is likely to get past the first check of its format.
    pub fn lookalike(&mut self, original: &str) -> String {
        let signature = |text: &str| {
            let marks = ['.', '/', ':', '*', ' '].map(|mark| text.contains(mark));
            (marks, text.starts_with('/'), text.starts_with(|c: char| c.is_ascii_digit()))
        };
        let (marks, is_path, is_numeric) = signature(original);
        let alike = self.samples.strings.iter().filter(|sample| {
            let theirs = signature(sample);
            (theirs.1, theirs.2) == (is_path, is_numeric)
                && marks.iter().zip(theirs.0).filter(|&(&ours, theirs)| ours != theirs).count() <= 1
        });
        self.rng.choice(alike.collect::<Vec<_>>()).cloned().unwrap_or_default()
    }

    /// A slip of the kind that people make, or a stretch to the edge of a limit.
    pub fn distort(&mut self, original: &str) -> String {
        let affix = pick(&mut self.rng, &self.samples.affixes);
        let middle = original.floor_char_boundary(self.rng.usize(..=original.len()));
        let (head, tail) = original.split_at(middle);
        match self.rng.u8(..9) {
            0 => original.to_uppercase(),
            1 if original.contains(char::is_uppercase) => original.to_lowercase(),
            1 | 2 => format!("{affix}{original}"),
            3 | 4 => format!("{original}{affix}"),
            5 => format!("{head}{affix}{tail}"),
            6 => head.to_owned(),
            _ => {
                let padding = pick(&mut self.rng, &self.samples.lengths).saturating_sub(original.len());
                format!("{head}{}{tail}", "a".repeat(padding))
            }
        }
    }
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// Objects are interchangeable within a type, and other values within a field name.
fn donor_key(field: &str, shape: Shape) -> String {
    match shape.properties() {
        Some(properties) => format!("{} {:?}", shape.name, properties.keys().take(4).collect::<Vec<_>>()),
        None => format!("{field} {} {} {}", shape.name, shape.schema["type"], shape.item().name),
    }
}
