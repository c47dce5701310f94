//! One argument's record, and its text.

use super::{Bitset, canonical, push_hex};
use crate::value::{Value, whole};

/// The `eq` hash of a value.
pub type Digest = [u8; 16];

/// What is kept of one argument. With no `eq` and no `value`, it says only that there was one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Record {
    /// How many items a list had.
    pub count: Option<u32>,
    /// Equal for equal values within a scope.
    pub eq: Option<Digest>,
    /// The fingerprint of short text or a short list.
    pub fp: Option<Bitset>,
    /// The fingerprint of longer text or a small nested value.
    pub fpx: Option<Bitset>,
    /// The value itself as canonical JSON, where its mode allows that.
    pub value: Option<String>,
}

/// A member of a record's JSON object.
pub(super) enum Member {
    Count,
    Eq,
    Fp,
    Fpx,
    Value,
    Present,
}

impl Member {
    /// `digest` and `similarity` are how `fastmcp-extensions` spells `eq` and `fp`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "count" => Self::Count,
            "eq" | "digest" => Self::Eq,
            "fp" | "similarity" => Self::Fp,
            "fpx" => Self::Fpx,
            "value" => Self::Value,
            "present" => Self::Present,
            _ => return None,
        })
    }
}

impl Record {
    /// Reads a record, in either spelling. Unknown members are ignored; a malformed one refuses the record.
    pub fn parse(text: &str) -> Option<Self> {
        let hashes = hashes_in(text).and_then(Self::from_hashes);
        hashes.or_else(|| Self::from_value(&Value::parse(text).ok()?))
    }

    fn from_hashes([eq, fp, fpx]: HexDigits<'_>) -> Option<Self> {
        let bitset = |digits: Option<&str>| digits.map_or(Some(None), |digits| Bitset::from_hex(digits).map(Some));
        let eq = bitset(eq)?.map(|bits| bits.0.to_be_bytes());
        Some(Self { eq, fp: bitset(fp)?, fpx: bitset(fpx)?, ..Self::default() })
    }

    /// Reads an attribute's value: a record as text, or as the object that a backend made of it.
    pub fn read(attribute: &Value<'_>) -> Option<Self> {
        attribute.as_str().map_or_else(|| Self::from_value(attribute), Self::parse)
    }

    /// [`Record::parse`], for a record that a backend has already turned into an object.
    pub fn from_value(value: &Value<'_>) -> Option<Self> {
        let Value::Object(members) = value else { return None };
        let mut record = Self::default();
        let bitset = |member: &Value<'_>| Bitset::from_hex(member.as_str()?);
        for (name, member) in members {
            match Member::named(name) {
                Some(Member::Count) => record.count = Some(whole(member.as_f64()?)?.try_into().ok()?),
                Some(Member::Eq) => record.eq = Some(bitset(member)?.0.to_be_bytes()),
                Some(Member::Fp) => record.fp = Some(bitset(member)?),
                Some(Member::Fpx) => record.fpx = Some(bitset(member)?),
                Some(Member::Value) => record.value = Some(canonical::encode(member)?),
                Some(Member::Present) | None => {}
            }
        }
        Some(record)
    }

    /// Appends the record as canonical JSON.
    pub fn write(&self, out: &mut String) {
        out.push('{');
        if let Some(count) = self.count {
            out.push_str("\"count\":");
            canonical::push_integer(out, count.into());
            out.push(',');
        }
        match (&self.value, self.eq) {
            (Some(value), _) => out.extend(["\"value\":", value]),
            (None, Some(eq)) => push_hex_member(out, "\"eq\":\"", eq),
            (None, None) => out.push_str("\"present\":true"),
        }
        for (opening, bitset) in [(",\"fp\":\"", self.fp), (",\"fpx\":\"", self.fpx)] {
            if let Some(bitset) = bitset {
                push_hex_member(out, opening, bitset.0.to_be_bytes());
            }
        }
        out.push('}');
    }

    /// The record as canonical JSON.
    pub fn to_json(&self) -> String {
        let mut out = String::with_capacity(96);
        self.write(&mut out);
        out
    }
}

/// The 32 characters each of `eq`, `fp` and `fpx`.
type HexDigits<'a> = [Option<&'a str>; 3];

/// Most records are an `eq` and perhaps a fingerprint, just as they were written. Those need no JSON parser.
fn hashes_in(text: &str) -> Option<HexDigits<'_>> {
    let (eq, rest) = text.strip_prefix(r#"{"eq":""#)?.strip_suffix(r#""}"#)?.split_at_checked(32)?;
    let after = |opening: &str| rest.strip_prefix(opening).filter(|digits| digits.len() == 32);
    let (fp, fpx) = (after(r#"","fp":""#), after(r#"","fpx":""#));
    (rest.is_empty() || fp.is_some() || fpx.is_some()).then_some([Some(eq), fp, fpx])
}

fn push_hex_member(out: &mut String, opening: &str, bytes: [u8; 16]) {
    out.push_str(opening);
    push_hex(out, &bytes);
    out.push('"');
}
